"""Summaries and translations of texts of any length, a piece at a time."""

import re

from agents.base import Agent, Run, in_parallel
from agents.quotes import fence
from services.model import Model, ModelError
from utils.errors import SpecdeskError, TooLarge

AT_ONCE = 4
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")


def pieces(text: str, most: int) -> list[str]:
    """Cut at the last gap between paragraphs, lines, sentences or words that each piece has."""
    cut = []
    while len(text) > most:
        gaps = (text.rfind(gap, most // 2, most) for gap in ("\n\n", "\n", ". ", " "))
        end = next((place + 1 for place in gaps if place > 0), most)
        cut.append(text[:end])
        text = text[end:]
    return [piece.strip() for piece in (*cut, text) if piece.strip()]


def figures_missing(text: str, source: str) -> list[str]:
    """The text's figures of several digits that the source lacks, however they are grouped."""
    known = {_digits(figure) for figure in _FIGURE.findall(source)}
    known |= {
        part for figure in _FIGURE.findall(source) for part in map(_digits, figure.split(","))
    }
    found = (figure for figure in _FIGURE.findall(text) if len(figure) > 1)
    return list(dict.fromkeys(figure for figure in found if _digits(figure) not in known))


def _digits(figure: str) -> str:
    return re.sub(r"[.,]", "", re.sub(r"\.0{1,2}$", "", figure))


class _Scribe(Agent):
    most_characters = 0

    def __init__(self, run: Run, text: str) -> None:
        super().__init__(run)
        _ = run.model  # says so if none is set
        if not text.strip():
            raise SpecdeskError("There is no text.")
        if len(text) > self.most_characters:
            raise TooLarge(
                f"The text has {len(text):,} characters; the limit is {self.most_characters:,}.",
                "Choose some pages.",
            )
        self.text = text

    def write(self, order: str, piece: str) -> str:
        # A model for each piece, since a run's time limit is made for a few requests.
        material = f"{fence([('Text', piece)])}\n{order}"
        written, whole = Model(self.run.settings).write(self.instructions, material, self.log)
        if not whole:
            raise ModelError("The model's reply was cut off.", "Raise SPECDESK_MAX_OUTPUT_TOKENS.")
        return written


class Summariser(_Scribe):
    name = "Summariser"
    most_characters = 1_000_000
    piece_characters = 20_000

    def summarise(self, words: int, focus: str = "") -> str:
        order = f"Summarise it in at most {words} words." + (focus and f" Dwell on: {focus}")
        parts = pieces(self.text, self.piece_characters)
        while len(parts) > 1:
            notes = in_parallel(lambda part: self.write(order, part), parts, AT_ONCE)
            if len(fewer := pieces("\n\n".join(notes), self.piece_characters)) >= len(parts):
                raise ModelError("The model's summaries are no shorter than the text.")
            parts = fewer
        summary = self.write(order, parts[0])
        if strange := figures_missing(summary, self.text):
            self.run.notice(f"These figures are not in the text: {', '.join(strange[:12])}.")
        return summary


class Translator(_Scribe):
    name = "Translator"
    most_characters = 200_000
    piece_characters = 5000

    def translate(self, language: str) -> str:
        parts, order = pieces(self.text, self.piece_characters), f"Translate it into {language}."
        translation = "\n\n".join(in_parallel(lambda part: self.write(order, part), parts, AT_ONCE))
        if lost := figures_missing(self.text, translation):
            self.run.notice(f"These figures are not in the translation: {', '.join(lost[:12])}.")
        return translation
