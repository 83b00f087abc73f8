import os
import time

import pytest

from core.index.index import FileIndex
from core.index.keeper import Keeper
from core.index.query import Request


class Shelf:
    """A folder of files, and an index of it."""

    def __init__(self, root, home):
        self.root, self.home = root, home
        self.index = FileIndex(home)
        root.mkdir()

    def put(self, name, content=b"", modified=None):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        if modified:
            os.utime(path, (modified.timestamp(), modified.timestamp()))
        return path

    def scan(self, contents=False):
        tickets = self.index.folders.ask_again() or self.index.folders.add(self.root)
        with Keeper(self.index.names, watch=False, contents=contents):
            assert self.index.wait(tickets, 60, contents)

    def search(self, query, **options):
        return self.index.search(Request(query, **options))

    def names(self, query, **options):
        return [entry.name for entry in self.search(query, **options).entries]

    def paths(self, query=""):
        entries = self.search(query, limit=10**6).entries
        return {os.path.relpath(entry.path, self.root).replace(os.sep, "/") for entry in entries}

    def settles(self, query, expected):
        deadline = time.monotonic() + 30
        while self.paths(query) != expected and time.monotonic() < deadline:
            time.sleep(0.02)
        assert self.paths(query) == expected


@pytest.fixture
def shelf(tmp_path, specdesk_home):
    return Shelf(tmp_path.resolve() / "jobs", specdesk_home)


@pytest.fixture(scope="module")
def shared_shelf(tmp_path_factory):
    base = tmp_path_factory.mktemp("shared").resolve()
    return Shelf(base / "jobs", base / "home")
