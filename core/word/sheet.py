"""The size of a section's pages."""

from dataclasses import dataclass

from core.word.ooxml import TWIPS_AN_INCH, Element, number, select, value, w

PAPERS = {"letter": (12240, 15840), "a4": (11906, 16838)}


@dataclass(frozen=True, slots=True)
class Sheet:
    """The room inside the margins, in twips."""

    width: int
    height: int

    @classmethod
    def at(cls, block: Element) -> "Sheet":
        """Of the section that holds this child of the body."""
        path = "(self::w:sectPr | w:pPr/w:sectPr | following-sibling::w:sectPr"
        found = select(block, f"{path} | following-sibling::w:p/w:pPr/w:sectPr)[1]")
        section = found[0] if found else None

        def room(side: str, usual: int, *margins: str) -> int:
            taken = (abs(number(value(section, "pgMar", one), TWIPS_AN_INCH)) for one in margins)
            return max(TWIPS_AN_INCH, number(value(section, "pgSz", side), usual) - sum(taken))

        width, height = PAPERS["letter"]
        columns = max(1, number(value(section, "cols", "num"), 1))
        between = number(value(section, "cols", "space"), 720) * (columns - 1)
        across = (room("w", width, "left", "right") - between) // columns
        return cls(max(across, 720), room("h", height, "top", "bottom"))


def new_section(paper: str, landscape: bool) -> Element:
    width, height = sorted(PAPERS[paper], reverse=landscape)
    margins = dict.fromkeys(("top", "right", "bottom", "left"), TWIPS_AN_INCH)
    return w(
        "sectPr",
        w("pgSz", w=width, h=height, orient="landscape" if landscape else None),
        w("pgMar", **margins, header=720, footer=720, gutter=0),
    )
