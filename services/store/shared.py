"""Named values that every process must agree on."""

from typing import Any

import sqlalchemy as sa

from services.store.tables import shared_values
from utils.database import Database

_LOCK = 3


class Shared:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, name: str) -> Any | None:
        with self._database.read() as connection:
            return _value(connection, name)

    def set(self, name: str, value: Any, replace: bool = True) -> Any:
        """Returns the value that now stands, which without `replace` may be an earlier one."""
        with self._database.write() as connection:
            self._database.exclude_others(connection, _LOCK)
            if not replace and (earlier := _value(connection, name)) is not None:
                return earlier
            connection.execute(shared_values.delete().where(shared_values.c.name == name))
            connection.execute(shared_values.insert(), {"name": name, "value": value})
        return value


def _value(connection: sa.Connection, name: str) -> Any | None:
    return connection.scalar(sa.select(shared_values.c.value).where(shared_values.c.name == name))
