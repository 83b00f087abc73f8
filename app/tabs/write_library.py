"""The Write tab's library: the user's Word documents, to read, correct, undo and download."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gradio as gr

from agents.base import count
from app.access.current import current_user, require_admin
from app.desk import Desk
from app.library import open_library
from app.tabs.opener import Updates
from app.tabs.write_preview import preview
from app.web import alert, panel, render
from core.documents.source import load
from core.word.edits import Editor, edited
from core.word.package import Package
from services.library import Library, has_firm_template, safe_name, set_firm_template
from utils.errors import SpecdeskError

TRACK, CASE = "Track changes", "Match case"
MOST_LISTED = 200


@dataclass(slots=True)
class Shelf:
    """One browser window's."""

    chosen: str = ""
    newest: str = ""


class LibraryPane:
    def __init__(self, desk: Desk, outer: gr.Tab) -> None:
        self._desk = desk
        with gr.Tab("Library", id="library") as tab, gr.Row(elem_classes="beside"):
            with gr.Column(scale=0, min_width=400):
                shelf = gr.State(Shelf())
                self._drop = gr.File(
                    file_count="multiple", show_label=False, elem_id="library-drop"
                )
                self._listing = panel("", "library", script="write_actions.js")
            with gr.Column(min_width=560, elem_id="library-outputs"):
                self._told = panel("", "library-told")
                with gr.Group(visible=False, elem_id="library-edit") as self._form:
                    with gr.Row():
                        words = gr.Textbox(label="Find", max_lines=1, elem_id="library-find")
                        new = gr.Textbox(label="Replacement, or comment", elem_id="library-new")
                    with gr.Row(elem_classes="actions"):
                        replace = gr.Button("Replace all", variant="primary", size="md")
                        comment = gr.Button("Add comment", size="md")
                        how = gr.CheckboxGroup(
                            [TRACK, CASE], value=[TRACK, CASE], label="How", container=False
                        )
                self._preview = panel("", "library-preview")
        shown = [self._listing, self._told, self._form, self._preview]
        quiet: dict[str, Any] = {"outputs": [*shown, self._drop], "show_progress": "hidden"}
        gr.on([tab.select, outer.select], self._come_back, shelf, **quiet)
        self._drop.upload(self._add, [shelf, self._drop], **quiet)
        self._listing.input(self._act, shelf, trigger_mode="multiple", **quiet)
        replace.click(self._replace, [shelf, words, new, how], **quiet)
        comment.click(self._comment, [shelf, words, new], **quiet)

    def _come_back(self, shelf: Shelf) -> Updates:
        """A document that was written meanwhile is the one to show."""

        def turn_to_newest(library: Library) -> str:
            newest = next((entry.filename for entry in library.entries()), "")
            shelf.chosen = shelf.chosen if newest == shelf.newest else newest
            return ""

        return self._after(shelf, turn_to_newest)

    def _add(self, shelf: Shelf, uploads: list[str] | None) -> Updates:
        refusals = []

        def add(library: Library) -> str:
            names = []
            for path in map(Path, uploads or []):
                try:
                    shelf.chosen = library.create(safe_name(path.stem), _as_document(path)).filename
                    names.append(shelf.chosen)
                except SpecdeskError as error:
                    refusals.append(alert(error))
            return f"Added {', '.join(names)}." if names else ""

        shown = self._after(shelf, add)
        return shown | {self._told: shown[self._told] + "".join(refusals), self._drop: None}

    def _act(self, shelf: Shelf, event: gr.EventData) -> Updates:
        name = str(event.id)

        def act(library: Library) -> str:
            match event.action:
                case "delete":
                    return f"Deleted {library.delete(name)}. It can be restored from the list."
                case "erase":
                    library.purge(name)
                    return f"{name} and its earlier versions are erased."
                # Another window may have been quicker, and the step before is not the one meant.
                case "restore" if name not in library.deleted():
                    pass
                case "undo" if library.last_action(name) == "create":
                    pass
                case "undo" | "restore":
                    step, copy = library.undo(name)
                    shelf.chosen = name
                    kept = f" What was saved from Word since is in {copy.filename}." if copy else ""
                    return f"Undone: {step.action}.{kept}"
                case "template" | "untemplate":
                    require_admin()
                    content = library.read(name) if event.action == "template" else None
                    set_firm_template(self._desk.settings.home, content)
                    return f"New documents start from {name if content else 'the built-in styles'}."
            shelf.chosen = name
            return ""

        return self._after(shelf, act)

    def _replace(self, shelf: Shelf, words: str | None, new: str | None, how: list[str]) -> Updates:
        def replace(editor: Editor) -> str:
            signed = self._author() if TRACK in how else None
            places = editor.search_replace(words or "", new or "", CASE in how, signed)
            return (
                f"Replaced in {count(places, 'place')}." if places else "That text was not found."
            )

        return self._edit(shelf, "replace text", replace)

    def _comment(self, shelf: Shelf, words: str | None, text: str | None) -> Updates:
        def comment(editor: Editor) -> str:
            places = editor.comment(words or "", text or "", self._author())
            return "Added the comment" + (
                f" at the first of {places} places." if places > 1 else "."
            )

        return self._edit(shelf, "add comment", comment)

    def _author(self) -> str:
        return current_user().name if self._desk.login else "Specdesk"

    def _edit(self, shelf: Shelf, action: str, edit: Callable[[Editor], str]) -> Updates:
        def change(library: Library) -> str:
            told: list[str] = []
            name = shelf.chosen
            library.change(
                name, action, lambda old: edited(old, name, lambda e: told.append(edit(e)))
            )
            return told[0]

        return self._after(shelf, change)

    def _after(self, shelf: Shelf, work: Callable[[Library], str]) -> Updates:
        try:
            words = work(self._library())
            told = words and render("alert.html", tone="plain", heading="", text=words)
        except SpecdeskError as error:
            told = alert(error)
        return self._show(shelf) | {self._told: told}

    def _show(self, shelf: Shelf) -> Updates:
        try:
            library = self._library()
            entries = library.entries()
            chosen = next((one.filename for one in entries if one.filename == shelf.chosen), "")
            shelf.newest = next((one.filename for one in entries), "")
            shelf.chosen = chosen = chosen or shelf.newest
            listing = render(
                "write_library.html",
                entries=entries[:MOST_LISTED],
                more=max(0, len(entries) - MOST_LISTED),
                chosen=chosen,
                last=chosen and library.last_action(chosen),
                deleted=library.deleted(),
                admin=current_user().admin,
                templated=has_firm_template(self._desk.settings.home),
                folder=None if self._desk.login else library.folder,
            )
        except SpecdeskError as error:
            return {self._told: alert(error)}
        try:
            page = chosen and preview(library.read(chosen), chosen)
        except SpecdeskError as error:
            page = alert(error)
        form = gr.update(visible=bool(chosen))
        return {self._listing: listing, self._told: "", self._form: form, self._preview: page}

    def _library(self) -> Library:
        return open_library(self._desk.store, self._desk.settings.home, current_user().id)


def _as_document(path: Path) -> bytes:
    content = load(path, path.name)
    package = Package.open(content, path.name)
    if path.suffix.lower() == ".docx":
        return content
    package.make_document()
    return package.save()
