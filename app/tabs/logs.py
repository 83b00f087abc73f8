"""The Logs tab: the user's records from the app and from every worker, newest first."""

from typing import Any

import gradio as gr

from app.access.current import current_user
from app.desk import Desk
from app.web import panel, render
from services.store.log_records import StoredRecord
from utils.logs import LEVELS, Level

SHOWN_RECORDS = 300
SEARCHED_RECORDS = 3000
REFRESH_SECONDS = 1
_ANY = ""


class LogsTab:
    def __init__(self, desk: Desk, tabs: gr.Tabs) -> None:
        self._desk = desk
        with gr.Tab("Logs", id="logs") as tab:
            with gr.Row(elem_id="log-filters"):
                levels = [(f"{level.capitalize()} and above", level) for level in LEVELS[:-1]]
                level = _filter("Level", [*levels, ("Errors only", "error")], "info")
                agent = _filter("Agent", _agents([]), _ANY)
                run = _filter("Run", _runs([]), _ANY)
            lines = panel("", "log")
            cursor = gr.State(-1)
            timer = gr.Timer(REFRESH_SECONDS, active=False)
        filters = [level, agent, run]

        def follow(picked: gr.SelectData) -> gr.Timer:
            return gr.Timer(active=picked.value == "Logs")

        tabs.select(follow, outputs=timer, show_progress="hidden")
        gr.on(
            [tab.select, timer.tick],
            self._refresh,
            [cursor, *filters],
            [cursor, lines, agent, run],
            show_progress="hidden",
        )
        changes = [choice.change for choice in filters]
        latest: dict[str, Any] = {"show_progress": "hidden", "trigger_mode": "always_last"}
        gr.on(changes, self._filter_again, filters, lines, **latest)

    def _refresh(self, cursor: int, level: Level, agent: str, run: str) -> Any:
        user = current_user()
        latest = self._desk.store.logs.newest_id(user.id, user.admin)
        if latest == cursor:
            return gr.skip()  # redrawing would drop the user's selection of text
        records = self._records()
        agents, runs = _agents(records, agent), _runs(records, run)
        shown = self._show(matching(records, level, agent, run))
        return latest, shown, gr.update(choices=agents), gr.update(choices=runs)

    def _filter_again(self, level: Level, agent: str, run: str) -> str:
        return self._show(matching(self._records(), level, agent, run))

    def _records(self) -> list[StoredRecord]:
        """An administrator also reads the server's own records, but never another user's."""
        user = current_user()
        return self._desk.store.logs.latest(user.id, user.admin, SEARCHED_RECORDS)

    def _show(self, found: list[StoredRecord]) -> str:
        hosts = bool(self._desk.hosting.broker_url)
        return render(
            "log.html", records=found[::-1][:SHOWN_RECORDS], total=len(found), hosts=hosts
        )


def matching(records: list[StoredRecord], level: Level, agent: str, run: str) -> list[StoredRecord]:
    levels = LEVELS[LEVELS.index(level) :]
    return [
        record
        for record in records
        if record.level in levels and agent in (_ANY, record.agent) and run in (_ANY, record.run)
    ]


def _filter(label: str, choices: list[tuple[str, str]], value: str) -> gr.Dropdown:
    return gr.Dropdown(choices, value=value, label=label, filterable=False, interactive=True)


def _agents(records: list[StoredRecord], chosen: str = _ANY) -> list[tuple[str, str]]:
    names = {record.agent for record in records} | {chosen}
    return [("All agents", _ANY), *((name, name) for name in sorted(names) if name)]


def _runs(records: list[StoredRecord], chosen: str = _ANY) -> list[tuple[str, str]]:
    """Newest first. The chosen run stays on offer after its records have grown too old."""
    labels: dict[str, str] = {}
    for record in records:
        labels.setdefault(record.run, f"{record.time.astimezone():%H:%M:%S} · {record.run}")
    labels.setdefault(chosen, chosen)
    return [("All runs", _ANY), *((labels[run], run) for run in reversed(labels) if run)]
