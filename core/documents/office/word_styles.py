"""Word's styles and automatic numbering: what a paragraph looks like, and its label."""

import re
from dataclasses import dataclass
from xml.etree.ElementTree import Element

Properties = dict[str, str]
_LEVELS = 9
_ROMAN = (
    (1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC"), (50, "L"),
    (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I"),
)  # fmt: skip
_WORDS = ["Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten"]


def value(parent: Element, tag: str, default: str = "") -> str:
    child = parent.find(tag)
    return default if child is None else child.get("val", default)


def whole(text: str | None, default: int = 0) -> int:
    return int(text) if text and re.fullmatch(r"\d{1,9}", text) else default


def is_on(properties: Properties, name: str) -> bool:
    return properties.get(name, "0") not in ("0", "false", "off")


def properties_of(element: Element | None) -> Properties:
    """A pPr or rPr element, flattened. A switch that is merely present is on."""
    found: Properties = {}
    for child in () if element is None else element:
        if child.tag == "numPr":
            found |= properties_of(child)
        elif child.tag == "rFonts":
            found["font"] = child.get("ascii", "")
        else:
            found[child.tag] = child.get("val", "1")
    return found


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {style.get("styleId", ""): style for style in root.findall("style")}
        self._resolved: dict[tuple[str, str], Properties] = {}
        self.default_run = properties_of(root.find("docDefaults/rPrDefault/rPr"))
        self.default_paragraph = next(
            (
                identifier
                for identifier, style in self._styles.items()
                if style.get("type") == "paragraph" and is_on(style.attrib, "default")
            ),
            "",
        )

    def name(self, identifier: str) -> str:
        style = self._styles.get(identifier)
        return identifier if style is None else value(style, "name", identifier)

    def lineage(self, identifier: str) -> list[str]:
        """The style, then those that it is based on."""
        found: list[str] = []
        while identifier in self._styles and identifier not in found:
            found.append(identifier)
            identifier = value(self._styles[identifier], "basedOn")
        return found

    def properties(self, identifier: str, kind: str) -> Properties:
        """The style's `pPr` or `rPr`, with what it inherits."""
        if (identifier, kind) not in self._resolved:
            merged: Properties = {}
            for ancestor in reversed(self.lineage(identifier)):
                merged |= properties_of(self._styles[ancestor].find(kind))
            self._resolved[identifier, kind] = merged
        return self._resolved[identifier, kind]


@dataclass(frozen=True, slots=True)
class _Level:
    start: int = 1
    format: str = "decimal"
    pattern: str = ""
    style: str = ""
    restart_after: int = _LEVELS
    """It restarts after an item of a level above it whose index is below this."""
    legal: bool = False


@dataclass(slots=True)
class _List:
    levels: dict[int, _Level]
    counts: dict[int, int]
    """Shared by all lists of one definition: Word counts on through them."""
    restarts: dict[int, int]
    """Start values that apply once, when this list first uses the level."""


def _levels(parent: Element) -> dict[int, _Level]:
    return {
        whole(level.get("ilvl")): _Level(
            whole(value(level, "start")),
            value(level, ".//numFmt", "decimal"),
            value(level, "lvlText"),
            value(level, "pStyle"),
            whole(value(level, "lvlRestart"), _LEVELS),
            is_on(properties_of(level), "isLgl"),
        )
        for level in parent.iter("lvl")
    }


class Numbering:
    """Counts paragraphs in document order, as Word does when it draws their labels."""

    def __init__(self, root: Element, styles: Styles) -> None:
        self._styles = styles
        self._lists: dict[str, _List] = {}
        definitions = {item.get("abstractNumId"): item for item in root.findall("abstractNum")}
        by_style = {value(item, "styleLink"): key for key, item in definitions.items()}
        counts: dict[str | None, dict[int, int]] = {}
        for instance in root.findall("num"):
            key: str | None = value(instance, "abstractNumId")
            if key in definitions and (link := value(definitions[key], "numStyleLink")):
                key = by_style.get(link)
            if key in definitions:
                restarts = {
                    whole(override.get("ilvl")): whole(start)
                    for override in instance.findall("lvlOverride")
                    if (start := value(override, "startOverride"))
                }
                self._lists[instance.get("numId", "")] = _List(
                    _levels(definitions[key]) | _levels(instance),
                    counts.setdefault(key, {}),
                    restarts,
                )

    def advance(self, style: str, direct: Properties) -> tuple[str, int | None]:
        """Count a paragraph. Its label and level; nothing if it is not numbered."""
        inherited = self._styles.properties(style, "pPr")
        numbered = self._lists.get(direct.get("numId", inherited.get("numId", "")))
        if numbered is None:
            return "", None
        levels, counts = numbered.levels, numbered.counts
        by_style = {level.style: index for index, level in levels.items()}
        linked = (by_style[name] for name in self._styles.lineage(style) if name in by_style)
        depth = whole(direct.get("ilvl"), whole(inherited.get("ilvl"), next(linked, 0)))
        if depth not in levels:
            return "", None
        if depth in numbered.restarts:
            counts[depth] = numbered.restarts.pop(depth)
        else:
            counts[depth] = counts.get(depth, levels[depth].start - 1) + 1
        for index, level in levels.items():
            if index < depth:
                counts.setdefault(index, numbered.restarts.pop(index, level.start))
            elif index > depth and depth < level.restart_after:
                counts.pop(index, None)
        return _label(levels, counts, depth), depth


def _label(levels: dict[int, _Level], counts: dict[int, int], depth: int) -> str:
    own = levels[depth]
    if own.format == "bullet":
        return "•"

    def number(match: re.Match[str]) -> str:
        index = int(match[1]) - 1
        level = levels.get(index, _Level())
        plain = own.legal and level.format != "decimalZero"
        return _spell(counts.get(index, level.start), "decimal" if plain else level.format)

    return re.sub(r"%([1-9])", number, own.pattern).strip()


def _spell(count: int, style: str) -> str:
    if style == "none":
        return ""
    if style == "decimalZero":
        return f"{count:02}"
    if style == "cardinalText" and count < len(_WORDS):
        return _WORDS[count]
    if not 0 < count < 4000:
        return str(count)
    if style.endswith("Letter"):
        text = chr(ord("A") + (count - 1) % 26) * ((count - 1) // 26 + 1)
    elif style.endswith("Roman"):
        text = ""
        for worth, numeral in _ROMAN:
            times, count = divmod(count, worth)
            text += numeral * times
    else:
        return str(count)
    return text.lower() if style.startswith("lower") else text
