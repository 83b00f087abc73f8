"""The index as any process sees it: searches, the chosen folders, and how far indexing is."""

import contextlib
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.index import query as q
from core.index.contents import ContentProgress, ContentStore
from core.index.database import IndexDamaged
from core.index.evaluate import Evaluator
from core.index.folders import Folders, Tickets
from core.index.ordering import first_entries
from core.index.results import Hits, as_folder
from core.index.store import NameStore, Root, RootView
from core.index.syntax import parse

NO_FOLDERS = "No folder is indexed yet. Add one on the Search tab, or run: specdesk index FOLDER"


@dataclass(slots=True)
class Status:
    roots: list[Root]
    contents: ContentProgress

    def answers(self, tickets: Tickets, contents: bool) -> bool:
        """Whether the scans that were asked for are done. A folder since dropped needs none."""
        return all(
            root.answered >= tickets[root.path]
            and (not contents or self.contents.answered.get(root.path, 0) >= tickets[root.path])
            for root in self.roots
            if root.path in tickets
        )


class FileIndex:
    """Thread-safe. It only reads, but for the list of folders; a Keeper does the writing."""

    def __init__(self, home: Path) -> None:
        directory = home / "index"
        self.folders = Folders(directory)
        self.names = NameStore(directory)
        self.contents = ContentStore(directory)
        self._reported: set[str] = set()

    def search(self, request: q.Request) -> Hits:
        """Raises QueryError; or IndexDamaged, once it has asked the writer to rebuild."""
        query = parse(request.query, request.switches)
        node = query.node
        if request.under:
            inside = q.Text(as_folder(request.under), anchor="start", path=True)
            node = q.All((node, inside))
        views = self._views()
        segments = [s for _, view in views if view for s in view.segments if len(s.table)]
        evaluator = Evaluator(segments, self.contents.matching)
        selections = [(table, evaluator.select(node, table, alive)) for table, alive in segments]
        total = sum(int(np.count_nonzero(selected)) for _, selected in selections)
        entries = first_entries(selections, request, query.node, evaluator)
        if query.count is not None:
            total = min(total, query.count)
            del entries[max(0, total - request.offset) :]
        return Hits(total, entries, request.offset, self._notices(views, query))

    def status(self) -> Status:
        roots, progress = {}, ContentProgress()
        with contextlib.suppress(IndexDamaged):
            roots = self.names.roots()
        with contextlib.suppress(IndexDamaged):
            progress = self.contents.progress()
        chosen = self.folders.read()
        return Status([roots.get(folder, Root(folder, scanning=0)) for folder in chosen], progress)

    def wait(
        self,
        tickets: Tickets,
        seconds: float,
        contents: bool = False,
        report: Callable[[Status], None] = lambda _: None,
    ) -> bool:
        """Wait for a writer, in this process or another, to answer. False if time ran out."""
        deadline = time.monotonic() + seconds
        while True:
            report(status := self.status())
            if status.answers(tickets, contents):
                return True
            if time.monotonic() > deadline:
                return False
            time.sleep(0.05)

    def _views(self) -> list[tuple[Root, RootView | None]]:
        views = self.names.views(self.folders.read())
        for root, view in views:
            if root.snapshot and not view and root.snapshot not in self._reported:
                self._reported.add(root.snapshot)
                self.folders.ask_again(root.path)
                raise IndexDamaged(Path(root.snapshot))
        return views

    def _notices(self, views: list[tuple[Root, RootView | None]], query: q.Query) -> list[str]:
        notices = [] if views else [NO_FOLDERS]
        for root, view in views:
            if root.offline:
                notices.append(f"{root.path} is shown as it last was: {root.offline}.")
            elif not (view and root.scanned_at):
                notices.append(f"{root.path} is still being indexed, so files may be missing.")
        if views and query.reads_contents:
            progress = self.contents.progress()
            if progress.done < progress.total:
                notices.append(
                    f"The text of {progress.done:,} of {progress.total:,} documents is indexed "
                    "so far, so files may be missing."
                )
            elif any(root.path not in progress.answered for root, _ in views):
                notices.append("The documents' text is not indexed yet, so files may be missing.")
        return notices
