from datetime import datetime

import pytest

from agents.search.model import Search
from agents.search.queries import write_query
from agents.search.understanding import is_syntax, understand
from core.index.syntax import parse
from core.review.catalogue import load_catalogue

NOW = datetime(2025, 10, 15, 9)  # a Wednesday


def read(*messages):
    search = None
    for message in messages:
        search = Search(message, understand(message, load_catalogue(), search, NOW)[0])
    for reach in ("narrow", "usual", "wide", "any word"):
        parse(write_query(search.intent, reach))
    return search.intent


def subjects(intent):
    return [concept.keys[0] if concept.keys else concept.typed for concept in intent.required]


@pytest.mark.parametrize(
    ("words", "term"),
    [
        ("from last spring", "dm:2025-03..2025-05"),
        ("last fall", "dm:2024-09..2024-11"),
        ("this fall", "dm:2025-09..2025-11"),
        ("from last winter", "dm:2024-12..2025-02"),
        ("in summer 2022", "dm:2022-06..2022-08"),
        ("in may", "dm:2025-05"),
        ("from December", "dm:2024-12"),
        ("last october", "dm:2024-10"),
        ("on March 3rd, 2021", "dm:2021-03-03"),
        ("since 2023", "dm:>=2023"),
        ("before march 2024", "dm:<2024-03"),
        ("between january and march 2024", "dm:2024-01..2024-03"),
        ("from q2 2023", "dm:2023-04..2023-06"),
        ("created yesterday", "dc:yesterday"),
        ("last week", "dm:lastweek"),
        ("in the last week", "dm:pastweek"),
        ("from the past three months", "dm:last3months"),
        ("two weeks ago", "dm:2025-09-24..2025-10-08"),
        ("on monday", "dm:2025-10-13"),
        ("older than 2 years", "dm:<2023-10-15"),
        ("larger than 5 MB", "size:>5mb"),
        ("> 5mb", "size:>5mb"),
        ("under 200kb", "size:<200kb"),
        ("between 1 and 2.5 GB", "size:1gb..2.5gb"),
    ],
)
def test_dates_and_sizes_become_terms(words, term):
    intent = read(f"boiler {words}")
    assert (intent.period or intent.size, subjects(intent)) == (term, ["boiler"])


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Could you find me the AHU cut sheets?", ["ahu", "submittal"]),
        ("air-handler shop drawing", ["ahu", "submittal"]),
        ("pump spec sheet", ["pump", "submittal"]),
        ("heat pump specs", ["split_system", "spec"]),
        ("RFIs about the RTUs", ["rfi", "rtu"]),
        ("troffers", ["troffer", "luminaire"]),
        ("butterfly valves", ["butterfly", "valve"]),
        ("spring isolators for job 2019", ["spring", "isolator", "2019"]),
        ("the RTU-1 submittal in Müller's folder", ["rtu-1", "muller", "submittal"]),
        ('section 23 52 16 "low water cutoff"', ["23 52 16", "low water cutoff"]),
        ("boiler or chiller schedules", ["boiler", "schedule"]),
    ],
)
def test_the_subjects_are_picked_out(message, expected):
    intent = read(message)
    assert (subjects(intent), intent.period, intent.folders) == (expected, "", False)


def test_trade_synonyms_are_in_the_query():
    query = write_query(read("AHU shop drawing"))
    assert all(part in query for part in ('"air handler"', "<cut sheet>", "role:submittal"))


def test_kinds_of_file_and_exclusions():
    intent = read("pump spreadsheets or PDFs, not invoices")
    assert {"xlsx", "pdf"} <= set(intent.extensions)
    assert [concept.typed for concept in intent.excluded] == ["invoice"]
    assert read("the Oakwood folder").folders


@pytest.mark.parametrize(
    ("follow_up", "expected", "extensions"),
    [
        ("only PDFs", ["boiler", "submittal"], ("pdf",)),
        ("for Oakwood", ["boiler", "submittal", "oakwood"], ()),
        ("what about chillers?", ["submittal", "chiller"], ()),
        ("the spec instead", ["boiler", "spec"], ()),
    ],
)
def test_a_follow_up_keeps_the_rest(follow_up, expected, extensions):
    intent = read("boiler shop drawing from 2023", follow_up)
    assert (subjects(intent), intent.extensions, intent.period) == (expected, extensions, "dm:2023")


def test_a_new_question_starts_afresh():
    assert read("boiler PDFs from 2023", "the pump schedule") == read("the pump schedule")


@pytest.mark.parametrize(
    "text",
    ["*.pdf", "a|b", "boiler !old", "ext:pdf", "pic:", "<a b", "M-601.pdf", "szie:1", "a\\b"],
)
def test_syntax_passes_through(text):
    assert is_syntax(text)
    assert write_query(understand(text, load_catalogue(), None, NOW)[0]) == text


@pytest.mark.parametrize(
    "text", ["where is it?", "Re: the boiler!", "files < 2 MB", '6" valve at 10:30', '"a|b" memo']
)
def test_ordinary_punctuation_is_not_syntax(text):
    assert not is_syntax(text)
    read(text)
