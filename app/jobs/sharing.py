"""Gives workers on other hosts the app's model and its firm's own files, through the database.

Every worker must judge by the same rules, and send documents only where the header says they go.
"""

import base64
import threading
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from services.store import Store
from utils.errors import SpecdeskError
from utils.files import write_atomically
from utils.limits import MEGABYTE
from utils.settings import Endpoint, Settings

SHARED_FOLDERS = (
    "firm",
    "families",
    "templates",
)
"""Under the data folder. The files directly in each are copied to the workers."""
MOST_BYTES = 20 * MEGABYTE
FORMAT = 1
_NAME = "for_workers"


class Publisher:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._published: object = None
        self._lock = threading.Lock()

    def publish(self, settings: Settings) -> None:
        """Costs a look at the folders when nothing has changed."""
        with self._lock:
            stamps = {path: path.stat() for path in _shared_files(settings.home)}
            state = settings.endpoint, {p: (s.st_mtime_ns, s.st_size) for p, s in stamps.items()}
            if state == self._published:
                return
            if sum(stamp.st_size for stamp in stamps.values()) > MOST_BYTES:
                raise SpecdeskError(
                    f"The files for the workers take more than {MOST_BYTES // MEGABYTE} MB.",
                    f"Remove some from {' or '.join(SHARED_FOLDERS)} in {settings.home}.",
                )
            endpoint = settings.endpoint
            if endpoint and endpoint.source != "desk":  # Such a key stays out of the backups.
                endpoint = replace(endpoint, api_key="")
            files = {
                f"{path.parent.name}/{path.name}": base64.b64encode(path.read_bytes()).decode()
                for path in stamps
            }
            model = endpoint and asdict(endpoint)
            self._store.shared.set(_NAME, {"format": FORMAT, "endpoint": model, "files": files})
            self._published = state


def withdraw(store: Store) -> None:
    """With no workers elsewhere, the database has no reason to hold a key."""
    if store.shared.get(_NAME):
        store.shared.set(_NAME, {})


_adopting = threading.Lock()


def adopt(store: Store, settings: Settings) -> Endpoint | None:
    """Make the shared folders under `settings.home` the app's, and return the app's endpoint."""
    shared: dict[str, Any] = store.shared.get(_NAME) or {}
    wanted = {}
    for name, text in shared.get("files", {}).items():
        folder, _, file = name.partition("/")
        if folder in SHARED_FOLDERS:
            wanted[settings.home / folder / Path(file).name] = base64.b64decode(text)
    with _adopting:
        for path in set(_shared_files(settings.home)) - wanted.keys():
            path.unlink(missing_ok=True)
        for path, content in wanted.items():
            if not path.is_file() or path.read_bytes() != content:
                write_atomically(path, content)
    if not shared.get("endpoint"):
        return None
    endpoint, own = Endpoint(**shared["endpoint"]), settings.endpoint
    if not endpoint.api_key and own and own.url == endpoint.url:
        return replace(endpoint, api_key=own.api_key)
    return endpoint


def _shared_files(home: Path) -> list[Path]:
    found = (path for folder in SHARED_FOLDERS for path in (home / folder).glob("[!.]*"))
    return [path for path in found if path.is_file()]
