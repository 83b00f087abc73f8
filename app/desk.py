"""What the tabs and the routes share: the executor, the store, the jobs and a scratch folder."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import IO

from agents.executor import AgentExecutor
from app.access.current import current_user, user_at_the_page
from app.assistant.service import AssistantService
from app.jobs.service import JobService
from app.jobs.upkeep import Routines, remove_older
from services.store import Store, open_store
from services.store.files import KEEP, StoredFile
from utils.database import new_id
from utils.errors import SpecdeskError
from utils.hosting import Hosting, load_hosting
from utils.settings import Settings, load_settings

SCRATCH_SECONDS = 24 * 3600


@dataclass(frozen=True, slots=True)
class Desk:
    executor: AgentExecutor
    store: Store
    jobs: JobService
    assistant: AssistantService
    hosting: Hosting
    folder: Path
    """Private to this run of the server. The page serves files only from `folder_of` a user."""
    login: bool = False

    @property
    def settings(self) -> Settings:
        return self.executor.settings

    def use(self, settings: Settings) -> None:
        """Apply to the runs that start from now on."""
        self.executor.settings = settings
        self.jobs.settings_changed()

    def folder_of(self, user_id: str) -> Path:
        return self.folder / "users" / user_id

    def scratch(self) -> Path:
        """A new folder, for a day, whose files the page may hand to the current user alone."""
        folder = self.folder_of(current_user().id) / new_id()
        folder.mkdir(parents=True)
        return folder

    def upload(
        self, user_id: str, name: str, content: bytes | IO[bytes], keep: timedelta = KEEP
    ) -> StoredFile:
        """Store what a user brings, within the limits."""
        most, quota = self.hosting.upload_bytes, self.hosting.storage_bytes
        return self.store.files.put(
            user_id, name, content, keep=keep, most_bytes=most, quota_bytes=quota
        )


@contextlib.contextmanager
def open_desk(login: bool = False) -> Iterator[Desk]:
    """With its jobs running."""
    settings, hosting = load_settings(), load_hosting()
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(_new_folder(settings.home / "uploads"))).resolve()
        store = stack.enter_context(open_store(settings))
        stack.enter_context(store.logs.collecting(lambda: getattr(user_at_the_page(), "id", None)))
        executor = stack.enter_context(AgentExecutor(settings))
        jobs = JobService(store, hosting, lambda: executor.settings)
        stack.enter_context(jobs.running())
        _clear(folder)
        stack.enter_context(Routines()).repeat("clear old copies", 600, lambda: _clear(folder))
        assistant = AssistantService(executor, store, jobs, hosting)
        stack.callback(assistant.close)
        yield Desk(executor, store, jobs, assistant, hosting, folder, login)


def _new_folder(uploads: Path) -> "tempfile.TemporaryDirectory[str]":
    try:
        uploads.mkdir(parents=True, exist_ok=True)
        return tempfile.TemporaryDirectory(prefix="desk-", dir=uploads, ignore_cleanup_errors=True)
    except OSError as error:
        raise SpecdeskError(
            f"{uploads} could not be made: {error.strerror or error}.",
            "Set SPECDESK_HOME to a folder that you may write to.",
        ) from error


def _clear(folder: Path) -> None:
    folder.mkdir(exist_ok=True)  # After a long sleep, another desk may have taken it for abandoned.
    os.utime(folder)
    remove_older(folder, "users/*/*", SCRATCH_SECONDS)
    # Closing the console window ends a desk before it can tidy up.
    remove_older(folder.parent, "desk-*", SCRATCH_SECONDS)
