"""Random queries against a naive evaluator, which reads the disk and shares no code with ours.

A query is grown together with its meaning as a Python predicate, so the parser is tested too.
"""

import os
import random
import re
import shutil
import unicodedata
from collections import Counter
from datetime import datetime
from functools import cache
from types import SimpleNamespace

import pytest

from core.index import lines, matching
from core.index.query import QueryError, Request, Sort
from core.index.reconcile import reconcile

WORDS = ["boiler", "Pump", "FAN", "façade", "Müller", "Ü", "rev1", "a", "aa", "図面", "x(2)", "É"]
ENDINGS = [".pdf", ".PDF", ".docx", ".tar.gz", ".jpg", "", ".é"]


@cache
def plain(text, case=False, accents=False):
    text = text if case else text.lower()
    parts = unicodedata.normalize("NFD", text)
    return text if accents else "".join(c for c in parts if not unicodedata.combining(c))


def put_files(shelf, rng, count):
    for _ in range(count):
        folders = [rng.choice(WORDS[:5]) + "s" for _ in range(rng.randint(0, 3))]
        stem = rng.choice(" _-").join(rng.choices(WORDS, k=rng.randint(1, 3)))
        modified = datetime(rng.randint(2020, 2023), rng.randint(1, 12), 1)
        content = b"x" * rng.choice([0, 1, 1023, 1024, 1025, 3000])
        shelf.put("/".join([*folders, stem + rng.choice(ENDINGS)]), content, modified)


@pytest.fixture(scope="module")
def disk(shared_shelf):
    """A snapshot, with additions, edits and deletions in its log."""
    shelf, rng = shared_shelf, random.Random(1)
    put_files(shelf, rng, 250)
    shelf.scan()
    store = shelf.index.names
    for doomed in ("Pumps/FANs", "boilers"):
        shutil.rmtree(shelf.root / doomed)
        put_files(shelf, rng, 40)
        root, view = store.views(shelf.index.folders.read())[0]
        stale = {f"{folder}{os.sep}": False for folder, _, _ in os.walk(shelf.root)}
        root.revision += 1
        store.save(root, reconcile(view, root, stale, "")[0])
    assert store.view(root.path)[1].logged > 50
    files = [
        SimpleNamespace(
            path=str(path),
            name=path.name,
            folder=f"{path.parent}{os.sep}",
            is_folder=path.is_dir(),
            size=-1 if path.is_dir() else path.stat().st_size,
            modified=path.stat().st_mtime,
            extension=plain(path.name.rpartition(".")[2]) if "." in path.name else "",
        )
        for path in shelf.root.rglob("*")
    ]
    names = Counter(file.name.lower() for file in files)
    for file in files:
        file.repeated = names[file.name.lower()] > 1
    return shelf, files


def text_term(rng, files):
    case, accents, path = (rng.random() < 0.2 for _ in range(3))
    source = rng.choice(files)
    whole = source.path[-30:] if path else source.name
    start = rng.choice([0, rng.randrange(len(whole))])
    piece = whole[start : rng.choice([len(whole), start + rng.randint(1, 6)])]
    piece = rng.choice([piece, piece, piece.upper(), plain(piece)])
    wanted = re.escape(plain(piece, case, accents))
    one = f"[^{re.escape(os.sep)}]" if path else "."
    form = rng.choice(["", "", "ww:", "wfn:", "startwith:", "endwith:", "wild", "regex:"])
    if form == "wild":
        piece = "".join(rng.choice([c, c, c, "?", "*"]) for c in piece) + rng.choice(["*", "?*"])
        piece, form = rng.choice(["", "*"]) + piece, ""
        pattern = re.sub(
            r"\*+|.",
            lambda m: {"?": one, "*": f"{one}*"}.get(m[0], ".*" * ("*" in m[0]) or re.escape(m[0])),
            plain(piece, case, accents),
        )
        pattern = f"(^|{re.escape(os.sep)}){pattern}$"
    elif form == "regex:":
        ends = ["", "", "", "?", "*", "{0,2}", "|^a", "[a-f]?", "(pdf|x)?", "."]
        piece = "".join(re.escape(c) + rng.choice(ends) for c in piece[:5])
        piece = rng.choice(["", "^"]) + piece + rng.choice(["", "$"])
        pattern = plain(piece, case, accents)
    else:
        pattern = {
            "": wanted,
            "ww:": rf"(?<![^\W_]){wanted}(?![^\W_])",
            "wfn:": f"^{wanted}$",
            "startwith:": f"^{wanted}",
            "endwith:": f"{wanted}$",
        }[form]
    prefix = "case:" * case + "diacritics:" * accents + "path:" * path + form
    search = re.compile(pattern).search
    return f'{prefix}"{piece}"', lambda f: search(plain(f.path if path else f.name, case, accents))


def other_term(rng, files):
    year, folder = rng.randint(2020, 2023), rng.choice(files).folder
    extensions = rng.sample(["pdf", "gz", "jpg", "e", "docx"], 2)

    def date(file):
        return datetime.fromtimestamp(file.modified).timetuple()[:2]

    return rng.choice(
        [
            (f"ext:{';'.join(extensions)}", lambda f: f.extension in extensions),
            ("*.pdf", lambda f: f.extension == "pdf"),
            ("pic:", lambda f: f.extension == "jpg"),
            ("size:>1kb", lambda f: f.size > 1024),
            ("size:<=1kb", lambda f: 0 <= f.size <= 1024),
            ("size:1..1024", lambda f: 1 <= f.size <= 1024),
            ("size:empty", lambda f: f.size == 0),
            (f"dm:{year}", lambda f: date(f)[0] == year),
            (f"dm:<{year}-06", lambda f: date(f) < (year, 6)),
            (f"dm:2020-03..{year}-07", lambda f: (2020, 3) <= date(f) <= (year, 7)),
            ("file:", lambda f: not f.is_folder),
            ("folder:", lambda f: f.is_folder),
            ("dupe:", lambda f: f.repeated),
            ("len:>9", lambda f: len(f.name) > 9),
            (f'parent:"{folder}"', lambda f: f.folder == folder),
        ]
    )


def operand(rng, files, depth):
    roll = rng.random()
    if roll < 0.2:
        text, test = operand(rng, files, depth)
        return f"!{text}", lambda f: not test(f)
    if roll < 0.35 and depth:
        text, test = expression(rng, files, depth - 1)
        return f"<{text}>", test
    return (text_term if roll < 0.8 else other_term)(rng, files)


def expression(rng, files, depth=2):
    groups = [
        [operand(rng, files, depth) for _ in range(rng.choice([1, 1, 2, 3]))]
        for _ in range(rng.choice([1, 1, 2, 3]))
    ]
    text = " ".join(rng.choice(["|", " | "]).join(t for t, _ in group) for group in groups)
    return text, lambda f: all(any(test(f) for _, test in group) for group in groups)


def in_order(files, sort):
    def key(file):
        folder = plain(file.folder).replace(os.sep, "/"), file.folder
        by = {1: 0, 3: folder, 5: file.size, 7: file.extension, 13: file.modified}
        return by[sort - (sort % 2 == 0)], plain(file.name), folder

    return [key(file) for file in sorted(files, key=key, reverse=sort % 2 == 0)], key


@pytest.mark.parametrize(
    ("seed", "block_rows", "sparse_bytes", "few"),
    [(1, 16384, 1, 0.04), (2, 37, 10**9, 0), (3, 16384, 10**9, 1)],
    ids=["sparse scan", "dense scan in blocks", "copied rows"],
)
def test_random_queries_agree_with_a_naive_evaluator(
    disk, monkeypatch, seed, block_rows, sparse_bytes, few
):
    shelf, files = disk
    monkeypatch.setattr(lines, "BLOCK_ROWS", block_rows)
    monkeypatch.setattr(matching, "BLOCK_ROWS", block_rows)
    monkeypatch.setattr(lines, "SPARSE_BYTES", sparse_bytes)
    monkeypatch.setattr(matching, "FEW", few)
    rng, by_path, telling = random.Random(seed), {file.path: file for file in files}, 0
    for _ in range(ROUNDS := 200):
        query, test = expression(rng, files)
        expected = [file for file in files if test(file)]
        everything = shelf.search(query, limit=len(files))
        assert {entry.path for entry in everything.entries} == {f.path for f in expected}, query
        sort = Sort(rng.choice([1, 2, 3, 4, 5, 6, 7, 8, 13, 14]))
        offset, limit = rng.choice([0, 0, 7]), rng.choice([1, 10, 100])
        page = shelf.search(query, limit=limit, offset=offset, sort=sort)
        keys, key = in_order(expected, sort)
        assert page.total == len(expected), query
        assert [key(by_path[e.path]) for e in page.entries] == keys[offset : offset + limit], query
        telling += 0 < len(expected) < len(files)
    assert telling > ROUNDS / 2


def test_any_text_gets_an_answer_or_a_query_error(disk):
    rng = random.Random(4)
    pieces = [*'<>|!" *?\\/:.(){[^$\0\n\udcff#é1a', "size:", "dm:", "regex:", "path:", "ww:", ".."]
    pieces += ["content:", "ext:", "count:", "parent:", "case:", "#10:", "2024", r"\Q", "wfn:"]
    outcomes = Counter()
    for _ in range(1500):
        query = "".join(rng.choices(pieces, k=rng.randint(1, 6)))
        try:
            disk[0].index.search(Request(query, sort=rng.choice([Sort.NAME, Sort.BEST_MATCH])))
            outcomes["answered"] += 1
        except QueryError as error:
            assert 0 <= error.start < len(query), query
            outcomes["refused"] += 1
    assert min(outcomes["answered"], outcomes["refused"]) > 300
