"""Parts a label from its value where only the weight of the type tells them apart."""

from bisect import bisect_left, bisect_right

from core.documents.layout.lines import line_of
from core.documents.layout.markers import is_marker
from core.documents.model import Line

_LONGEST_LABEL = 6
_LONGEST_VALUE = 8
# A bold word in prose falls anywhere; a form's values start at one edge.
_FEWEST_IN_LINE = 3


def split_at_seams(lines: list[Line]) -> list[Line]:
    seams = {id(line): place for line in lines if (place := seam_of(line))}
    edges = sorted(line.words[seams[id(line)]].box.x0 for line in lines if id(line) in seams)
    split: list[Line] = []
    for line in lines:
        place = seams.get(id(line), 0)
        x, near = line.words[place].box.x0, 0.1 * line.size
        in_line = bisect_right(edges, x + near) - bisect_left(edges, x - near)
        if place and in_line >= _FEWEST_IN_LINE:
            split += (line_of(line.words[:place]), line_of(line.words[place:]))
        else:
            split.append(line)
    return split


def seam_of(line: Line) -> int:
    """The place of the one word at which the weight changes; 0 if there is none such."""
    words = line.words
    if words[0].bold == words[-1].bold or not words[0].text[0].isalpha():
        return 0
    place = next(index for index, word in enumerate(words) if word.bold != words[0].bold)
    short = place <= _LONGEST_LABEL and len(words) - place <= _LONGEST_VALUE
    even = all(word.bold == words[-1].bold for word in words[place:])
    announced = words[place - 1].text[-1] in ":.-–" or is_marker(words[0].text)
    return place if short and even and not announced else 0
