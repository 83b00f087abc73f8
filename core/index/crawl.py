"""Reading folders. Links are listed but never followed, and no file is opened."""

import contextlib
import os
import stat
import sys
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import attrgetter

from core.index.folding import encode_lines
from core.index.results import Entry
from core.index.table import Listing
from core.index.volumes import is_junction, long_path

# Linux tells no time of creation; the last change of the file's record stands in for it.
_CREATED = "st_birthtime" if hasattr(os.stat_result, "st_birthtime") else "st_ctime"
_numbers = attrgetter("st_size", "st_mtime", _CREATED, "st_atime")

Identity = list[int]
"""A folder's device and inode."""


@dataclass(slots=True)
class Children:
    names: list[str] = field(default_factory=list)
    numbers: list[float] = field(default_factory=list)
    subfolders: list[tuple[str, os.stat_result]] = field(default_factory=list)

    def entries(self, folder: str) -> list[Entry]:
        sizes, *times = (self.numbers[place::4] for place in range(4))
        return list(map(Entry, [folder] * len(sizes), self.names, map(int, sizes), *times))


def list_folder(folder: str) -> Children:
    """Raises OSError."""
    children = Children()
    names, numbers = children.names, children.numbers
    with _scan(folder) as found:
        for child in found:
            try:
                status = child.stat(follow_symlinks=False)
                numbers += _numbers(status)
            except FileNotFoundError:
                continue
            except OSError:  # A dead mount, say, which must not hide its neighbours.
                kind = stat.S_IFDIR if child.is_dir(follow_symlinks=False) else stat.S_IFREG
                status = os.stat_result((kind, *[0] * 9))
                numbers += [0] * 4
            names.append(child.name)
            if stat.S_ISREG(mode := status.st_mode):
                continue
            if stat.S_ISDIR(mode):
                numbers[-4] = -1
                if not is_junction(status):
                    children.subfolders.append((f"{folder}{child.name}{os.sep}", status))
            elif stat.S_ISLNK(mode) and os.path.isdir(folder + child.name):  # noqa: PTH112
                numbers[-4] = -1
    return children


def identity(folder: str) -> Identity | None:
    try:
        status = os.stat(long_path(folder))  # noqa: PTH116
    except OSError:
        return None
    return [status.st_dev, status.st_ino]


def unplugged(folder: str, children: Children, anchors: dict[str, Identity]) -> bool:
    """An unmounted drive leaves an empty folder behind, which is not the one that was there."""
    return not children.names and folder in anchors and identity(folder) != anchors[folder]


class Crawl:
    """Iterate to walk a tree. Afterwards it tells what could not be seen."""

    def __init__(self, root: str, skip: str, anchors: dict[str, Identity]) -> None:
        self._root, self._skip, self._earlier = root, skip, anchors
        self.anchors: dict[str, Identity] = {}
        """The root and the mount points under it."""
        self.unreadable: dict[str, str] = {}
        """Folders, each with the reason."""
        self.entries = 0

    def __iter__(self) -> Iterator[Listing]:
        top = identity(self._root) or [0, 0]
        self.anchors[self._root] = top
        waiting = [(self._root, top[0])]
        while waiting:
            folder, device = waiting.pop()
            if not (children := self._list(folder)):
                continue
            for subfolder, status in children.subfolders:
                if status.st_dev not in (device, 0):  # A Windows listing tells no device.
                    self.anchors[subfolder] = [status.st_dev, status.st_ino]
                if subfolder != self._skip:
                    waiting.append((subfolder, status.st_dev))
            if children.names:
                self.entries += len(children.names)
                numbers = array("d", children.numbers).tobytes()
                yield Listing(folder, encode_lines(children.names), numbers)

    def _list(self, folder: str) -> Children | None:
        try:
            children = list_folder(folder)
            if not unplugged(folder, children, self._earlier):
                return children
            self.unreadable[folder] = "its drive is not connected"
        except (FileNotFoundError, NotADirectoryError):
            if folder == self._root:
                self.unreadable[folder] = "it was not found"
        except OSError as error:
            self.unreadable[folder] = (error.strerror or "it could not be read").lower()
        if folder in self._earlier:
            self.anchors[folder] = self._earlier[folder]
        return None


@contextlib.contextmanager
def _scan(folder: str) -> Iterator[Iterator["os.DirEntry[str]"]]:
    if sys.platform == "win32":
        with os.scandir(long_path(folder)) as found:
            yield found
    else:
        # Through a descriptor, the system does not walk the whole path again for each child.
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            with os.scandir(descriptor) as found:
                yield found
        finally:
            os.close(descriptor)
