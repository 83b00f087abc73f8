"""The Logs tab: the live feed, newest first."""

from typing import Any

import gradio as gr

from app.web import panel, render
from utils.logs import LEVELS, Level, Record, feed

SHOWN_RECORDS = 300
REFRESH_SECONDS = 1
_ANY = ""


class LogsTab:
    def __init__(self, tabs: gr.Tabs) -> None:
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
            _refresh,
            [cursor, *filters],
            [cursor, lines, agent, run],
            show_progress="hidden",
        )
        changes = [choice.change for choice in filters]
        gr.on(changes, _show, filters, lines, show_progress="hidden", trigger_mode="always_last")


def matching(records: list[Record], level: Level, agent: str, run: str) -> list[Record]:
    levels = LEVELS[LEVELS.index(level) :]
    return [
        record
        for record in records
        if record.level in levels and agent in (_ANY, record.agent) and run in (_ANY, record.run)
    ]


def _filter(label: str, choices: list[tuple[str, str]], value: str) -> gr.Dropdown:
    return gr.Dropdown(choices, value=value, label=label, filterable=False, interactive=True)


def _refresh(cursor: int, level: Level, agent: str, run: str) -> Any:
    records, latest = feed.since()
    if latest == cursor:
        return gr.skip()  # redrawing would drop the user's selection of text
    agents, runs = _agents(records, agent), _runs(records, run)
    return latest, _show(level, agent, run), gr.update(choices=agents), gr.update(choices=runs)


def _show(level: Level, agent: str, run: str) -> str:
    found = matching(feed.since()[0], level, agent, run)
    return render("log.html", records=found[::-1][:SHOWN_RECORDS], total=len(found))


def _agents(records: list[Record], chosen: str = _ANY) -> list[tuple[str, str]]:
    names = {record.agent for record in records} | {chosen}
    return [("All agents", _ANY), *((name, name) for name in sorted(names) if name)]


def _runs(records: list[Record], chosen: str = _ANY) -> list[tuple[str, str]]:
    """Newest first. The chosen run stays on offer after its records have left the feed."""
    labels: dict[str, str] = {}
    for record in records:
        labels.setdefault(record.run, f"{record.time[11:19]} · {record.run}")
    labels.setdefault(chosen, chosen)
    return [("All runs", _ANY), *((labels[run], run) for run in reversed(labels) if run)]
