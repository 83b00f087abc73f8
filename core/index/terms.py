"""One term of a query: any number of modifiers, then at most one function, then a value."""

import re
import tomllib
from collections.abc import Callable
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from core.index import patterns, values
from core.index import query as q
from core.index.folding import fold
from utils.errors import SpecdeskError

ROLES = ("schedule", "submittal", "spec")

_SWITCHES = {
    "case": "case",
    "diacritics": "accents",
    "path": "path",
    "regex": "regex",
    "wildcards": "wildcards",
    **dict.fromkeys(("ww", "wholeword", "wholewords"), "whole_word"),
    **dict.fromkeys(("wfn", "wholefilename", "exact"), "whole_name"),
    **dict.fromkeys(("file", "files", "fileonly", "filesonly"), "files"),
    **dict.fromkeys(("folder", "folders", "folderonly", "foldersonly"), "folders"),
    **dict.fromkeys(("ascii", "utf8"), "ascii"),  # Only a matter of speed in Everything.
}
MODIFIERS = {name: (switch, True) for name, switch in _SWITCHES.items()} | {
    f"no{name}": (switch, False) for name, switch in _SWITCHES.items()
}
RANGES: dict[str, q.Field] = {
    "size": "size",
    "len": "length",
    **dict.fromkeys(("depth", "parents"), "depth"),
    **dict.fromkeys(("dm", "datemodified"), "modified"),
    **dict.fromkeys(("dc", "datecreated"), "created"),
    **dict.fromkeys(("da", "dateaccessed"), "accessed"),
}
# These take no value: what follows the colon is a test of the name.
FLAGS: dict[str, q.Node] = {
    "dupe": q.Duplicate("name"),
    "namepartdupe": q.Duplicate("stem"),
    "sizedupe": q.Duplicate("size"),
    "dmdupe": q.Duplicate("modified"),
    "dcdupe": q.Duplicate("created"),
    "dadupe": q.Duplicate("accessed"),
    "empty": q.Empty(),
}
ANCHORS: dict[str, q.Anchor] = {"startwith": "start", "endwith": "end"}
PARENTS = ("parent", "infolder", "nosubfolders")
CONTENTS = ("content", "ansicontent", "utf8content", "utf16content", "utf16becontent")
FUNCTIONS = {*RANGES, *ANCHORS, *PARENTS, *CONTENTS, "ext", "count", "role"}
UNSUPPORTED = re.compile(
    "attrib(utes|dupe)?|child((file|folder)?count)?|dr|daterun|rc|recentchange|runcount|frn|fsi"
    "|root|shell|type|filelist(filename)?|width|height|dimensions?|bitdepth|orientation|album"
    "|artist|comment|genre|title|track|year|prefix|suffix|not|fromdisk|notindexed"
)
_CHARACTERS = {"quot": '"', "apos": "'", "amp": "&", "lt": "<", "gt": ">"}
_CHARACTER = re.compile(
    r"(?:(quot|apos|amp|lt|gt)|#([0-9]{1,7})|#x([0-9a-f]{1,6})):", re.IGNORECASE | re.ASCII
)
_EXAMPLES = {
    "size": "size:>10mb, size:1mb..5mb or size:tiny",
    "length": "len:>100",
    "depth": "depth:<4",
}
_DATE_EXAMPLES = "dm:today, dm:lastmonth, dm:last3days, dm:>2024-03 or dm:2023..2024"
_FILES = q.Not(q.IsFolder())


class BadTerm(SpecdeskError):
    """The parser adds the place."""


@cache
def macros() -> dict[str, frozenset[str]]:
    lists = tomllib.loads(Path(__file__).with_name("macros.toml").read_text("utf-8"))
    return {name: frozenset(extensions.split()) for name, extensions in lists.items()}


def is_keyword(name: str) -> bool:
    return name in MODIFIERS or name in FUNCTIONS or name in FLAGS or name in macros()


def takes_comparison(prefixes: str) -> bool:
    return prefixes.lower().rstrip(":").rpartition(":")[2] in RANGES


def leading_prefixes(colon_words: str) -> str:
    """Those that are meant as keywords; not a drive letter, a time of day or part of a value."""
    kept = ""
    for word in colon_words.split(":")[:-1]:
        if len(word) < 2 or word[0].isdigit() or character_macro(f"{word}:", 0):
            break
        kept += f"{word}:"
        if word.lower() in FUNCTIONS or word.lower() == "regex":
            rest = colon_words[len(kept) :].partition(":")[0].lower()
            if word.lower() != "regex" or not is_keyword(rest):
                break
    return kept


def character_macro(text: str, at: int) -> tuple[str, int] | None:
    """The character that `quot:` or `#65:` at this place stands for, and where the macro ends."""
    if not (match := _CHARACTER.match(text, at)):
        return None
    if match[1]:
        return _CHARACTERS[match[1].lower()], match.end()
    code = int(match[2]) if match[2] else int(match[3], 16)
    return (chr(code), match.end()) if 0 < code <= 0x10FFFF else None


def build(prefixes: str, value: str, switches: q.Switches, now: datetime) -> q.Node | int:
    """The term's test, or the cap that `count:` sets."""
    on = {"path": switches.path or None, "case": switches.case, "whole_word": switches.whole_word}
    function, parts = "", list[q.Node]()
    for name in prefixes.lower().split(":")[:-1]:
        if name in MODIFIERS:
            on[MODIFIERS[name][0]] = MODIFIERS[name][1]
        elif name in FLAGS:
            parts.append(FLAGS[name])
        elif name in macros():
            parts += [_FILES, q.Extension(macros()[name])]
        elif name not in FUNCTIONS:
            raise _unknown(name)
        elif function:
            raise BadTerm(f"{function}: and {name}: are in one term.", "Write them as two.")
        else:
            function = name
    if function == "count":
        if not (count := values.read_count(value)):
            raise BadTerm("count: needs a whole number.", "Write count:50.")
        return int(count.low)
    parts += [_FILES] if on.get("files") else []
    parts += [q.IsFolder()] if on.get("folders") else []
    parts += _tests(function, value, on, now)
    return parts[0] if len(parts) == 1 else q.All(tuple(parts))


def _tests(function: str, value: str, on: dict[str, Any], now: datetime) -> list[q.Node]:
    if function == "ext":
        listed = (part.strip().lstrip("*.") for part in re.split("[;,]", fold(value)))
        extensions = frozenset(filter(None, listed))
        if any(set(extension) & set("*?.") for extension in extensions):
            choices = (q.Text(f"*.{extension}", "wildcards") for extension in sorted(extensions))
            return [_FILES, q.AnyOf(tuple(choices))]
        return [_FILES, q.Extension(extensions or frozenset([""]))]
    if not value:
        if function:
            raise BadTerm(f"{function}: needs a value.", "Put it right after the colon.")
        return []
    if function in RANGES:
        return [_range(RANGES[function], value, now)]
    if function in PARENTS:
        return [q.Parent(value)]
    if function in CONTENTS:
        return [_content(value, on)]
    if function == "role":
        if value.lower() not in ROLES:
            raise BadTerm(f"{value!r} is not a role.", f"Choose from {', '.join(ROLES)}.")
        return [q.Role(value.lower())]
    return [_text(function, value, on)]


def _text(function: str, value: str, on: dict[str, Any]) -> q.Text:
    wild = on.get("wildcards", "*" in value or "?" in value)
    if (path := on["path"]) is None:
        path = not on.get("regex") and bool(re.search(r"[\\/]|^[A-Za-z]:$", value))
    text = q.Text(
        value,
        "regex" if on.get("regex") else "wildcards" if wild else "plain",
        "whole" if on.get("whole_name") else ANCHORS.get(function, "anywhere"),
        path,
        on["case"],
        on.get("accents", False),
        on["whole_word"],
    )
    if text.form == "regex":
        _check_regex(value)
    return text


def _content(value: str, on: dict[str, Any]) -> q.Content:
    if on.get("regex"):
        _check_regex(value)
        return q.Content(value, on["case"], regex=True)
    words = value.strip("*")
    if "*" in words or "?" in words:
        raise BadTerm("content: takes no wildcards inside its words.", "Use regex:content:.")
    if not re.search(r"[^\W_]", words):
        raise BadTerm("content: needs a letter or a digit.", "For signs, use regex:content:.")
    return q.Content(words, on["case"], on["whole_word"] and not value.endswith("*"))


def _range(field: q.Field, value: str, now: datetime) -> q.Node:
    if value.lower() == "unknown":
        return q.Unknown(field)
    readers: dict[str, Callable[[str], values.Span | None]] = {
        "size": values.read_size,
        "length": values.read_count,
        "depth": values.read_count,
    }
    bounds = values.read_range(value, readers.get(field, lambda text: values.read_date(text, now)))
    if bounds is None:
        what = field if field in readers else "date"
        raise BadTerm(f"{value!r} is not a {what}.", f"Try {_EXAMPLES.get(field, _DATE_EXAMPLES)}.")
    return q.Between(field, *bounds)


def _check_regex(pattern: str) -> None:
    if fault := patterns.regex_fault(pattern):
        raise BadTerm(
            f"This regular expression is not valid ({fault}).",
            "Quote its spaces and bars. Look-around and back-references are not supported.",
        )


def _unknown(name: str) -> BadTerm:
    if UNSUPPORTED.fullmatch(name):
        return BadTerm(f"Everything's {name}: is not supported by this index.", "Leave it out.")
    import difflib

    close = difflib.get_close_matches(name, [*FUNCTIONS, *_SWITCHES, *FLAGS, *macros()], 1)
    guess = f"Did you mean {close[0]}:? " if close else ""
    return BadTerm(f"{name}: is not a function.", f"{guess}To find it as text, put it in quotes.")
