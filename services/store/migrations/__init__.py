"""Brings a database to this release's schema. Alembic is imported only when there is work."""

import contextlib
from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock

from utils.database import Database
from utils.errors import SpecdeskError

FOLDER = Path(__file__).parent
_LOCK = 1


def head() -> str:
    """A revision is the number that begins its file's name."""
    return max(path.name[:4] for path in (FOLDER / "versions").glob("[0-9]*.py"))


def revision(connection: sa.Connection) -> str:
    if not sa.inspect(connection).has_table("alembic_version"):
        return ""
    return connection.scalar(sa.text("SELECT version_num FROM alembic_version")) or ""


def is_current(database: Database) -> bool:
    with database.read() as connection:
        found = revision(connection)
    if found > head():
        raise SpecdeskError(
            f"{database} was written by a newer Specdesk (schema {found}; this knows {head()}).",
            "Upgrade Specdesk here too.",
        )
    return found == head()


def upgrade(database: Database) -> None:
    """All or nothing, and safe when several processes start at once."""
    if is_current(database):
        return
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    with contextlib.ExitStack() as stack:
        if database.is_sqlite:  # It does not wait for a lock when it changes its journal.
            stack.enter_context(FileLock(f"{database.url.database}.lock"))
        stack.enter_context(database.explained())
        connection = stack.enter_context(database.engine.connect())
        connection.detach()  # Its pragmas must not go back to the pool.
        if database.is_sqlite:
            # To alter a table is to copy and drop it, and the drop would cascade.
            for pragma in ("auto_vacuum=INCREMENTAL", "journal_mode=WAL", "foreign_keys=OFF"):
                connection.exec_driver_sql(f"PRAGMA {pragma}")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        database.exclude_others(connection, _LOCK)
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
        connection.commit()
