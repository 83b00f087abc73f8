"""From a watcher's events to changes. An event is only a hint: the folder is read again."""

import os
from functools import cache

from core.index.crawl import list_folder, unplugged
from core.index.folders import is_inside
from core.index.results import as_folder
from core.index.store import Change, Root, RootView
from core.index.watch import Events

MOST_CHANGES = 10_000
"""Past this, a scan is quicker than the log."""

Stale = dict[str, bool]
"""Folders to read again, each with whether all under it must be read too."""


def stale_folders(events: Events, root: str, skip: str) -> Stale:
    stale: Stale = {}
    # The watcher follows links, and may report a change under the link's name.
    real = cache(os.path.realpath)
    for path, came_or_went in events.items():
        parent, name = os.path.split(path.rstrip(os.sep))
        parent = real(parent)
        if not is_inside(parent, root) or is_inside(parent, skip):
            continue
        stale.setdefault(as_folder(parent), False)
        if came_or_went:
            if as_folder(parent) != root:  # Its own date changed, too.
                stale.setdefault(as_folder(os.path.dirname(parent)), False)  # noqa: PTH120
            stale[as_folder(parent) + name + os.sep] = True
    return stale


def reconcile(view: RootView, root: Root, stale: Stale, skip: str) -> tuple[list[Change], bool]:
    """How the disk differs from the view in these folders, and whether that is all."""
    changes: list[Change] = []
    # A folder is read in depth only from its parent, whose listing shows that it is not a link.
    waiting = [(folder, False) for folder in sorted(stale, reverse=True) if not stale[folder]]
    waiting += [(_parent(folder), False) for folder in stale if stale[folder]]
    waiting.sort(reverse=True)
    done = {skip}
    while waiting and len(changes) < MOST_CHANGES:
        folder, deep = waiting.pop()
        if folder in done or not is_inside(folder, root.path):
            continue
        done.add(folder)
        try:
            children = list_folder(folder)
        except OSError:
            continue  # If it is gone, its parent's listing says so.
        if unplugged(folder, children, root.anchors):
            continue
        known = {entry.name: (entry, row) for entry, row in view.known(folder)}
        subfolders = {subfolder for subfolder, _ in children.subfolders}
        for name, (entry, _) in known.items():
            if entry.is_folder and (inner := folder + name + os.sep) not in subfolders:
                under = view.known(inner, deep=True)
                changes += [Change(gone.folder, gone.name, row, None) for gone, row in under]
        for entry in children.entries(folder):
            before, row = known.pop(entry.name, (None, None))
            if before is None or before[:5] != entry[:5]:
                changes.append(Change(folder, entry.name, row, entry))
            inner = entry.path + os.sep
            if inner in subfolders and (
                deep or stale.get(inner) or not (before and before.is_folder)
            ):
                waiting.append((inner, True))
        changes += [Change(folder, name, row, None) for name, (_, row) in known.items()]
    return changes, not waiting and len(changes) < MOST_CHANGES


def _parent(folder: str) -> str:
    return folder[: folder.rfind(os.sep, 0, -1) + 1]
