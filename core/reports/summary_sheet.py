"""The workbook's first sheet: what a reader needs before opening the others."""

from collections import Counter

from xlsxwriter import Workbook

from core.reports import wording
from core.reports.sheet import (
    BOLD,
    CELL,
    CENTRED,
    HEADER,
    MUTED,
    NAVY,
    PLAIN,
    Sheet,
    Style,
    coloured,
    style,
)
from core.reports.table import Cited, Group, Row, failures, total_counts
from core.reports.wording import ROLES, STATUSES, one_line, particulars, shorten
from core.review.model import Review, Status

_WIDTHS = (16, 26, 13, 13, 13, 13, 11, 14, 9)
_ALL = len(_WIDTHS)
_TITLE = PLAIN + BOLD + style(font_size=16, font_color=NAVY, valign="vcenter")
_SECTION = PLAIN + BOLD + style(font_size=12, font_color=NAVY, valign="bottom")
_LABEL = CELL + BOLD + style(bg_color="#F3F5F8")
_MIDDLE = style(valign="vcenter")
_MOST_IN_CELL = 300
_MOST_ACROSS = 3000


class _Summary:
    def __init__(self, book: Workbook, review: Review) -> None:
        self.review = review
        self.sheet = Sheet(book, "Summary", _WIDTHS, wording.title(review))
        self.sheet.grid.set_portrait()
        self.sheet.grid.hide_gridlines(2)
        self.row = 0

    def line(self, *spans: tuple[int, str | int, Style], height: float = 0) -> None:
        self.sheet.put_spans(self.row, spans, height)
        self.row += 1

    def section(self, name: str) -> None:
        self.line((_ALL, name, _SECTION), height=32)

    def labelled(self, label: str, text: str) -> None:
        self.line((1, label, _LABEL), (_ALL - 1, shorten(one_line(text), _MOST_ACROSS), CELL))

    def verdict(self) -> None:
        review, badge = self.review, wording.verdict(self.review)
        self.line((_ALL, shorten(wording.title(review), 70), _TITLE), height=32)
        self.line(
            (1, wording.action_label(review), _LABEL + _MIDDLE),
            (_ALL - 1, badge.words, coloured(badge) + _MIDDLE + style(font_size=13)),
            height=26,
        )
        if review.message:
            self.labelled("Why", wording.action_reason(review))
        if review.equipment:
            self.labelled("Equipment", wording.equipment_name(review))
        for label, text in particulars(review):
            self.labelled(label, text)
        if review.precedence:
            self.labelled("Precedence", wording.governing(review))
        if review.resubmittal:
            self.labelled("Resubmittal", wording.describe_changes(review))
        for given in sorted(review.inputs, key=lambda given: list(ROLES).index(given.role)):
            taken_for = f", taken for {given.taken_for}" if given.taken_for else ""
            self.labelled(ROLES[given.role], given.file + taken_for)

    def failures(self, groups: list[Group]) -> None:
        self.section("Deviations and conflicts")
        failing = failures(groups)
        if not failing:
            counts = total_counts(self.review)
            still_open = sum(counts[status] for status in wording.OPEN)
            caution = f" Still open: {still_open:,}. See the Comparison sheet." * bool(still_open)
            self.line((_ALL, f"None found.{caution}", CELL))
            return
        widths = (1, 1, 2, 2, 3)
        names = ("Tag", "Item", "Required", "Shop drawing", "Remarks")
        self.line(*((width, name, HEADER) for width, name in zip(widths, names, strict=True)))
        for tags, row in failing:
            badge = STATUSES[row.status]
            self.line(
                (1, f"{shorten(', '.join(tags), _MOST_IN_CELL)}\n{badge.words}", coloured(badge)),
                (1, shorten(row.item, _MOST_IN_CELL), CELL + BOLD),
                (2, _required(row), CELL),
                (2, _with_place(row.submitted), CELL),
                (3, shorten(row.remarks, 2 * _MOST_IN_CELL), CELL),
            )

    def counts(self, groups: list[Group]) -> None:
        self.section("Findings by tag")
        names = [*(badge.words for badge in STATUSES.values()), "Total"]
        self.line(
            (1, "Tag", HEADER), (1, "Model", HEADER), *((1, n, HEADER + CENTRED) for n in names)
        )
        for group in groups:
            self._count_line(group.tag, group.model, group.counts, CELL)
        if len(groups) > 1:
            self._count_line("Total", "", total_counts(self.review), _LABEL)

    def _count_line(self, tag: str, model: str, counts: Counter[Status], look: Style) -> None:
        numbers = [
            (1, counts[status], (coloured(badge) if counts[status] else look + MUTED) + CENTRED)
            for status, badge in STATUSES.items()
        ]
        self.line(
            (1, tag, look + BOLD), (1, model, look), *numbers, (1, counts.total(), look + CENTRED)
        )

    def aids(self) -> None:
        self.section("Further sheets")
        for name, aid in wording.AIDS.items():
            counts = Counter(finding.status for finding in getattr(self.review, name))
            said = (f"{b.words} {counts[s]:,}" for s, b in aid.statuses.items() if counts[s])
            self.labelled(aid.title, " · ".join(said) or "Nothing to list.")

    def notices(self) -> None:
        self.section("Not read or not checked")
        for notice in self.review.notices or ["Nothing to report."]:
            self.line((_ALL, shorten(one_line(notice), _MOST_ACROSS), CELL))

    def legend(self) -> None:
        self.section("Statuses")
        for status, badge in STATUSES.items():
            where = " Listed on the Findings sheet only." * (status == "not_applicable")
            meaning = wording.MEANINGS[status] + where
            self.line((1, badge.words, coloured(badge)), (_ALL - 1, meaning, CELL))

    def signature(self) -> None:
        label, signed = _LABEL + _MIDDLE, self.review.signed
        name, day = (one_line(signed.by), signed.at[:10]) if signed else ("", "")
        self.line(
            (1, "Reviewed by", label),
            (2, name, CELL + _MIDDLE),
            (1, "Action taken", label),
            (2, wording.verdict(self.review).words if signed else "", CELL + _MIDDLE),
            (1, "Date", label),
            (2, day, CELL + _MIDDLE),
            height=28,
        )
        if not signed:
            self.line((_ALL, wording.DISCLAIMER, PLAIN + MUTED))


def add_summary(book: Workbook, review: Review, groups: list[Group]) -> None:
    summary = _Summary(book, review)
    summary.verdict()
    if review.outcome != "compared":
        if review.notices:
            summary.notices()
        return
    summary.signature()
    summary.failures(groups)
    summary.counts(groups)
    summary.aids()
    summary.notices()
    summary.legend()


def _required(row: Row) -> str:
    sides = (("Schedule", row.schedule), ("Specification", row.spec))
    return "\n".join(f"{name}: {_with_place(cited)}" for name, cited in sides if cited.value)


def _with_place(cited: Cited) -> str:
    return f"{shorten(cited.value, _MOST_IN_CELL)} ({cited.place})" if cited.value else ""
