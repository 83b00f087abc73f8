"""What has been read before: recent entries in memory, the rest on disk."""

import contextlib
import hashlib
import os
import threading
import zlib
from collections import OrderedDict
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from core.documents.codec import decode
from utils import limits
from utils.errors import UnwritableFile
from utils.files import write_atomically

_HEADER = b"specdesk-read-1\n"
_SUFFIX = ".read"


@cache
def reader_version() -> str:
    """Changes whenever the reading code or one of its engines does, with nobody to remember it."""
    files = sorted(Path(__file__).parent.rglob("*.py"))
    engines = (find_spec(name) for name in ("pymupdf", "rapidocr"))
    files += [Path(engine.origin) for engine in engines if engine and engine.origin]
    stamps = [(status.st_size, status.st_mtime_ns) for status in map(Path.stat, files)]
    return hashlib.sha256(repr(stamps).encode()).hexdigest()[:12]


def _seal(content: bytes) -> bytes:
    return _HEADER + zlib.crc32(content).to_bytes(4)


class Cache:
    """Encoded values by key. A damaged entry or a full disk only means reading again."""

    def __init__(self, folder: Path | None, size: int = limits.CACHE_BYTES) -> None:
        self._folder = folder
        self._size = size
        self._recent: OrderedDict[str, bytes] = OrderedDict()
        self._recent_bytes = 0
        self._written = 0
        self._lock = threading.Lock()

    def get(self, key: str) -> Any | None:
        """A fresh copy of the value, which the caller may change."""
        with self._lock:
            content = self._recent.get(key)
        content = content or self._load(key)
        try:
            return decode(content) if content else None
        except Exception:  # bytes that are not ours can fail in any way
            return None

    def put(self, key: str, content: bytes) -> None:
        with self._lock:
            self._recent_bytes += len(content) - len(self._recent.pop(key, b""))
            self._recent[key] = content
            while self._recent_bytes > limits.MEMORY_CACHE_BYTES and len(self._recent) > 1:
                self._recent_bytes -= len(self._recent.popitem(last=False)[1])
            self._written += len(content)
        if path := self._path(key):
            with contextlib.suppress(UnwritableFile):
                write_atomically(path, _seal(content) + content)
        if self._written > self._size // 10:
            self.trim()

    def trim(self) -> None:
        """If anything was added, delete the entries longest unused until the rest fit."""
        with self._lock:
            written, self._written = self._written, 0
        if not written or not self._folder:
            return
        entries = []
        with contextlib.suppress(OSError), os.scandir(self._folder) as listing:
            for entry in listing:
                if entry.name.endswith(_SUFFIX):
                    with contextlib.suppress(OSError):
                        entries.append((entry.stat().st_mtime_ns, entry.stat().st_size, entry.path))
        kept = 0
        for _, size, path in sorted(entries, reverse=True):
            kept += size
            if kept > self._size:
                with contextlib.suppress(OSError):
                    Path(path).unlink()

    def _path(self, key: str) -> Path | None:
        return self._folder / f"{key}-{reader_version()}{_SUFFIX}" if self._folder else None

    def _load(self, key: str) -> bytes | None:
        if not (path := self._path(key)):
            return None
        try:
            stored = path.read_bytes()
        except OSError:
            return None
        with contextlib.suppress(OSError):
            os.utime(path)
        content = stored[len(_seal(b"")) :]
        return content if stored.startswith(_seal(content)) else None
