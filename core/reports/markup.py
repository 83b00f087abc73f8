"""What the marked-up PDF says: its marks, its stamp and its comment pages. The press draws it."""

from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

from core.reports import wording
from core.reports.comments import Comment, comments_of, unremarked_decisions
from core.reports.firm import Firm
from core.reports.wording import ACTIONS, one_line, shorten
from core.review.model import Review

_RED, _PURPLE, _BLUE = "#c4161c", "#6a2fb5", "#17589f"
_COLOURS = {"deviation": _RED, "conflict": _PURPLE, "changed": _PURPLE}
_STYLE = f"""
body {{ margin: 0; font-family: sans-serif; font-size: 9.5px; line-height: 1.3; }}
p, ul {{ margin: 0; }}
h1 {{ font-size: 17px; color: #1f3a5f; margin: 0 0 6px; }}
h2 {{ font-size: 11.5px; color: #1f3a5f; margin: 0 0 2px; }}
h3 {{ font-size: 10px; margin: 0 0 1px; padding-top: 5px; border-top: 0.5px solid #cdd3db; }}
.own {{ margin-left: 16px; }}
ul {{ padding-left: 28px; }}
.reference {{ margin-left: 16px; font-size: 8px; color: #525b68; }}
.stamp {{ border: 1.5px solid {_RED}; padding: 5px 7px; color: {_RED}; font-size: 8.5px; }}
.stamp {{ background-color: white; }}
.strip {{ padding: 0 4px; border-width: 1px; font-size: 7.5px; text-align: center; }}
.footer {{ font-size: 7.5px; color: #5f6b7a; }}
.stamp .top {{ font-size: 10px; font-weight: bold; text-align: center; }}
.stamp .chosen {{ font-weight: bold; }}
.stamp .small {{ font-size: 6.3px; line-height: 1.2; margin: 3px 0; }}
.stamp .sign {{ margin-top: 4px; }}
"""
UNSIGNED = "Suggested by Specdesk. Not valid until signed."


def markup_plan(review: Review, firm: Firm, drawn: Sequence[str]) -> dict[str, Any]:
    """`drawn` names the submittal's files that have pages."""
    comments = comments_of(review)
    latest = review.signed or next(reversed(review.decisions), None)
    return {
        "author": one_line(latest.by if latest else firm.reviewer or firm.name or "Specdesk"),
        "marks": [mark for comment in comments for mark in _marks(comment)],
        "style": _STYLE,
        "stamps": [
            (_stamp(review, firm, short=False), 230),
            (_stamp(review, firm, short=True), 190),
            (_strip(review, firm), 440),
        ],
        "stamp_text": "\n".join(
            filter(None, (firm.name, _action(review, firm), _signature(review), firm.wording))
        ),
        "heading": "".join(_heading(review, drawn)),
        "comments": list(_comments(review, comments)),
        "footer": _text(shorten(wording.submittal_name(review) or wording.title(review), 90)),
    }


def _text(text: str) -> str:
    return escape(one_line(text))


def _marks(comment: Comment) -> Iterator[dict[str, Any]]:
    colour = _COLOURS.get(comment.kind, _BLUE)
    for place in (place for place in comment.places if place.page):
        yield {
            "file": place.file,
            "page": place.page,
            "box": place.box,
            "number": comment.number,
            "colour": tuple(part / 255 for part in bytes.fromhex(colour[1:])),
            "subject": f"{comment.number}. {shorten(comment.heading, 80)}",
            "text": "\n".join(
                [f"{comment.number}. {comment.heading}", comment.text, *comment.references]
            ),
        }


def _action(review: Review, firm: Firm) -> str:
    return firm.action(review.action) if review.action else ""


def _signature(review: Review) -> str:
    signed = review.signed
    return f"By: {one_line(signed.by)}   Date: {signed.at[:10]}" if signed else UNSIGNED


def _stamp(review: Review, firm: Firm, short: bool) -> str:
    """The short one is for a first page with no room, and leaves the wording to the other."""
    top = [firm.name, firm.heading.upper()]
    lines = [
        f'<p class="top">{_text(text)}</p>'
        for text in ([" · ".join(filter(None, top))] if short else top)
        if text
    ]
    for action in ACTIONS:
        if action == review.action:
            lines.append(f'<p class="chosen">☒ {_text(firm.action(action).upper())}</p>')
        elif not short:
            lines.append(f"<p>☐ {_text(firm.action(action))}</p>")
    small = (
        "Subject to the full stamp and the comments at the end of this file."
        if short
        else firm.wording
    )
    lines.append(f'<p class="small">{_text(small)}</p>')
    lines.append(f'<p class="chosen">{escape(_signature(review)).replace("  ", "&nbsp;" * 3)}</p>')
    if not review.signed and not short:
        lines.append(f'<p class="sign">By: {"_" * 22} Date: {"_" * 12}</p>')
    return f'<div class="stamp">{"".join(lines)}</div>'


def _strip(review: Review, firm: Firm) -> str:
    """For the margin of a page that is full."""
    said = f"<b>{_text(_action(review, firm).upper())}</b> · {_text(_signature(review))}"
    return f'<div class="stamp strip">{said} · Full stamp on the comment page.</div>'


def _heading(review: Review, drawn: Sequence[str]) -> Iterator[str]:
    yield "<h1>Review comments</h1>"
    tags = wording.submitted_tags(review)
    details = [
        *wording.particulars(review),
        ("Equipment", f"{wording.equipment_name(review)} {tags}"),
    ]
    for given in review.inputs:
        if given.role:
            missing = given.role == "submittal" and given.file not in drawn
            details.append(
                (wording.ROLES[given.role], given.file + " (it has no pages to mark)" * missing)
            )
    for label, text in details[:18]:
        yield f"<p><b>{label}:</b> {_text(shorten(text, 160))}</p>"


def _comments(review: Review, comments: Sequence[Comment]) -> Iterator[str]:
    """Blocks, each of which is kept on one page if it can be."""
    for remark in (review.signed.comment if review.signed else "", wording.governing(review)):
        if remark:
            yield f"<p>{_text(remark)}</p>"
    if not comments:
        yield "<h2>No comments</h2>"
    for comment in comments:
        colour = _COLOURS.get(comment.kind, _BLUE)
        number = f'<span style="color: {colour}">{comment.number}.</span>'
        said = f'<h3>{number} {_text(comment.heading)}</h3><p class="own">{_text(comment.text)}</p>'
        cited = (f'<p class="reference">{_text(line)}</p>' for line in comment.references)
        yield said + _bullets(comment.items) + "".join(cited)
    if decided := unremarked_decisions(review):
        yield f"<h2>Settled by the reviewer</h2>{_bullets(decided)}"


def _bullets(items: Sequence[str]) -> str:
    return f"<ul>{''.join(f'<li>{_text(item)}</li>' for item in items)}</ul>" if items else ""
