"""The desk's one page: a header and the tabs."""

import gradio as gr

from app.access.current import user_at_the_page
from app.desk import Desk
from app.tabs.assistant import AssistantTab
from app.tabs.compare import CompareTab
from app.tabs.history import HistoryTab
from app.tabs.logs import LogsTab
from app.tabs.opener import Opener
from app.tabs.research import ResearchTab
from app.tabs.search import SearchTab
from app.tabs.settings import SettingsTab
from app.tabs.write import WriteTab
from app.web import panel, render

MOST_HANDLERS = 200

# Plain names are fonts that the computer has. Gradio's own themes fetch theirs from the internet.
THEME = gr.themes.Base(
    primary_hue="blue",
    neutral_hue="slate",
    radius_size="md",
    font=["Segoe UI", "Inter", "system-ui", "sans-serif"],
    font_mono=["Cascadia Mono", "Consolas", "ui-monospace", "monospace"],
).set(
    body_background_fill="#f3f5f8",
    body_background_fill_dark="#0e141d",
    body_text_color_subdued="#5b6779",
    body_text_color_subdued_dark="#98a5b8",
    block_background_fill_dark="#171f2b",
    border_color_primary="#dbe0e8",
    border_color_primary_dark="#2b3647",
    input_background_fill="white",
    input_background_fill_dark="#0e141d",
    input_border_width="1px",
    button_border_width="1px",
    button_primary_background_fill="#1f5bc4",
    button_primary_background_fill_dark="#2f6ddb",
    button_primary_background_fill_hover="#194ba3",
    button_secondary_background_fill="white",
    button_secondary_background_fill_dark="#1f2939",
    button_secondary_background_fill_hover="#eef2f7",
    button_secondary_background_fill_hover_dark="#2b3647",
    button_secondary_border_color="*border_color_primary",
    button_secondary_border_color_dark="*border_color_primary",
    button_large_text_size="*text_md",
)


def build_page(desk: Desk) -> gr.Blocks:
    def header() -> str:
        user = user_at_the_page() if desk.login else None
        return render("header.html", settings=desk.settings, shared=desk.login, user=user)

    with gr.Blocks(title="Specdesk", analytics_enabled=False, fill_width=True) as page:
        top = panel(header(), "header", script="header.js")
        opener = Opener(desk, page)
        # Gradio counts every child as a tab, so a State or a Timer must be made inside one.
        with gr.Tabs(elem_id="tabs") as tabs:
            compare = CompareTab(desk, tabs, opener)
            SearchTab(desk, tabs, compare)
            WriteTab(desk, opener)
            ResearchTab(desk, opener)
            AssistantTab(desk)
            HistoryTab(desk, tabs, opener)
            LogsTab(desk, tabs)
            settings = SettingsTab(desk, page)
        opener.connect(tabs)
        # Another window may have changed the model, so each run says afresh where documents go.
        gr.on(
            [page.load, settings.status.change, compare.progress.change],
            header,
            outputs=top,
            show_progress="hidden",
        )
    for event in page.fns.values():
        event.api_visibility = "private"  # the page's wiring is no part of the public surface
    # By default a handler runs for one user at a time. Each window that follows a job has a thread.
    page.max_threads = MOST_HANDLERS
    return page.queue(default_concurrency_limit=None)
