"""A review in a screenful: the files, the deviations, the counts and the suggested action."""

from app.cli.terminal import Piece, say
from core.reports import wording
from core.reports.table import Cited, Group, failures, group_by_tag, merged
from core.review.model import Review

MOST_FAILURES = 20
MOST_TAGS = 30
LONGEST_VALUE = 110

_STYLES = {
    "deviates": "bold red",
    "conflict": "bold magenta",
    "not_shown": "yellow",
    "review": "cyan",
    "complies": "green",
    "not_applicable": "dim",
    "approved": "bold green",
    "approved_as_noted": "bold yellow",
}


def print_summary(review: Review) -> None:
    say((wording.title(review), "bold"))
    for given in review.inputs:
        say(f"  {wording.ROLES[given.role]:<14}", given.file)
    groups = group_by_tag(review)
    _print_failures(groups)
    _print_counts(groups)
    _print_changes(review)
    _print_warnings(review)
    if review.notices:
        _heading("Notices")
        for notice in review.notices:
            say("  - ", notice)
    say()
    verdict = wording.verdict(review).words, _STYLES.get(review.action or "", "bold red")
    say(f"{wording.action_label(review)}: " if review.action else "", verdict)
    if review.message:
        say(wording.action_reason(review))


def _heading(words: str) -> None:
    say()
    say((words, "bold"))


def _print_failures(groups: list[Group]) -> None:
    found = failures(groups)
    if found:
        _heading("Deviations and conflicts")
    for tags, row in found[:MOST_FAILURES]:
        status = wording.STATUSES[row.status].words, _STYLES[row.status]
        say("  ", status, " ", (_short(row.item), "bold"), f" ({_short(', '.join(tags))})")
        _print_side(wording.ROLES["schedule"], row.schedule)
        _print_side(wording.ROLES["spec"], row.spec)
        _print_side(wording.ROLES["submittal"], row.submitted)
        say("    ", row.remarks)
    if len(found) > MOST_FAILURES:
        say(f"  and {len(found) - MOST_FAILURES} more, in the workbook.")


def _print_side(role: str, cited: Cited) -> None:
    if cited.value:
        say(f"    {role:<14}", _short(cited.value), (f"  [{cited.place}]", "dim"))


def _print_counts(groups: list[Group]) -> None:
    if groups:
        _heading("Findings")
    for group in groups[:MOST_TAGS]:
        counts = group.counts
        pieces: list[Piece] = []
        for status, badge in wording.STATUSES.items():
            if counts[status]:
                pieces += [", ", (f"{badge.words} {counts[status]}", _STYLES[status])]
        say("  ", group.heading)
        say("    ", *pieces[1:] or ["No findings"])
    if len(groups) > MOST_TAGS:
        say(f"  and {len(groups) - MOST_TAGS} more tags, in the workbook.")


def _print_changes(review: Review) -> None:
    if review.resubmittal:
        _heading("Since the previous review")
        say("  ", wording.describe_changes(review))
        unasked = [f for f in review.every_finding() if f.change == "changed_without_notice"]
        for tags, finding, row in merged(review, unasked)[:MOST_FAILURES]:
            now = f" It is now {_short(row.submitted.value) or 'not stated'}."
            say(
                "  ",
                (_short(row.item), "bold"),
                f" ({_short(tags)}) ",
                wording.was_before(finding),
                now,
            )


def _print_warnings(review: Review) -> None:
    doubtful = [finding for finding in review.cross_checks if finding.status == "review"]
    if doubtful:
        _heading("Figures that do not agree")
    for tags, finding, row in merged(review, doubtful)[:MOST_FAILURES]:
        source = wording.ROLES["schedule" if finding.schedule else "submittal"]
        say("  ", (row.item, "bold"), f" ({_short(tags)}) {source}: {row.remarks}")


def _short(text: str) -> str:
    return wording.shorten(text, LONGEST_VALUE)
