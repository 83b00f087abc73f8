"""Failures that the user can act on. Each names its cause and its remedy."""


class SpecdeskError(Exception):
    """A failure whose text is fit to show to the user."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}".strip()


class UnreadableFile(SpecdeskError):
    """An input that is damaged, locked, of an unsupported format or past a limit."""


class UnwritableFile(SpecdeskError):
    """An output that could not be saved."""


class NotFound(SpecdeskError):
    """Something that does not exist, or is another user's. The two are never told apart."""


class Forbidden(SpecdeskError):
    """Something that only an administrator may do."""


class Conflict(SpecdeskError):
    """A request that does not fit the present state, such as an answer to no question."""


class TooLarge(SpecdeskError):
    """A file or a request that is past a limit of size."""


class TooMany(SpecdeskError):
    """A request that may succeed later, when there are fewer."""

    def __init__(self, cause: str, remedy: str = "", retry_seconds: int = 10) -> None:
        super().__init__(cause, remedy)
        self.retry_seconds = retry_seconds


class Unavailable(SpecdeskError):
    """A server that Specdesk needs, such as its database, does not answer."""


class Interruption(BaseException):
    """Ends a job's run without a failure: it was cancelled, or must wait for an answer.

    Not an Exception, so that no fallback on the way up can swallow it.
    """
