"""The comments as a contractor reads them."""

import io

import docx

from core.reports.comments import comments_of
from core.reports.firm import Firm
from core.reports.letter import letter_bytes
from tests.workbench.reviews import SPEC, reviewed, submittal

DOOR = "C. Provide a hinged burner door."


def comments(clauses, after=""):
    review = reviewed(submittal(after), spec=SPEC.replace(DOOR, clauses))
    return {comment.title: comment for comment in comments_of(review)}


def test_a_sentence_that_is_broken_twice_by_one_value_makes_one_comment():
    clause = "C. Ignition shall be by hot surface igniter; spark ignition is not acceptable."
    made = comments(clause, "Ignition: direct spark")
    (comment,) = [own for own in made.values() if "spark" in own.text.lower()]
    assert len(comment.findings) == 2
    assert "hot surface is required" in comment.text and "not acceptable" in comment.text


def test_an_open_sentence_is_quoted_whole_and_its_open_part_is_named():
    clause = "C. Provide a hinged burner door and a flame sight glass."
    made = comments(clause, "The boiler has a hinged burner door.")
    assert made["Specification 2.2"].items == [f"2.2.C: “{clause[3:]}” Open: flame sight glass."]


def test_a_long_specification_makes_one_request_for_a_statement():
    parts = ["lifting lug", "drain cock", "sight glass", "air vent", "test port"]
    articles = [
        f"2.{number} BOILER TRIM\n"
        + "\n".join(
            f"{letter}. Provide a {part}." for letter, part in zip("ABCDE", parts, strict=True)
        )
        for number in range(3, 12)
    ]
    made = comments("\n".join([DOOR, *articles]))
    assert not [title for title in made if title.startswith("Specification")]
    (line,) = made["Statement of compliance with the specification"].items
    assert line.startswith("2.2.C, 2.3 (all), 2.4 (all)") and line.endswith("2.11 (all)")


def test_a_shortfall_in_percent_is_not_given_as_a_percentage_of_it():
    review = reviewed(submittal(thermal="91"))
    texts = [comment.text for comment in comments_of(review)]
    assert any("is below the minimum of 92 percent" in text for text in texts)


def test_the_pages_of_open_clauses_are_given_as_runs():
    made = comments(f"{DOOR}\n---\nD. Provide a drain cock.\n---\n---\nE. Provide an air vent.")
    assert made["Specification 2.2"].references == ["Specification: p. 1-2, 4"]


def test_the_letter_is_signed_on_the_page_of_its_wording():
    firm = Firm()
    letter = docx.Document(io.BytesIO(letter_bytes(reviewed(), firm)))
    (closing,) = [own for own in letter.paragraphs if "Reviewed by" in own.text]
    assert closing.text.startswith(firm.wording) and closing.paragraph_format.keep_together
