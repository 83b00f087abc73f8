"""The tools that the assistant has, and the MCP servers that an administrator adds."""

from itertools import groupby
from typing import Any

import gradio as gr

from app.access.current import current_user, require_admin
from app.desk import Desk
from app.tabs.opener import Updates
from app.web import alert, panel, render
from services.added_servers import EXAMPLE, read_config, save_config
from utils.errors import SpecdeskError


class ToolsPane:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        with gr.Tab("Tools", id="tools") as tab:
            self._listing = panel("", "assistant-tools")
            with gr.Column(visible=False) as self._form:
                self._config = gr.Textbox(
                    label="Added MCP servers",
                    info="Every user's assistant can call them, and a command runs on this "
                    "computer with Specdesk's rights. Add only what you trust.",
                    placeholder=EXAMPLE,
                    lines=6,
                    elem_id="assistant-servers",
                )
                save = gr.Button("Save and connect", size="md")
                self._outcome = panel("", "assistant-saved")
        quiet: dict[str, Any] = {"show_progress": "hidden"}
        outputs = [self._listing, self._form, self._config, self._outcome]
        tab.select(self._offer_servers, None, outputs, **quiet).then(
            self._list_tools, None, self._listing, **quiet
        )
        save.click(self._save_servers, self._config, outputs, **quiet)

    def _offer_servers(self) -> Updates:
        updates: Updates = {self._listing: render("assistant_tools.html", servers=None, faults=[])}
        if current_user().admin:  # It may hold keys.
            try:
                updates[self._config] = read_config(self._desk.settings.home)
            except SpecdeskError as error:
                updates[self._outcome] = alert(error)
        return updates | {self._form: gr.update(visible=current_user().admin)}

    def _list_tools(self) -> str:
        tools, faults = self._desk.assistant.toolbox.tools()
        servers = [(name, list(own)) for name, own in groupby(tools.values(), lambda t: t.server)]
        return render("assistant_tools.html", servers=servers, faults=faults)

    def _save_servers(self, text: str | None) -> Updates:
        try:
            require_admin()
            save_config(self._desk.settings.home, text or "")
        except SpecdeskError as error:
            return {self._outcome: alert(error)}
        faults = self._desk.assistant.toolbox.tools(again=True)[1]
        tone = "warn" if faults else "good"
        saved = render("alert.html", tone=tone, heading="Saved.", text=" ".join(faults))
        return {self._listing: self._list_tools(), self._outcome: saved}
