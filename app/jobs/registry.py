"""The kinds of job."""

import importlib
from typing import TYPE_CHECKING

from utils.errors import SpecdeskError

if TYPE_CHECKING:
    from app.jobs.kind import Kind

KINDS = {
    "compare": "app.jobs.compare:KIND",
    "document": "app.jobs.document:KIND",
    "research": "app.jobs.research:KIND",
    "project": "app.jobs.project:KIND",
    "summary": "app.jobs.summary:KIND",
}


def find_kind(name: str) -> "Kind":
    if name not in KINDS:
        raise SpecdeskError(
            f"This version of Specdesk has no job of the kind {name[:40]!r}.",
            f"Set `kind` to {' or '.join(KINDS)}.",
        )
    module, _, attribute = KINDS[name].partition(":")
    return getattr(importlib.import_module(module), attribute)
