"""A small boiler project, reviewed in memory as the Expert would review it."""

from core.review.catalogue import load_catalogue
from core.review.compare import Options, compare
from core.review.findings import digest
from core.review.model import Input
from core.workbench.addenda.amendments import Amendments
from core.workbench.addenda.naming import title_of
from core.workbench.aids import add_aids
from core.workbench.conclusion import conclude
from core.workbench.decisions import Reviewer
from core.workbench.following import follow
from tests.review.builders import document, texts

SCHEDULE = """
    BOILER SCHEDULE |
    TAG | MODEL   | INPUT (MBH) | OUTPUT (MBH) | MOCP (A) | OPERATING WEIGHT (LB) | V/PH/HZ  | NOTES
    B-1 | HX-1500 | 1,500       | 1,440        | 20       | 2,100                 | 120/1/60 | 1
    B-2 | HX-1500 | 1,500       | 1,440        | 20       | 2,100                 | 120/1/60 | 1

    NOTES:
    1. PROVIDE CONDENSATE NEUTRALIZATION KIT.
"""
SPEC = """
    SECTION 23 52 16 - CONDENSING BOILERS
    PART 1 - GENERAL
    1.1 SUMMARY
    A. This Section includes gas-fired condensing boilers.
    PART 2 - PRODUCTS
    2.1 MANUFACTURERS
    A. Provide products by one of the following:
    1. Hearthline.
    2. Quillon Thermal.
    2.2 CONDENSING BOILERS
    A. Thermal Efficiency: Minimum 92 percent.
    B. NOx emissions shall not exceed 20 ppm.
    C. Provide a hinged burner door.
    PART 3 - EXECUTION
    END OF SECTION
"""
RATINGS = {
    "Model": "HX-1500",
    "Input (MBH)": "1,500",
    "Output (MBH)": "1,400",
    "MOCP (A)": "25",
    "Operating weight (lb)": "2,000",
    "Power supply (V/Ph/Hz)": "120/1/60",
    "Thermal efficiency (%)": "94",
    "NOx emissions (ppm)": "25",
}


def submittal(after="", **changed):
    """Each keyword is a label's first word, with one value or a value for each boiler."""
    lines = ["Manufacturer: Hearthline", "Condensing Boiler", "", "Tag | B-1 | B-2"]
    for label, usual in RATINGS.items():
        value = changed.pop(label.split()[0].lower(), usual)
        if value is not None:
            lines.append(" | ".join([label, *([value] * 2 if isinstance(value, str) else value)]))
    lines += [f"{label} | {value} | {value}" for label, value in changed.items()]
    return "\n".join([*lines, "", after])


def reviewed(
    data=None,
    schedule=SCHEDULE,
    spec=SPEC,
    addenda=(),
    previous=None,
    decisions=(),
    equipment="boiler",
):
    given = {"schedule": schedule, "submittal": data or submittal(), "spec": spec}
    roles = {r: [document(own, f"{r}.pdf")] if own else [] for r, own in given.items()}
    extra = [document(own, f"addendum{n}.pdf") for n, own in enumerate(addenda)]
    amendments = Amendments(extra, {own.name: title_of(texts(own)) for own in extra})
    roles["spec"] += amendments.sections
    options = Options(amend=amendments.amend)
    comparison = compare(*roles.values(), equipment, load_catalogue(), options)
    amendments.show(comparison)
    review = comparison.review
    review.inputs = [Input(f"{r}.pdf", r, digest(own)) for r, own in given.items() if own]
    review.inputs += [Input(own.name, "addendum", own.name) for own in extra]
    add_aids(comparison, roles["submittal"])
    if previous:
        follow(review, previous, roles["submittal"], load_catalogue())
    return conclude(review, decisions)


def reviewer(review):
    return Reviewer(review, "R. Vale", "2026-03-02T09:30:00-05:00")


def among(findings, words, tag=None):
    """The one finding of a list whose name holds the words."""
    (found,) = [
        f for f in findings if words.lower() in f.attribute.lower() and tag in (None, f.tag)
    ]
    return found
