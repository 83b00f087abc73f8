"""A review as Markdown, with the workbook's six columns."""

import re
from collections.abc import Iterable, Iterator, Mapping

from core.reports import wording
from core.reports.table import COLUMNS, Cited, Group, Row, failures, group_by_tag, merged
from core.reports.wording import ROLES, STATUSES, Badge, one_line
from core.review.model import Review, Status

_MARKUP = re.compile(r"[\\`*_\[\]|~$]")
_BLOCK_START = re.compile(r"^(\d*)([#+=.)-])(?=[\s#+=-]|$)")


def to_markdown(review: Review) -> str:
    return "\n\n".join(_blocks(review)) + "\n"


def _blocks(review: Review) -> Iterator[str]:
    groups = group_by_tag(review)
    yield f"# {_text(wording.title(review))}"
    label = f"{wording.action_label(review)}: " if review.action else ""
    yield f"**{label}{wording.verdict(review).words}**"
    if review.message:
        yield _paragraph(wording.action_reason(review))
    if review.precedence:
        yield _paragraph(wording.governing(review))
    if review.resubmittal:
        yield f"Resubmittal: {wording.describe_changes(review)}"
    if review.inputs:
        files = ([ROLES[i.role], _text(i.file), _text(i.taken_for)] for i in review.inputs)
        yield _table(("Role", "File", "Taken for"), files)
    if failing := failures(groups):
        yield "## Deviations and conflicts"
        yield "\n".join(_bullet(", ".join(tags), row) for tags, row in failing)
    if review.notices:
        yield "## Not read or not checked"
        yield "\n".join(f"- {_paragraph(notice)}" for notice in review.notices)
    for group in groups:
        yield from _group(group)
    for name, aid in wording.AIDS.items():
        if rows := merged(review, getattr(review, name)):
            yield f"## {aid.title}"
            cells = ([_text(tags), *_cells(row, aid.statuses)] for tags, _, row in rows)
            yield _table(("Tag", *COLUMNS), cells)
    if review.action and not review.signed:
        yield wording.DISCLAIMER


def _group(group: Group) -> Iterator[str]:
    yield f"## {_text(group.heading)}"
    yield wording.describe_counts(group.counts) or "No findings."
    if rows := group.applicable():
        yield _table(COLUMNS, map(_cells, rows))
    if skipped := [row for row in group.rows if row.status == "not_applicable"]:
        yield "Not applicable:"
        yield "\n".join(f"- {_paragraph(row.item)}: {_text(row.remarks)}" for row in skipped)


def _cells(row: Row, statuses: Mapping[Status, Badge] = STATUSES) -> list[str]:
    status = statuses[row.status].words
    return [
        _text(row.item),
        *map(_cited, (row.schedule, row.spec, row.submitted)),
        f"**{status}**" if row.status in wording.FAILING else status,
        _text(row.remarks),
    ]


def _bullet(tags: str, row: Row) -> str:
    status = STATUSES[row.status].words
    return f"- **{status}** ({_text(tags)}) {_text(row.item)}: {_text(row.remarks)}"


def _cited(cited: Cited) -> str:
    return _text(f"{cited.value} ({cited.place})") if cited.place else ""


def _table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    names = list(header)
    return "\n".join(f"| {' | '.join(row)} |" for row in (names, ["---"] * len(names), *rows))


def _text(text: str) -> str:
    """Escaped so that it can open no link, image, emphasis, HTML or table cell."""
    text = one_line(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return _MARKUP.sub(r"\\\g<0>", text)


def _paragraph(text: str) -> str:
    """At the start of a line, text could also open a heading or a list."""
    return _BLOCK_START.sub(r"\1\\\2", _text(text))
