"""How a request to a model fails, sorted by what can be done about it."""

from utils.errors import SpecdeskError


class ModelError(SpecdeskError):
    """This request gave no usable answer. Another one may."""


class TimedOut(ModelError):
    """The answer took too long. A shorter one may not."""


class Unavailable(ModelError):
    """No request can succeed until the user changes something."""


class Transient(ModelError):
    """The same request may succeed after a pause."""

    def __init__(self, cause: str, remedy: str = "", retry_after: float | None = None) -> None:
        super().__init__(cause, remedy)
        self.retry_after = retry_after


class Rejected(ModelError):
    """The endpoint objects to the request. It may accept one with fewer parameters."""

    def __init__(self, cause: str, remedy: str = "", complaint: str = "") -> None:
        super().__init__(cause, remedy)
        self.complaint = complaint
