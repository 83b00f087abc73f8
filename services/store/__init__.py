"""What must outlast a process, and be the same on every host: all of it is in one database."""

import contextlib
from collections.abc import Iterator

from services.store.accounts import LOCAL_USER, Accounts, User
from services.store.decisions import Decisions
from services.store.files import Files
from services.store.jobs import Jobs
from services.store.log_records import LogRecords
from services.store.migrations import upgrade
from services.store.queue import Queue
from services.store.shared import Shared
from utils.database import Database
from utils.settings import Settings

__all__ = ["LOCAL_USER", "Store", "User", "open_store"]


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.accounts = Accounts(database)
        self.files = Files(database)
        self.jobs = Jobs(database, self.files)
        self.decisions = Decisions(database)
        self.queue = Queue(database)
        self.logs = LogRecords(database)
        self.shared = Shared(database)


@contextlib.contextmanager
def open_store(settings: Settings) -> Iterator[Store]:
    """The store of these settings, with its schema brought up to date."""
    database = Database(settings.database_url, settings.home / "specdesk.db")
    with contextlib.closing(database):
        upgrade(database)
        yield Store(database)
