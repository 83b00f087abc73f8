"""A review's files, by suffix. Each writer is imported only when its file is wanted."""

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from agents.executor import AgentExecutor
    from core.review.model import Review
    from core.workbench.project import Project


def report(
    executor: "AgentExecutor", review: "Review", files: Sequence[Path], suffix: str
) -> bytes:
    if suffix == ".pdf":
        return executor.markup(review, files)
    if suffix == ".docx":
        return executor.letter(review)
    if suffix == ".xlsx":
        from core.reports.workbook import workbook_bytes

        return workbook_bytes(review)
    if suffix == ".md":
        from core.reports.markdown import to_markdown

        return to_markdown(review).encode()
    from core.reports.json_file import to_json

    return to_json(review).encode()


def project_stems(project: "Project") -> list[str]:
    """A name for each submittal's review, unlike the others even where case is ignored."""
    taken, stems = {"register"}, []
    for entry in project.entries:
        base = re.sub(r"\.[A-Za-z]{3,4}$", "", entry.name)[:100]
        names = (f"{base} review" + f" ({number})" * (number > 1) for number in count(1))
        stems.append(next(name for name in names if name.casefold() not in taken))
        taken.add(stems[-1].casefold())
    return stems
