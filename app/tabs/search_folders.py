"""The Search tab's folders, and how far their indexing is."""

from pathlib import Path
from typing import Any

import gradio as gr

from app.access.current import current_user, require_admin
from app.desk import Desk
from app.web import alert, panel, render
from core.index.folding import printable
from core.index.index import FileIndex
from core.index.scan import snapshot_prefix
from utils.errors import SpecdeskError

REFRESH_SECONDS = 1


class FoldersPane:
    def __init__(self, desk: Desk, index: FileIndex, tabs: gr.Tabs, tab: gr.Tab) -> None:
        self._desk, self._index = desk, index
        listing = panel("", "folders", script="search_folders.js")
        path = gr.Textbox(
            label="Folder to add",
            placeholder="Paste a folder's path",
            container=False,
            max_lines=1,
            elem_id="folder-path",
            visible=not desk.login,
        )
        add = gr.Button("Add folder", size="md", visible=not desk.login)
        fault = panel("", "folder-fault")
        timer = gr.Timer(REFRESH_SECONDS, active=False)

        def follow(picked: gr.SelectData) -> gr.Timer:
            return gr.Timer(active=picked.value == "Search")

        quiet: dict[str, Any] = {"show_progress": "hidden"}
        tabs.select(follow, outputs=timer, **quiet)
        tab.select(self._open, outputs=listing, **quiet)
        if desk.login:
            tab.select(_for_administrators, outputs=[path, add], **quiet)
        timer.tick(self._show, outputs=listing, **quiet)
        gr.on([path.submit, add.click], self._add_folder, path, [path, fault, listing], **quiet)
        listing.input(self._change_folder, outputs=listing, **quiet)
        if index.folders.read():  # They are watched from the start, whichever tab is open.
            desk.executor.keep_index()

    def _open(self) -> str:
        self._desk.executor.keep_index()
        return self._show()

    def _show(self) -> str:
        try:
            status = self._index.status()
        except SpecdeskError as error:
            return alert(error)
        names = {root.path: Path(root.path).name or root.path for root in status.roots}
        values = {"status": status, "names": names, "admin": current_user().admin}
        return printable(render("search_folders.html", key=snapshot_prefix, **values))

    def _add_folder(self, typed: str) -> tuple[str, str, str]:
        path = typed.strip().strip('"')  # Explorer's "Copy as path" adds quotes.
        try:
            require_admin()
            if not (path.startswith("~") or Path(path).is_absolute()):
                raise SpecdeskError(
                    "That is not a folder's full path.", "Copy it from your file manager's top bar."
                )
            self._index.folders.add(Path(path))
        except SpecdeskError as error:
            return typed, alert(error), self._show()
        return "", "", self._open()

    def _change_folder(self, event: gr.EventData) -> str:
        folders = self._index.folders
        change = folders.remove if event.action == "remove" else folders.ask_again
        try:
            require_admin()
            for folder in folders.read():
                if snapshot_prefix(folder) == event.key:
                    change(folder)
        except SpecdeskError as error:
            return alert(error)
        return self._open()


def _for_administrators() -> list[Any]:
    return [gr.update(visible=current_user().admin) for _ in range(2)]
