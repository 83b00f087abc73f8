"""Finds the tables that only alignment holds together."""

from collections.abc import Iterator

from core.documents.layout.lines import Row
from core.documents.layout.rules import Ruling
from core.documents.model import Table


def tables_and_text(rows: list[Row], ruling: Ruling) -> Iterator[Table | list[Row]]:
    yield rows
