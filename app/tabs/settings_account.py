"""The part of the Settings tab that is each user's own: tokens and the password."""

from typing import Any

import gradio as gr

from app.access.current import current_user
from app.access.login import COOKIE, TRIES, TRIES_MINUTES
from app.access.rates import Rate
from app.desk import Desk
from app.tabs.opener import Updates
from app.web import alert, panel, render
from utils.errors import SpecdeskError


class AccountPane:
    def __init__(self, desk: Desk, page: gr.Blocks) -> None:
        self._accounts = desk.store.accounts
        self._tries = Rate("tries", TRIES, TRIES_MINUTES)
        with gr.Row(elem_id="account"):
            with gr.Column(scale=3):
                self._tokens = panel("", "tokens", script="tokens.js")
                with gr.Row():
                    self._name = gr.Textbox(
                        label="Token's name",
                        placeholder="What a new token is for",
                        container=False,
                        max_lines=1,
                    )
                    make = gr.Button("Make a token", size="md", scale=0)
            with gr.Column(scale=2, visible=False) as self._passwords:
                panel("<h2>Your password</h2>", "password")
                self._old = gr.Textbox(label="Present password", type="password")
                self._new = gr.Textbox(label="New password", type="password")
                change = gr.Button("Change the password", size="md")
                self._answer = panel("", "password-answer")
        outputs = [self._tokens, self._name, self._passwords, self._old, self._new, self._answer]
        quiet: dict[str, Any] = {"outputs": outputs, "show_progress": "hidden"}
        page.load(self._load, **quiet)
        gr.on([make.click, self._name.submit], self._make, self._name, **quiet)
        self._tokens.input(self._revoke, **quiet)
        change.click(self._change, [self._old, self._new], **quiet)

    def _load(self) -> Updates:
        shown = gr.Column(visible=current_user().has_password)
        return {self._tokens: self._list(), self._passwords: shown}

    def _list(self, secret: str = "") -> str:
        return render("tokens.html", tokens=self._accounts.tokens(current_user().id), secret=secret)

    def _make(self, name: str | None) -> Updates:
        try:
            secret = self._accounts.issue(current_user().id, "token", name or "")
        except SpecdeskError as error:
            return {self._tokens: self._list() + alert(error)}
        return {self._tokens: self._list(secret), self._name: ""}

    def _revoke(self, event: gr.EventData) -> Updates:
        try:
            self._accounts.revoke(current_user().id, str(event.name))
        except SpecdeskError as error:
            return {self._tokens: self._list() + alert(error)}
        return {self._tokens: self._list()}

    def _change(self, old: str | None, new: str | None, request: gr.Request) -> Updates:
        user = current_user()
        try:
            self._tries.count(user.id)
            if self._accounts.check_password(user.name, old or "") is None:
                raise SpecdeskError("The present password is wrong.", "Nothing was changed.")
            self._accounts.set_password(user.id, new or "", dict(request.cookies).get(COOKIE, ""))
        except SpecdeskError as error:
            return {self._answer: alert(error)}
        text = "You are signed out everywhere else."
        done = render("alert.html", tone="good", heading="Changed.", text=text)
        return {self._answer: done, self._old: "", self._new: ""}
