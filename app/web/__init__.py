"""The desk's templates, styles and scripts. Templates escape every value that they are given."""

from pathlib import Path
from typing import Any

import gradio as gr
import jinja2

from core.reports import wording
from utils.errors import SpecdeskError

FOLDER = Path(__file__).parent

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(FOLDER),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals["wording"] = wording
_templates.filters["line"] = wording.one_line


def render(template: str, /, **values: object) -> str:
    return _templates.get_template(template).render(values)


def alert(problem: SpecdeskError) -> str:
    return render("alert.html", tone="bad", heading=problem.cause, text=problem.remedy)


def asset(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


def panel(html: str, name: str, script: str | None = None, **options: Any) -> gr.HTML:
    """A place for a rendered template. Its script runs once, with the place as `element`."""
    return gr.HTML(
        html, elem_id=name, js_on_load=script and asset(script), apply_default_css=False, **options
    )
