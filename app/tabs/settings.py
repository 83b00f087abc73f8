"""The Settings tab: enter, test, save and remove a model's endpoint."""

from typing import Any

import gradio as gr

from app.access.current import current_user, require_admin
from app.desk import Desk
from app.tabs.settings_account import AccountPane
from app.web import alert, panel, render
from services.model import check_endpoint
from utils.errors import SpecdeskError
from utils.logs import Log
from utils.settings import (
    AZURE_API_VERSION,
    forget_model_settings,
    save_model_settings,
    with_model_settings,
)

_FIELDS = ("provider", "url", "model", "api_key", "api_version")
_PROVIDERS = [("Azure OpenAI", "azure"), ("OpenAI-compatible", "openai")]
_ADDRESSES = {
    "azure": "https://NAME.openai.azure.com",
    "openai": "http://localhost:11434/v1, or empty for OpenAI itself",
}

log = Log("Desk")


class SettingsTab:
    def __init__(self, desk: Desk, page: gr.Blocks) -> None:
        self.desk = desk
        with gr.Tab("Settings", id="settings"):
            with gr.Row(elem_id="settings"):
                with gr.Column(scale=3, visible=not desk.login) as self.editor:
                    self._lay_out_form()
                    with gr.Row():
                        test = gr.Button("Test")
                        save = gr.Button("Save", variant="primary")
                        remove = gr.Button("Remove")
                    self.answer = panel("", "settings-answer")
                with gr.Column(scale=2):
                    self.status = panel("", "settings-status")
            if desk.login:
                AccountPane(desk, page)
        form = [self.provider, self.url, self.model, self.key, self.version]
        quiet: dict[str, Any] = {
            "outputs": [*form, self.answer, self.status, self.editor],
            "show_progress": "hidden",
        }
        page.load(self._current, **quiet)
        self.provider.change(self._for_provider, self.provider, **quiet)
        waiting = render("alert.html", tone="plain", heading="Asking the model…", text="")
        test.click(lambda: {self.answer: waiting}, **quiet).then(self._test, form, **quiet)
        save.click(self._save, form, **quiet)
        remove.click(self._remove, **quiet)

    def _lay_out_form(self) -> None:
        self.provider = gr.Radio(_PROVIDERS, value="azure", label="Provider")
        self.url = gr.Textbox(label="Address", placeholder=_ADDRESSES["azure"], max_lines=1)
        self.model = gr.Textbox(label="Model or deployment", max_lines=1)
        self.key = gr.Textbox(label="API key", type="password")
        self.version = gr.Textbox(label="API version", placeholder=AZURE_API_VERSION, max_lines=1)

    def _for_provider(self, provider: str) -> dict[Any, Any]:
        return {
            self.url: gr.update(placeholder=_ADDRESSES[provider]),
            self.version: gr.update(visible=provider == "azure"),
        }

    def _current(self) -> dict[Any, Any]:
        """The form for the endpoint in use. Its key never goes back to the page."""
        desk, admin = self.desk, current_user().admin
        facts = {"shared": desk.login, "admin": admin, "database": desk.store.database}
        status = render("settings.html", settings=desk.settings, **facts)
        if not admin:
            return {self.status: status}
        endpoint = desk.settings.endpoint
        kept = "A key is set. Leave this empty to keep it." if endpoint and endpoint.api_key else ""
        return {
            self.provider: endpoint.provider if endpoint else "azure",
            self.url: endpoint.url if endpoint else "",
            self.model: endpoint.model if endpoint else "",
            self.key: gr.update(value="", placeholder=kept),
            self.version: endpoint.api_version if endpoint else "",
            self.answer: "",
            self.status: status,
            self.editor: gr.Column(visible=True),
        }

    def _test(self, *form: str) -> dict[Any, Any]:
        try:
            require_admin()
            reply = check_endpoint(with_model_settings(self.desk.settings, **_named(form)))
        except SpecdeskError as error:
            return {self.answer: alert(error)}
        return {self.answer: _success("The model works.", reply)}

    def _save(self, *form: str) -> dict[Any, Any]:
        before = self.desk.settings.endpoint
        try:
            require_admin()
            self.desk.use(save_model_settings(self.desk.settings, **_named(form)))
        except SpecdeskError as error:
            return {self.answer: alert(error)}
        overruled = before is not None and before.source == "environment"
        caveat = " The environment's endpoint takes over again at the next start." * overruled
        return self._announce("Saved.", caveat)

    def _remove(self) -> dict[Any, Any]:
        try:
            require_admin()
            self.desk.use(forget_model_settings(self.desk.settings))
        except SpecdeskError as error:
            return {self.answer: alert(error)}
        if endpoint := self.desk.settings.endpoint:
            place = "the .env file" if endpoint.source == ".env" else "the environment"
            text = f"It is set in {place}. Remove it there, and start the desk again."
            warning = render("alert.html", tone="warn", heading="A model is still set.", text=text)
            return self._current() | {self.answer: warning}
        return self._announce("Removed.")

    def _announce(self, heading: str, caveat: str = "") -> dict[Any, Any]:
        status = self.desk.settings.model_status(self.desk.login)
        log.info("The model's settings changed", model=status)
        return self._current() | {self.answer: _success(heading, status + caveat)}


def _named(form: tuple[str, ...]) -> dict[str, str]:
    return {name: value or "" for name, value in zip(_FIELDS, form, strict=True)}


def _success(heading: str, text: str) -> str:
    return render("alert.html", tone="good", heading=heading, text=text)
