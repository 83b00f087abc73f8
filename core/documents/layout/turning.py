"""Turns the plane so that sideways text reads left to right, and back again."""

from core.documents.model import Box, Word


def turn_box(box: tuple[float, float, float, float], angle: int) -> Box:
    """The box as seen by someone for whom text at `angle` is upright. `-angle` undoes it."""
    x0, y0, x1, y1 = box
    match angle % 360:
        case 90:
            return Box(-y1, x0, -y0, x1)
        case 180:
            return Box(-x1, -y1, -x0, -y0)
        case 270:
            return Box(y0, -x1, y1, -x0)
    return Box(x0, y0, x1, y1)


def turn_word(word: Word, angle: int) -> Word:
    box = turn_box(word.box, angle)
    return Word(word.text, box, word.size, word.bold, (word.angle - angle) % 360, word.confidence)


def main_angle(words: list[Word]) -> int:
    """The direction in which most of the letters run."""
    letters = {0: 0}
    for word in words:
        letters[word.angle] = letters.get(word.angle, 0) + len(word.text)
    return max(letters, key=letters.__getitem__)
