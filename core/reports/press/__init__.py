"""Drawing on and from the user's PDFs. PyMuPDF is not thread-safe and a bad file can crash it, so
the work is done in processes of its own, which take and give only plain values."""

from typing import Any, Self

from core.documents.pool import Pool, TaskFailed
from core.documents.source import Source
from utils import limits
from utils.errors import SpecdeskError


class Press:
    """Safe to share between threads."""

    def __init__(self) -> None:
        self._pool = Pool(2, "core.reports.press.worker")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.close()

    def markup(self, sources: list[Source], plan: dict[str, Any]) -> bytes:
        files = [_file(source) for source in sources]
        return self._run("The marked-up PDF", "markup", limits.PAGE_SECONDS, files, plan)

    def picture(
        self, source: Source, page: int, frame: dict[str, Any]
    ) -> tuple[bytes, tuple[float, float]]:
        """A JPEG, and the size of the page."""
        return self._run("The page", "picture", limits.SKIM_SECONDS, _file(source), page, frame)

    def _run(self, what: str, task: str, seconds: float, *arguments: Any) -> Any:
        try:
            return self._pool.submit(task, *arguments, seconds=seconds).result()
        except TaskFailed as failure:
            raise SpecdeskError(
                f"{what} could not be drawn: {failure}.",
                "Print the file to a new PDF, and use that.",
            ) from failure


def _file(source: Source) -> tuple[str, str, str, str]:
    return str(source.path), source.name, source.sha256, source.format
