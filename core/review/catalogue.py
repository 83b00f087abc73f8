"""The domain's knowledge, loaded from data/ and from a firm's own family files."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal, get_args

from core.review.lexicon import Lexicon, Phrases, Terms, alternatives
from core.review.model import Topic
from core.review.quantities import Unit, Units
from utils.errors import SpecdeskError

DATA = Path(__file__).with_name("data")
Rule = Literal["at_least", "at_most", "equal", "within", "covers", "supply"]


@dataclass(frozen=True, eq=False)
class Attribute:
    """What a number can be. docs/families.md explains each field."""

    key: str
    name: str
    rule: Rule
    says: tuple[frozenset[str], ...]
    unit: Unit | None = None
    unless: tuple[frozenset[str], ...] = ()
    facets: tuple[str, ...] = ()
    also: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    packed: tuple[str, ...] = ()
    affects: tuple[str, ...] = ()
    prefers: frozenset[str] = frozenset()
    counts: frozenset[str] = frozenset()
    rule_when: Mapping[str, Rule] = field(default_factory=dict)
    topic: Topic = "performance"
    tolerance: float = 5
    oversize: float = 0
    fixed: bool = False
    broad: bool = False
    general: bool = False
    whole: bool = False
    selects: bool = False
    wide: bool = False
    difference: bool = False
    reversed: bool = False
    ratio: bool = False
    fraction: bool = False
    lowest: bool = False
    digitwise: bool = False
    nominal: bool = False

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset().union(*self.says)


@dataclass(frozen=True)
class Facet:
    options: Phrases[str]
    tacit: tuple[str, ...]
    """The options that a silent label may mean, the likeliest first."""
    is_basis: bool = False
    loose: bool = False
    of_unit: bool = False


@dataclass(frozen=True, eq=False)
class Choice:
    """A property with a fixed set of options. data/choices.toml explains each field."""

    key: str
    name: str
    options: Phrases[str]
    about: frozenset[str] = frozenset()
    unless: frozenset[str] = frozenset()
    accepts: Mapping[str, list[str]] = field(default_factory=dict)
    vague: Mapping[str, list[str]] = field(default_factory=dict)
    alone: bool = False
    by_part: bool = False
    any_part: bool = False
    labelled: bool = False
    by_label: bool = False
    inclusive: bool = False
    coordination: bool = False
    convertible: bool = False
    is_kind: bool = False
    families: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Family:
    key: str
    name: str
    names: tuple[str, ...]
    tags: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    components: tuple[str, ...] = ()
    body: tuple[str, ...] = ()
    kinds: tuple[Phrases[str], ...] = ()
    says: Mapping[str, str] = field(default_factory=dict)
    rules: Mapping[str, Rule] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    same: Mapping[str, str] = field(default_factory=dict)
    rated_at: Mapping[str, str] = field(default_factory=dict)
    supplies_power: bool = False


class Language:
    """The patterns of data/language.toml, each compiled when it is first used."""

    def __init__(self, patterns: Mapping[str, Any]) -> None:
        self.source = patterns

    def rewrites(self, name: str) -> list[tuple[re.Pattern[str], str]]:
        """A list of [pattern, replacement]."""
        return [(re.compile(pattern, re.IGNORECASE), plain) for pattern, plain in self.source[name]]

    def __getattr__(self, name: str) -> re.Pattern[str]:
        if name.startswith("_"):
            raise AttributeError(name)
        pattern = re.compile(self.source[name], re.IGNORECASE)
        setattr(self, name, pattern)
        return pattern


def _load(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8-sig"))


class Catalogue:
    def __init__(self, extra_files: tuple[Path, ...] = ()) -> None:
        labels, features = _load(DATA / "words.toml"), _load(DATA / "features.toml")
        synonyms = labels["synonyms"] | features["synonyms"]
        self.lexicon = Lexicon(labels | features | {"synonyms": synonyms})
        self.units = Units(_load(DATA / "units.toml"))
        patterns = (_load(DATA / f"{name}.toml") for name in ("language", "clauses", "standards"))
        self.language = Language({key: value for own in patterns for key, value in own.items()})
        self.attributes: dict[str, Attribute] = {}
        self.choices: dict[str, Choice] = {}
        self.families: dict[str, Family] = {}
        self._read_attributes(_load(DATA / "attributes.toml"))
        self._read_choices(_load(DATA / "choices.toml"))
        for path in (*sorted((DATA / "families").glob("*.toml")), *extra_files):
            self._read_family(path)
        self.others = {
            key: Family(key, alternatives(names)[0], tuple(alternatives(names)))
            for key, names in _load(DATA / "other_equipment.toml")["names"].items()
            if key not in self.families
        }
        # Synonyms would make a blower coil a fan coil, so names are matched on stems. They are
        # matched backwards because the last noun decides: a terminal unit heater is a heater.
        self.names = Phrases(
            (self.lexicon.stems(name)[::-1], family)
            for family in (*self.families.values(), *self.others.values())
            for name in family.names
        )

    def named_in(self, text: str) -> list[Family]:
        """The kinds of equipment that the text names, in order."""
        text = self.language.lookalike_name.sub(r"\1\2", text)
        return self.names.find(self.lexicon.stems(text)[::-1])[::-1]

    def family(self, words: str) -> Family:
        """The family that the words name, or one made of the words themselves."""
        for family in (*self.families.values(), *self.others.values()):
            if words.lower() in (family.key, family.name.lower()):
                return family
        named = self.named_in(words)
        return named[-1] if named else Family("", words, (words,))

    def families_of(self, equipment: str) -> list[Family]:
        """The one family, or a package's several, that `name_of` gave this name."""
        return list(dict.fromkeys(self.family(words.strip()) for words in equipment.split(";")))

    @staticmethod
    def name_of(families: Iterable[Family]) -> str:
        return "; ".join(family.name for family in families)

    def attributes_for(self, family: Family) -> dict[str, Attribute]:
        return {
            key: replace(
                attribute,
                rule=family.rules.get(key, attribute.rule),
                # The marker makes the family's own wording outweigh the general one.
                says=(*attribute.says, *self._sets(family.says.get(key, ""), "_family")),
            )
            for key, attribute in self.attributes.items()
        }

    def _sets(self, listed: str, *extra: str) -> tuple[frozenset[str], ...]:
        return tuple(frozenset((*phrase, *extra)) for phrase in self.lexicon.phrases(listed))

    def _words(self, listed: str) -> frozenset[str]:
        return frozenset().union(*self._sets(listed))

    def _options(self, options: Mapping[str, str]) -> Iterator[tuple[Terms, str]]:
        for name, listed in options.items():
            yield from ((phrase, name) for phrase in self.lexicon.phrases(listed))

    def _read_attributes(self, data: Mapping[str, Any]) -> None:
        self.facets = {
            key: Facet(
                Phrases((phrase, name.lstrip("*")) for phrase, name in self._options(options)),
                tuple(name[1:] for name in options if name.startswith("*")),
                **{flag: key in alternatives(keys) for flag, keys in data["facet_kinds"].items()},
            )
            for key, options in data["facets"].items()
        }
        for key, fields in data["attributes"].items():
            self._add_attribute(key, fields)
        for key, name in data["indexes"].items():
            self._add_attribute(key, {"name": name, "says": key, "rule": "at_least"})

    def _add_attribute(self, key: str, given: Mapping[str, Any]) -> None:
        fields = dict(given)
        for name in fields.keys() & {"says", "unless"}:
            fields[name] = self._sets(fields[name])
        for name in fields.keys() & {"facets", "also", "related", "packed", "affects"}:
            fields[name] = tuple(alternatives(fields[name]))
        for name in fields.keys() & {"prefers", "counts"}:
            fields[name] = self._words(fields[name])
        if "unit" in fields:
            fields["unit"] = _known(fields["unit"], self.units.by_name, "unit")
        for facet in fields.get("facets", ()):
            _known(facet, self.facets, "facet")
        _known(fields.get("rule"), dict.fromkeys(get_args(Rule)), "rule")
        self.attributes[key] = Attribute(key, **fields)

    def _read_choices(self, data: Mapping[str, Any]) -> None:
        self.part_names = {
            " ".join(self.lexicon.phrase(name)): name.replace("_", " ")
            for name in alternatives(data["parts"])
        }
        self.parts = Phrases((tuple(part.split()), part) for part in self.part_names)
        self.body = self._words(data["body"])
        self.same_part = {
            self.lexicon.phrase(part)[0]: self._words(names)
            for part, names in data["same_part"].items()
        }
        for key, fields in data["choices"].items():
            self._add_choice(key, fields)

    def _add_choice(self, key: str, given: Mapping[str, Any]) -> None:
        fields = dict(given)
        fields["options"] = Phrases(self._options(fields["options"]))
        fields |= {name: self._words(fields.get(name, "")) for name in ("about", "unless")}
        vague, accepts = fields.get("vague", {}), fields.get("accepts", {})
        fields["vague"] = {name: alternatives(listed) for name, listed in vague.items()}
        fields["accepts"] = {
            name: alternatives(f"{vague.get(name, '')}|{accepts.get(name, '')}")
            for name in (*vague, *accepts)
        }
        self.choices[key] = Choice(key, **fields)

    def _read_family(self, path: Path) -> None:
        try:
            fields = _load(path)
            for key, attribute in fields.pop("attributes", {}).items():
                self._add_attribute(key, attribute)
            for key, choice in fields.pop("choices", {}).items():
                self._add_choice(key, choice)
            self.families[path.stem] = self._family(path.stem, fields)
        except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
            raise SpecdeskError(
                f"The family file {path.name} cannot be used: {error}.",
                "Correct it as docs/families.md shows, or move it out of the families folder.",
            ) from error

    def _family(self, key: str, fields: dict[str, Any]) -> Family:
        for name in fields.keys() & {"names", "tags", "related", "components", "body"}:
            fields[name] = tuple(alternatives(fields[name]))
        if "kinds" in fields:
            fields["kinds"] = tuple(
                Phrases(
                    (self.lexicon.stems(phrase), kind)
                    for kind, listed in kinds.items()
                    for phrase in alternatives(listed)
                )
                for kinds in fields["kinds"]
            )
        for attribute in (
            *fields.get("says", {}),
            *fields.get("rules", {}),
            *fields.get("rated_at", {}),
        ):
            _known(attribute, self.attributes, "attribute")
        for rule in fields.get("rules", {}).values():
            _known(rule, dict.fromkeys(get_args(Rule)), "rule")
        for unit in fields.get("units", {}).values():
            _known(unit, self.units.by_name, "unit")
        shipped = self.families.get(key)
        if shipped is None:
            return Family(key, **fields)
        # A firm's file of the same name adds to the lists and tables, and replaces the rest.
        for name, value in fields.items():
            if isinstance(value, tuple):
                fields[name] = getattr(shipped, name) + value
            elif isinstance(value, dict):
                fields[name] = getattr(shipped, name) | value
        return replace(shipped, **fields)


def _known(name: Any, table: Mapping[Any, Any], what: str) -> Any:
    if name not in table:
        raise ValueError(f"there is no {what} {name!r}")
    return table[name]


@cache
def _catalogue(files: tuple[tuple[Path, int], ...]) -> Catalogue:
    return Catalogue(tuple(path for path, _ in files))


def load_catalogue(extra_dir: Path | None = None) -> Catalogue:
    """The shipped knowledge, with a firm's `*.toml` files. An edited file is read again."""
    paths = sorted(extra_dir.glob("*.toml")) if extra_dir else []
    return _catalogue(tuple((path, path.stat().st_mtime_ns) for path in paths))
