"""Which sentences pass against their evidence, and which passages count as evidence."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.research.checking import Refusal, check
from agents.research.keywords import concepts, queries_by_rule
from agents.research.passages import LONGEST, Reading, best_passages, cut
from core.review.catalogue import load_catalogue

CATALOGUE = load_catalogue()
ORIGIN = {"origin": "arxiv", "source": "https://x.example/7", "title": "Boilers at 2 sites"}
ORIGIN |= {"authors": ["Ada Verne"], "year": 2024, "doi": "", "part": "abstract"}
QUOTES = {
    "E1": "Boiler B-1 shall have a turndown of not less than 10:1 and an output of 1,440 MBH.",
    "E2": "Return water of 120 to 130°F increased efficiency by 4.5% over twelve months.",
    "E3": "The flue shall not be PVC. Slope it 1/4 inch per foot, down to -20 F outdoors.",
    "E4": "Design flow (gpm) 62 94 Weight (lb) 800 950",
    "E5": "The gas train complies with ASME CSD-1 and FY19 rules.",
    "E6": "Pump P-1 moves 240 gpm at 65 ft of head. Pump P-2 moves 90 gpm through Type L copper.",
    "E7": "Sensors cut energy by 24% in halls and by 38% in offices. The maker tests each box.",
    "E8": "Mark B-1; Turndown 10:1 Mark B-2; Turndown 5:1",
}
OFFERED = {key: ORIGIN | {"id": key, "page": 3, "quote": text} for key, text in QUOTES.items()}
OFFERED["E8"] |= {"table": [["Mark", "Turndown"], ["B-1", "10:1"], ["B-2", "5:1"], ["B-3", "4:1"]]}


def checked(text, *ids):
    return list(check(text, ids, OFFERED, "What of Oakwood?", CATALOGUE))


def fate(text, *ids):
    (one,) = checked(text, *ids)
    return "removed" if isinstance(one, Refusal) else "marked" if one["doubt"] else "kept"


@pytest.mark.parametrize(
    ("expected", "cited", "text"),
    [
        ("kept", "E1", "Our specifications require a minimum turndown of 10 to 1."),
        ("kept", "E1", "Boiler B-1 at Oakwood has an output of 1440 MBH (page 3)."),
        ("kept", "E1", "The boiler needs “a turndown of not less than 10:1.”"),
        ("kept", "E1", 'It asks for "a turndown ... and an output" of the boiler.'),
        ("kept", "E2", "Verne et al. (2024) found that efficiency rose 4.5 percent in 12 months."),
        ("kept", "E2", "Efficiency increased with return water between 120°F and 130°F."),
        ("kept", "E3", "A PVC flue is prohibited."),
        ("kept", "E3", "Slope the flue 0.25 in. per foot."),
        ("kept", "E4", "The design flow is 94 gpm."),
        ("kept", "E5", "The gas train must comply with CSD-1, by the FY19 rules."),
        ("kept", "E6", "P-1 moves 240 gpm at 65 ft, and P-2 moves 90 gpm."),
        ("kept", "E7", "In offices, sensors reduced energy by 38%."),
        ("kept", "E8", "The turndown of B-3 is 4:1."),
        ("marked", "E6", "Pump P-2 moves 240 gpm at 65 ft of head."),
        ("marked", "E6", "Pump P-2 moves 90 gpm through stainless."),
        ("marked", "E6", "The fan moves 240 gpm."),
        ("marked", "E7", "Sensors cut energy by 24% in offices."),
        ("marked", "E7", "The maker cut energy by 24% in halls."),
        ("marked", "E7", "The tenant tests each box."),
        ("marked", "E8", "The turndown of B-1 is 5:1."),
        ("removed", "E6", "Pump P-2 moves 90 gpm through Type K copper."),
        ("marked", "E1", "The boiler's maximum turndown is 10:1."),
        ("marked", "E2", "Return water reduced efficiency by 4.5%."),
        ("marked", "E2", "Return water did not increase efficiency."),
        ("marked", "E3", "The flue shall be PVC."),
        ("marked", "E1", "Boiler turndown and output protect against costly cycling."),
        ("removed", "E1", "The boiler's output is 440 MBH."),
        ("removed", "E1", "The boiler's output is 1,440 kW."),
        ("removed", "E1", "The boiler's output is 3 MBH."),
        ("removed", "E1", "The boiler's output is 2024 MBH."),
        ("removed", "E1", "The boiler's turndown is 1:1."),
        ("removed", "E1", "Boiler B-10 has an output of 1,440 MBH."),
        ("removed", "E1", "The boiler's turndown follows the ASHRAE Handbook."),
        ("removed", "E1", "Smith reports a boiler turndown of 10:1."),
        ("removed", "E1", "The boiler turndown is 10:1 [2]."),
        ("removed", "E1", "The boiler turndown is 10:1, see other.pdf."),
        ("removed", "E1", "The boiler turndown is 10:1 (doi:10.1000/xyz)."),
        ("removed", "E1", 'The boiler has "an output ... a turndown".'),
        ("removed", "E1", "The boiler has “a high turndown and output."),
        ("removed", "E2", "Verne (2019) found that return water increased efficiency."),
        ("removed", "E2", "Return water increased efficiency over twenty-four months."),
        ("removed", "E2", "Return water of 120°C increased efficiency."),
        ("removed", "E2", "Return water increased efficiency by 130%."),
        ("removed", "E2", "The boiler's output is 1,440 MBH."),
        ("removed", "E3", "Slope the flue down to 20 F outdoors."),
        ("removed", "E4", "The design flow is 94 cfm."),
        ("removed", "E4", "Owls nest in barns."),
    ],
)
def test_a_sentence_is_held_to_its_evidence(expected, cited, text):
    assert fate(text, cited) == expected


def test_each_sentence_keeps_only_the_ids_that_bear_on_it():
    text = "The boiler's output is 1,440 MBH [E1]. The flue shall not be PVC. It weighs 7 lb."
    first, second, third = checked(text, "E3", "E4", "E9")
    assert first == {"text": "The boiler's output is 1,440 MBH.", "evidence": ["E1"], "doubt": ""}
    assert second["evidence"] == ["E3"] and isinstance(third, Refusal)


PIECES = ["10", ":1", "1/", "0", ",000", "-", ".", " ", "\n", '"', "“", "boiler ", "A. ", "½", "٣"]
PIECES += ["twenty ", "one ", "MBH", "[E1]", "(", "...", "turndown ", "İ", "ſix ", "9" * 40]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=150).map("".join))
def test_any_text_is_cut_without_loss_and_checked_without_a_fault(text):
    passages = list(cut(text))
    assert "".join("".join(passages).split()) == "".join(text.split())
    assert all(len(one) < 1.2 * LONGEST for one in passages)
    offered = {"E1": OFFERED["E1"] | {"quote": text}}
    for one in check(text, ["E1"], offered, "", CATALOGUE):
        assert isinstance(one, Refusal) or one["evidence"] == ["E1"]


@pytest.mark.parametrize(
    ("question", "earlier", "queries"),
    [
        ("What do our specs say about boiler turndown?", [], ["boiler turndown"]),
        ("Which filters and dampers do RTUs need?", [], ["filters rtus", "dampers rtus"]),
        ("And the warranty?", ["How loud is a chiller?"], ["chiller warranty"]),
        ("What about pump seals?", ["How loud is a chiller?"], ["pump seals"]),
        ("Why?", ["How loud is a chiller?"], ["loud chiller"]),
        ("What is it?", [], []),
    ],
)
def test_rules_make_queries_of_a_question(question, earlier, queries):
    assert queries_by_rule(question, earlier, CATALOGUE) == queries


def test_other_spellings_are_found_and_a_list_of_contents_is_not():
    pages = [
        "Rooftop unit turn-down ........ 2",
        "Each rooftop unit shall have a turn down of 5:1.",
        "Each rooftop unit shall have its flashing turned down.",
    ]
    found = best_passages(concepts("RTU turndown", CATALOGUE), [Reading(ORIGIN, pages, 1)], 5)
    assert [match.passage["page"] for match in found] == [2]
