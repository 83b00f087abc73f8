"""The lines of one column become paragraphs."""

import re
from itertools import pairwise

from core.documents.layout.lines import line_of, middle
from core.documents.layout.markers import BULLETS, is_marker, may_be_marker
from core.documents.layout.rules import Strokes
from core.documents.model import Box, Line, Paragraph

_LABEL = re.compile(r"[A-Z][^:.,;]{0,38}:(?: |$)")
_HEADING = re.compile(
    r"(?:PART \d|SECTION \d\d|END OF SECTION|NOTES?\s*\d*:|\d\d ?\d\d ?\d\d\b.? -)"
)
_UNFINISHED = re.compile(
    r"(?:[,&(/-]|\b(?:a|an|and|as|at|be|by|for|from|in|is|of|on|or|per|section|than|the|to|with))$",
    re.IGNORECASE,
)
_DIVIDER = re.compile(r"[-*=#~]{8,}")
_ALTERNATIVE = re.compile(r"[;,] (?:and|or)$", re.IGNORECASE)


def paragraphs_in(lines: list[Line], rules: Strokes) -> list[Paragraph]:
    """`lines` run down one column, one to a baseline."""
    if not lines:
        return []
    leading = _leading(lines)
    runs = [[lines[0]]]
    for index in range(1, len(lines)):
        nearby = lines[max(0, index - 8) : index + 8]
        margin = max(line.box[2] for line in nearby if line.size < 1.3 * lines[index].size)
        parted = _is_ruled_off(lines[index - 1], lines[index], rules)
        if not parted and _continues(runs[-1], lines[index], margin, leading):
            runs[-1].append(lines[index])
        else:
            runs.append([lines[index]])
    return [_paragraph(run) for run in runs]


def _is_ruled_off(above: Line, below: Line, rules: Strokes) -> bool:
    """By a row of asterisks, or by a rule that is more than an underline."""
    return bool(_DIVIDER.fullmatch(above.text) or _DIVIDER.fullmatch(below.text)) or any(
        rule.start < above.box.x0 - 0.5 and rule.end > max(above.box.x1, below.box.x1) + 0.5
        for rule in rules.between(middle(above), middle(below))
    )


def _paragraph(lines: list[Line]) -> Paragraph:
    text = lines[0].text
    for line in lines[1:]:
        if text.endswith("\xad"):
            text = text[:-1] + line.text
        elif text.endswith("-") and text[-2:-1].isalnum():
            text += line.text
        else:
            text += " " + line.text
    whole = line_of([word for line in lines for word in line.words]) if lines[1:] else lines[0]
    return Paragraph(text, Box.around(line.box for line in lines), lines, whole.bold, whole.size)


def _leading(lines: list[Line]) -> float:
    """The distance in ems between lines that plainly wrap, which double spacing makes wide."""
    steps = sorted(
        (middle(below) - middle(above)) / below.size
        for above, below in pairwise(lines)
        if len(above.words) >= 5
        and not is_marker(below.words[0].text)
        and not _is_tabbed_number(below)
        and (below.text[0].islower() or _UNFINISHED.search(above.text[-9:]))
    )
    return min(max(steps[len(steps) // 2], 1.1), 2.6) if steps else 1.3


def _continues(run: list[Line], line: Line, margin: float, leading: float) -> bool:
    last = run[-1]
    size = max(last.size, line.size)
    step = (middle(line) - middle(last)) / size
    scanned = line.words[0].confidence < 1
    if step > leading + 0.35 or abs(last.size - line.size) > (0.35 if scanned else 0.1) * size:
        return False
    if line.box.x0 > last.box.x1 or line.box.x1 < last.box.x0:
        return False
    first = line.words[0]
    full = last.box.x1 + first.box.width + 1.2 * size > margin
    unfinished = bool(_UNFINISHED.search(last.text[-9:])) and not _ALTERNATIVE.search(last.text)
    hanging = _hanging_edge(run[0])
    in_line = abs(line.box.x0 - (last.box.x0 if run[1:] else hanging or last.box.x0)) < 0.4 * size
    if _starts_item(
        line, last, (full or unfinished) and in_line, hanging is not None or unfinished
    ):
        return False
    lower = line.text[0].islower()
    if last.bold != line.bold and last.words[-1].bold != first.bold:
        return (not last.bold and full and unfinished) or (lower and full)
    if _HEADING.match(line.text) and not (unfinished and full):
        return False
    if run[1:] and not in_line and abs(last.box.center[0] - line.box.center[0]) > size:
        return lower and full
    if line.box.x0 < run[0].box.x0 - (0.6 if hanging else 5) * size and not (full and step < 1.5):
        return False
    if hanging and in_line and last.text[-1] not in ".:" and (full or run[1:] or lower):
        return True
    if _LABEL.match(line.text) and not (full and unfinished):
        return bool(hanging) and in_line and full
    if lower or unfinished:
        return full or last.text[-1] not in ".:"
    if not run[1:] and not hanging and _LABEL.match(last.text) and len(last.words) < 9:
        return False
    return full and (len(last.words) >= 6 or bool(hanging) or len(run) > 1)


def _hanging_edge(line: Line) -> float | None:
    """Where the text of a list item begins."""
    words = line.words
    if len(words) > 1 and (is_marker(words[0].text) or _is_tabbed_number(line)):
        return words[1].box.x0
    return None


def _is_tabbed_number(line: Line) -> bool:
    if len(line.words) < 2:
        return False
    first, second = line.words[:2]
    return may_be_marker(first.text) and second.box.x0 - first.box.x1 > 0.7 * line.size


def _starts_item(line: Line, last: Line, wraps: bool, expected: bool) -> bool:
    """`wraps`: it stands where a wrapped line would. `expected`: and that is telling."""
    first = line.words[0].text
    if first[0] in BULLETS:
        return True
    if len(line.words) < 2 or not may_be_marker(first):
        return False
    if _is_tabbed_number(line):
        return True
    ended = last.text[-1] in ".:;" or bool(_ALTERNATIVE.search(last.text))
    capital = line.words[1].text.lstrip("[(")[:1].isupper()
    if is_marker(first):
        if not wraps or ended:
            return True
        return (not expected and capital and len(last.words) < 6) or _next_in_list(last, line)
    if not first[0].isdigit() or not first.isascii():
        return not wraps or ended or last.words[0].text == first
    return capital and (not wraps or (ended and "." in first) or _next_in_list(last, line))


def _next_in_list(last: Line, line: Line) -> bool:
    """Under the marker of the item before; a number that merely began a line is none."""
    marker = last.words[0].text
    numbered = is_marker(marker) or (may_be_marker(marker) and not is_marker(line.words[0].text))
    return numbered and abs(last.box.x0 - line.box.x0) < 0.6 * line.size
