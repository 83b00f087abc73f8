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
