"""A document's styles. Its own are used where it has them, and ours fill the gaps."""

import copy
import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from core.word.ooxml import Element, W, parse, value, w
from core.word.package import Package

ACCENT = "1F4E79"
LIGHTEST_ACCENT = 150
"""Of 255. White text must be readable on it."""


@cache
def _house() -> Element:
    return parse(files(__package__).joinpath("styles.xml").read_bytes())


def install_house_styles(package: Package) -> None:
    package.add_companion("styles", copy.deepcopy(_house()))
    theme, part = files(__package__).joinpath("theme.xml").read_bytes(), "word/theme/theme1.xml"
    package.add(part, theme, "application/vnd.openxmlformats-officedocument.theme+xml")
    package.relate(package.main, "theme", part)
    # By these, a computer that lacks a font chooses its like.
    fonts = (
        w("font", w("family", val=family), w("pitch", val=pitch), name=name)
        for name, family, pitch in (
            ("Calibri", "swiss", "variable"),
            ("Consolas", "modern", "fixed"),
        )
    )
    package.add_companion("fontTable", w("fonts", *fonts))


class Styles:
    """Styles go by name, since their ids change with the language that Word was run in."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._root = package.existing("styles")
        self._by_name = _by_name(self._root)
        self._inherited: dict[tuple[str | None, str, str], str | None] = {}
        self._by_id = {style.get(W + "styleId"): style for style in self._root.iter(W + "style")}
        self._default = next(
            (
                identifier
                for identifier, style in self._by_id.items()
                if style.get(W + "type") == "paragraph" and style.get(W + "default") == "1"
            ),
            None,
        )

    def __getitem__(self, name: str) -> str:
        """The style's id. One that the document lacks is added to it."""
        if name.lower() not in self._by_name:
            self._adopt(name.lower())
        return self._by_name[name.lower()].get(W + "styleId")

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._by_name

    def name(self, identifier: str | None) -> str:
        """In lower case."""
        return (value(self._by_id.get(identifier), "name") or "").lower()

    def lookup(self, element: Element, path: str, attribute: str = "val") -> str | None:
        """A paragraph's property, its own or inherited. A switch that is merely present is 1."""
        properties = next(element.iterchildren(W + "pPr"), ())
        own = {child.tag: child for child in properties}
        steps = path.split("/")
        may_be_own = steps[0] == "pPr" and W + steps[1] in own
        if may_be_own and (given := _given(element, path, attribute)) is not None:
            return given
        style = own[W + "pStyle"].get(W + "val") if W + "pStyle" in own else self._default
        if (key := (style, path, attribute)) not in self._inherited:
            found = (_given(source, path, attribute) for source in self._lineage(style))
            usual = value(self._root, f"docDefaults/{steps[0]}Default/{path}", attribute)
            self._inherited[key] = next((one for one in found if one is not None), usual)
        return self._inherited[key]

    def is_on(self, element: Element, path: str) -> bool:
        return self.lookup(element, path) not in (None, "0", "false", "off")

    def heading_level(self, element: Element) -> int | None:
        if element.tag != W + "p":
            return None
        if named := re.fullmatch(r"heading ([1-9])", self.name(value(element, "pPr/pStyle"))):
            return int(named[1])
        outline = self.lookup(element, "pPr/outlineLvl") or ""
        return int(outline) + 1 if re.fullmatch("[0-8]", outline) else None

    def header_fill(self, table_style: str) -> str | None:
        for rule in self._by_id[self[table_style]].iter(W + "tblStylePr"):
            if rule.get(W + "type") == "firstRow":
                return value(rule, "tcPr/shd", "fill")
        return None

    def _lineage(self, identifier: str | None) -> Iterator[Element]:
        seen = set()
        while identifier in self._by_id and identifier not in seen:
            seen.add(identifier)
            yield self._by_id[identifier]
            identifier = value(self._by_id[identifier], "basedOn")

    def _adopt(self, name: str) -> None:
        ours = _by_name(_house())
        style = copy.deepcopy(ours[name])
        identifier = style.get(W + "styleId")
        while identifier in self._by_id:
            identifier += "1"
        style.set(W + "styleId", identifier)
        if self._default:
            style.attrib.pop(W + "default", None)
        accent = self._accent()
        for element in style.iter():
            for attribute in [key for key, given in element.items() if given == ACCENT]:
                element.set(attribute, accent)
        self._root = self._package.xml(self._package.companion("styles"))
        self._root.append(style)
        self._by_name[name] = self._by_id[identifier] = style
        for following in style.findall(W + "next"):
            style.remove(following)
        for parent in style.findall(W + "basedOn"):
            names = {one.get(W + "styleId"): key for key, one in ours.items()}
            parent.set(W + "val", self[names[parent.get(W + "val")]])

    def _accent(self) -> str:
        colour = value(self._by_name.get("heading 1"), "rPr/color") or ""
        if not re.fullmatch("[0-9A-Fa-f]{6}", colour):
            return ACCENT
        red, green, blue = bytes.fromhex(colour)
        return colour if 0.3 * red + 0.59 * green + 0.11 * blue <= LIGHTEST_ACCENT else ACCENT


def _given(source: Element, path: str, attribute: str) -> str | None:
    found = source.find(W + path.replace("/", "/" + W))
    return None if found is None else found.get(W + attribute, "1" if attribute == "val" else None)


def _by_name(root: Element) -> dict[str, Element]:
    return {(value(style, "name") or "").lower(): style for style in root.iter(W + "style")}
