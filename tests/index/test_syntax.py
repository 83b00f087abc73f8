from datetime import datetime

import pytest

from core.index.query import Between, QueryError, Sort, Switches
from core.index.syntax import parse, quote

NOW = datetime(2025, 6, 18, 15, 30)  # a Wednesday
FILES = {
    "Oakwood/Submittals/Boiler shop drawing.pdf": (2048, datetime(2024, 4, 2)),
    "Oakwood/Submittals/boiler_rev2.PDF": (1024 * 1024, datetime(2023, 12, 31, 23, 59)),
    "Oakwood/Submittals/Old/reboiler.dwg": (1024 * 1024 + 1, datetime(2022, 1, 1)),
    "Oakwood/Façade plan.docx": (0, datetime(2024, 5, 31, 12)),
    "Oakwood/notes.txt": (10, datetime(2021, 1, 1)),
    "Müller/notes.txt": (11, datetime(2020, 1, 1)),
    "Müller/pump & fan!.jpg": (20_000, datetime(2019, 1, 1)),
    "Müller/README": (5, datetime(2018, 1, 1)),
}
DRAWING, REV, DWG, PLAN, NOTES, _, PHOTO, README = (path.rpartition("/")[2] for path in FILES)


@pytest.fixture(scope="module")
def shelf(shared_shelf):
    for name, (size, modified) in FILES.items():
        shared_shelf.put(name, b"x" * size, modified)
    (shared_shelf.root / "Vacant").mkdir()
    shared_shelf.scan()
    return shared_shelf


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("BOILER", [DRAWING, REV, DWG]),
        ("boiler shop|rev", [DRAWING, REV]),
        ("<boiler shop>|plan", [DRAWING, PLAN]),
        ("boiler !shop | rev2", [REV, DWG]),
        ("boiler !<shop|rev>", [DWG]),
        ('"shop drawing"', [DRAWING]),
        ('"drawing shop"', []),
        ("fan!", [PHOTO]),
        ("amp:", [PHOTO]),
        ("#70:a#xe7:", [PLAN]),
        ("facade", [PLAN]),
        ("diacritics:facade", []),
        ("diacritics:FAÇADE", [PLAN]),
        ("case:Boiler", [DRAWING]),
        ("case:Facade", [PLAN]),
        ("*.pdf", [DRAWING, REV]),
        ("boiler*", [DRAWING, REV]),
        ("boiler_rev?.*", [REV]),
        ("rev?", []),
        ("nowildcards:*", []),
        ("ww:boiler", [DRAWING, REV]),
        ("wfn:readme", [README]),
        ("wfn:notes", []),
        ("startwith:re", [README, DWG]),
        ("endwith:2.pdf", [REV]),
        (r"regex:^boiler_rev\d+\.", [REV]),
        ('regex:"(shop|rev) ?(d|2)"', [DRAWING, REV]),
        ("case:regex:^[A-Z]+$", [README]),
        ("regex:façade", [PLAN]),
        ("ext:dwg;DOCX", [PLAN, DWG]),
        ("ext:", [README]),
        ("pic:", [PHOTO]),
        ("doc:boiler", [DRAWING, REV]),
        ("folder:o", ["Oakwood", "Old"]),
        ("file:path:muller", [NOTES, PHOTO, README]),
        (r"submittals\boiler", [DRAWING, REV]),
        ("submittals/ ext:dwg", [DWG]),
        (r"Oakwood\*.pdf", []),
        (r"Oakwood\**.pdf", [DRAWING, REV]),
        ("file:path:<old|muller> !notes", [PHOTO, README, DWG]),
        ("size:>1mb", [DWG]),
        ("size:1mb", [REV, DWG]),
        ("size:=1mb", [REV]),
        ("<size:2kb..1mb>", [DRAWING, REV, PHOTO]),
        ("size:<=10", [PLAN, NOTES, README]),
        ("size:empty", [PLAN]),
        ("size:small", [PHOTO]),
        ("file: dm:2024", [DRAWING, PLAN]),
        ("dm:2024-04..2024-05", [DRAWING, PLAN]),
        ("dm:2022-2023", [REV, DWG]),
        ("dm:<2020", [PHOTO, README]),
        ("dc:today wfn:readme", [README]),
        ("dupe:", [NOTES, NOTES]),
        ("empty:", ["Vacant"]),
        ("len:<=6 file:", [README]),
        ("boiler count:2", [DRAWING, REV]),
    ],
)
def test_a_query_finds_these_in_name_order(shelf, query, expected):
    assert shelf.names(query) == expected


def test_parent_keeps_to_direct_children(shelf):
    folder = quote(str(shelf.root / "Oakwood" / "Submittals"))
    assert shelf.names(f"parent:{folder}") == [DRAWING, REV, "Old"]


def test_switches_hold_for_every_term_that_does_not_opt_out(shelf):
    assert shelf.names("boiler nocase:REV", switches=Switches(case=True)) == [REV]
    assert shelf.names("muller jpg", switches=Switches(path=True)) == [PHOTO]
    assert shelf.names("shop d|^readme$", switches=Switches(regex=True)) == [DRAWING, README]


@pytest.mark.parametrize(
    ("sort", "expected"),
    [
        (Sort.NAME_DESCENDING, [DWG, REV, DRAWING]),
        (Sort.PATH, [DRAWING, REV, DWG]),
        (Sort.SIZE_DESCENDING, [DWG, REV, DRAWING]),
        (Sort.EXTENSION, [DWG, DRAWING, REV]),
        (Sort.MODIFIED, [DWG, REV, DRAWING]),
    ],
)
def test_sort_orders(shelf, sort, expected):
    assert shelf.names("boiler", sort=sort) == expected


@pytest.mark.parametrize(
    ("value", "low", "high"),
    [
        ("today", "2025-06-18", "2025-06-19"),
        ("yesterday", "2025-06-17", "2025-06-18"),
        ("thisweek", "2025-06-16", "2025-06-23"),
        ("lastweek", "2025-06-09", "2025-06-16"),
        ("pastweek", "2025-06-11 15:30", "2025-06-18 15:30:01"),
        ("lastmonth", "2025-05-01", "2025-06-01"),
        ("nextyear", "2026-01-01", "2027-01-01"),
        ("last2hours", "2025-06-18 13:30", "2025-06-18 15:30:01"),
        ("mar", "2025-03-01", "2025-04-01"),
        ("monday", "2025-06-16", "2025-06-17"),
        ("202402", "2024-02-01", "2024-03-01"),
        ("2024-02-29T13", "2024-02-29 13:00", "2024-02-29 14:00"),
        ("2024-02-29T13:05:06.5", "2024-02-29 13:05:06.5", "2024-02-29 13:05:06.6"),
        ("2024-01-05-2024-02", "2024-01-05", "2024-03-01"),
        ("25/12/2024", "2024-12-25", "2024-12-26"),
        ("12/25/2024", "2024-12-25", "2024-12-26"),
    ],
)
def test_a_date_stands_for_its_whole_period(value, low, high):
    low, high = (datetime.fromisoformat(moment).timestamp() for moment in (low, high))
    assert parse(f"dm:{value}", now=NOW).node == Between("modified", low, high)


@pytest.mark.parametrize(
    ("query", "place", "says"),
    [
        ("boiler <shop|pump", "<", "never closed"),
        ("boiler> pump", ">", "closes no group"),
        ('a "shop drawing', '"', "never closed"),
        ("a | | b", "|", "no term after"),
        ("| a", "|", "no term before"),
        ("a !", "!", "no term after"),
        ("a <> b", "<", "empty"),
        ("gr<a|e>y", "<", "inside a term"),
        ("a size:>lots b", "size:>lots", "not a size"),
        ("a dm:2024-13", "dm:2024-13", "not a date"),
        ("dm:last999999999years", "dm:last999999999years", "not a date"),
        ("a size: b", "size:", "needs a value"),
        ("a szie:1", "szie:1", "Did you mean size:"),
        ("a runcount:>1", "runcount:", "not supported"),
        ("regex:(a b", "regex:(a", "not valid"),
        ("content:a*b", "content:a*b", "wildcards"),
        ("role:memo", "role:memo", "submittal"),
        ("<" * 100, "<", "nest"),
        ("a" * 5000, "a", "characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_query_is_refused_at_its_place(query, place, says):
    with pytest.raises(QueryError, match=says) as caught:
        parse(query)
    assert query[caught.value.start : caught.value.end] == place
    *_, shown, carets = str(caught.value).splitlines()
    assert shown[carets.index("^") : len(carets)] == place


def test_quoted_text_is_never_syntax():
    for text in ['6" pipe', "a|b <c> !d", "size:1", "C:"]:
        assert parse(quote(text)).node.value == text
