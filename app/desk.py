"""What the tabs share: the executor, its settings and a folder for uploads and downloads."""

import contextlib
import shutil
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from agents.executor import AgentExecutor
from utils.errors import SpecdeskError
from utils.settings import Settings, load_settings

ABANDONED_SECONDS = 7 * 24 * 3600


@dataclass(frozen=True, slots=True)
class Desk:
    executor: AgentExecutor
    folder: Path
    """Private to this run of the server, and the only folder that it serves files from."""

    @property
    def settings(self) -> Settings:
        return self.executor.settings

    def use(self, settings: Settings) -> None:
        """Apply to the runs that start from now on."""
        self.executor.settings = settings


@contextlib.contextmanager
def open_desk() -> Iterator[Desk]:
    settings = load_settings()
    uploads = settings.home / "uploads"
    try:
        uploads.mkdir(parents=True, exist_ok=True)
        _remove_abandoned(uploads)
        scratch = tempfile.TemporaryDirectory(
            prefix="desk-", dir=uploads, ignore_cleanup_errors=True
        )
    except OSError as error:
        raise SpecdeskError(
            f"{uploads} could not be made: {error.strerror or error}.",
            "Set SPECDESK_HOME to a folder that you may write to.",
        ) from error
    with scratch as folder, AgentExecutor(settings) as executor:
        yield Desk(executor, Path(folder).resolve())


def _remove_abandoned(uploads: Path) -> None:
    """Closing the console window ends a desk before it can tidy up."""
    for folder in uploads.glob("desk-*"):
        with contextlib.suppress(OSError):
            if time.time() - folder.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(folder)
