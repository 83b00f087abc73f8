"""The comment letter, with a draft RFI for each conflict between schedule and specification."""

from collections.abc import Iterator, Sequence
from datetime import date

from core.reports import wording
from core.reports.comments import Comment, comments_of, tags_of, unremarked_decisions, where
from core.reports.firm import Firm
from core.reports.markup import UNSIGNED
from core.reports.table import is_only_near
from core.reports.wording import ROLES, STATUSES, one_line, shorten
from core.review.model import Action, Evidence, Finding, Review
from core.word import blocks as b

_NEXT_STEP: dict[Action, str] = {
    "approved": "The work may proceed. No resubmittal is required.",
    "approved_as_noted": "The work may proceed, provided that it complies with the comments below.",
    "revise_and_resubmit": "Do not release this equipment. Revise the submittal, answer each "
    "comment by its number, identify every other change, and resubmit.",
    "rejected": "Do not release this equipment. Submit a product that complies with the contract "
    "documents.",
}
_CALLOUTS: dict[Action, b.CalloutKind] = {
    "approved": "tip",
    "approved_as_noted": "warning",
    "revise_and_resubmit": "caution",
    "rejected": "caution",
}
_BLANK = "_" * 28


def letter_bytes(review: Review, firm: Firm, template: bytes | None = None) -> bytes:
    from core.word.render import render

    comments = comments_of(review)
    day = review.signed.at[:10] if review.signed else date.today().isoformat()
    sender = ", ".join(filter(None, (firm.name, firm.address)))
    details = [("To", review.transmittal.contractor), ("From", sender), ("Date", day)]
    details += [own for own in wording.particulars(review) if own[0] != "Contractor"]
    manuscript = b.Manuscript(
        [
            *_opening(review, firm),
            *_comments(review, comments),
            *_closing(review, firm),
            *_rfis(review, comments),
        ],
        title=firm.heading,
        subtitle=shorten(
            f"{wording.equipment_name(review)} {wording.submitted_tags(review)}".strip(), 120
        ),
        details=[(label, one_line(text)) for label, text in details if text],
        footer=shorten(wording.submittal_name(review) or wording.equipment_name(review), 80),
        contents=False,
    )
    return render(manuscript, template=template).content


def _files(review: Review, *roles: str) -> str:
    return one_line(", ".join(given.file for given in review.inputs if given.role in roles))


def _opening(review: Review, firm: Firm) -> Iterator[b.Block]:
    assert review.action
    said = [_NEXT_STEP[review.action], review.signed.comment if review.signed else UNSIGNED]
    paragraphs = [b.Paragraph(one_line(text)) for text in said if text]
    yield b.Callout(paragraphs, _CALLOUTS[review.action], firm.action(review.action))
    against = _files(review, "schedule", "spec", "addendum")
    intro = f"We have reviewed {_files(review, 'submittal')} against {against}."
    numbered = "The comments have the same numbers as in the marked-up submittal."
    yield b.Paragraph(" ".join(filter(None, (intro, numbered, wording.governing(review)))))
    models: dict[str, list[str]] = {}
    for unit in review.units:
        if unit.model or unit.chosen_by in ("none", "not_submitted"):
            models.setdefault(wording.describe_unit(unit), []).append(unit.tag or wording.ALL_UNITS)
    if models:
        rows = [[one_line(", ".join(tags)), model] for model, tags in models.items()]
        yield b.Table(["Tag", "Model reviewed"], rows, align=("left", "left"))


def _comments(review: Review, comments: Sequence[Comment]) -> Iterator[b.Block]:
    yield b.Heading("Comments")
    if not comments:
        yield b.Paragraph("None.")
    for comment in comments:
        # Typed, not automatic: deleting one in Word must not part the rest from the PDF's numbers.
        yield b.Heading(f"{comment.number}. {shorten(comment.heading, 200)}", level=2)
        references = [b.Span(f"\n{line}", italic=True) for line in comment.references]
        yield b.Paragraph([comment.text, *(() if comment.items else references)], unbroken=True)
        if comment.items:
            yield b.Listing(comment.items)
    resolved = [
        f for f in review.findings if f.change == "resolved" and f.previous and f.previous.number
    ]
    if resolved:
        yield b.Heading("Resolved since the previous review")
        yield b.Listing(list(_resolved(resolved)))
    if decided := unremarked_decisions(review):
        yield b.Heading("Settled by the reviewer")
        yield b.Listing(decided)


def _resolved(findings: Sequence[Finding]) -> Iterator[str]:
    alike: dict[tuple[int, str], list[Finding]] = {}
    for finding in findings:
        number = finding.previous and finding.previous.number
        alike.setdefault((number or 0, finding.attribute), []).append(finding)
    for (number, item), own in sorted(alike.items()):
        yield one_line(f"Previous comment {number}: {item} ({tags_of(own)})")


def _closing(review: Review, firm: Firm) -> Iterator[b.Block]:
    yield b.Rule()
    signed = review.signed
    name = (
        f"{one_line(signed.by)}, {signed.at[:10]}" if signed else f"{_BLANK}   Date: {_BLANK[:14]}"
    )
    # One paragraph, so that nobody signs on a page that lacks the wording.
    opening = b.Span(firm.wording, italic=True), b.Span("\n\nReviewed by: ", bold=True)
    yield b.Paragraph([*opening, name, f"\n{firm.name}" * bool(firm.name)], unbroken=True)


def _rfis(review: Review, comments: Sequence[Comment]) -> Iterator[b.Block]:
    by_number: dict[int, list[Comment]] = {}
    for comment in (comment for comment in comments if comment.rfi):
        by_number.setdefault(comment.rfi or 0, []).append(comment)
    for number, own in by_number.items():
        findings = [finding for comment in own for finding in comment.findings]
        first, tags = findings[0], tags_of(findings)
        assert first.schedule and first.spec
        yield b.PageBreak()
        yield b.Heading(f"Draft RFI {number}: {own[0].title}")
        facts = [*wording.particulars(review)[:3], ("Equipment", tags)]
        facts.append(("Review comment", ", ".join(str(comment.number) for comment in own)))
        yield b.Table([], [[[b.Span(k, bold=True)], v] for k, v in facts], align=("left", "left"))
        yield b.Heading("Conflict", level=2)
        yield b.Paragraph("No product can meet both the schedule and the specification.")
        sides = [(ROLES["schedule"], first.schedule), (ROLES["spec"], first.spec)]
        if first.submitted and not is_only_near(first) and _answers(first):
            sides.append(("Submitted", first.submitted))
        yield b.Table(
            ["Document", "States", "Reference"],
            [_stated(*side) for side in sides],
            align=("left",) * 3,
        )
        yield b.Heading("Question", level=2)
        options = (
            f"{one_line(first.schedule.value)}, as scheduled, or {one_line(first.spec.value)}, "
            f"as specified"
        )
        yield b.Paragraph(
            f"Which governs for {tags}: {options.rstrip('.')}? Please confirm which document "
            f"will be revised."
        )
        if first.if_governs:
            yield b.Heading("Effect on this submittal", level=2)
            yield b.Listing(
                [
                    one_line(
                        f"If the {ROLES[side].lower()} governs: "
                        f"{STATUSES[ruling.status].words.lower()}. {ruling.reason}"
                    )
                    for side, ruling in first.if_governs.items()
                ]
            )
        yield b.Heading("Response", level=2)
        yield b.Paragraph(f"\n\n\nAnswered by: {_BLANK}   Date: {_BLANK[:14]}")


def _answers(finding: Finding) -> bool:
    return any(ruling.status != "not_shown" for ruling in finding.if_governs.values())


def _stated(role: str, evidence: Evidence) -> list[str]:
    is_sentence = len(evidence.quote.split()) > 3
    said = f"“{evidence.quote}”" if is_sentence else evidence.value
    return [role, shorten(one_line(said), 600), where(evidence, named=True)]
