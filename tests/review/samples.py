"""One tagged unit by an invented maker, whose schedule, data sheet and clauses a test fills in."""

from tests.review.builders import described, findings, review

TAGS = {
    "boiler": "B-1",
    "chiller": "CH-1",
    "pump": "P-1",
    "air handling unit": "AHU-1",
    "rooftop unit": "RTU-1",
    "exhaust fan": "EF-1",
    "VAV terminal": "VAV-1",
    "fan coil unit": "FCU-1",
    "cooling tower": "CT-1",
    "heat exchanger": "HX-1",
    "unit heater": "UH-1",
    "split system": "AC-1",
    "water heater": "WH-1",
    "luminaire": "L1",
    "panelboard": "LP-1",
    "transformer": "T-1",
    "generator": "G-1",
    "variable frequency drive": "VFD-1",
    "valve": "V-1",
    "expansion tank": "ET-1",
    "plumbing fixture": "WC-1",
}
OPEN = ("review", "not_shown")


def _lines(listed):
    return "\n".join(listed.split("; "))


def schedule_of(columns, equipment="boiler"):
    """`columns` is `HEADER = value; HEADER = value`."""
    pairs = [column.split(" = ") for column in columns.split("; ") if column]
    return f"""
        {equipment.upper()} SCHEDULE |
        {" | ".join(["TAG", "MANUFACTURER", "MODEL", *(header for header, _ in pairs)])}
        {" | ".join([TAGS.get(equipment, "X-1"), "Acme", "AX-100", *(value for _, value in pairs)])}
    """


def sheet_of(lines, equipment="boiler"):
    """`lines` is `Label: value; Label: value`."""
    return f"""
        # {equipment.title()} Submittal
        Tag: {TAGS.get(equipment, "X-1")}
        Manufacturer: Acme
        Model: AX-100
        {_lines(lines)}
    """


def spec_of(clauses, equipment="boiler"):
    """`clauses` is `Sentence.; Sentence.`"""
    lettered = zip("ABCDEFGHIJKLMN", clauses.split("; "), strict=False)
    paragraphs = "\n".join(f"{letter}. {clause}" for letter, clause in lettered)
    return f"""
        SECTION 230000 - {equipment.upper()}S
        PART 2 - PRODUCTS
        2.1 {equipment.upper()}S
        {paragraphs}
        END OF SECTION
    """


def judged(columns, lines, clauses=None, equipment="boiler", **options):
    return review(
        schedule_of(columns, equipment),
        sheet_of(lines, equipment),
        clauses and spec_of(clauses, equipment),
        equipment,
        **options,
    )


def expect(result, status, words="", tag=None):
    """The findings on those words, the scheduled maker and model aside, have the status.

    A tuple allows any of several. Of a requirement split into findings, one must have it, and the
    others may comply.
    """
    found = findings(result, words, tag)
    if not words:
        found = [f for f in found if not (f.schedule and f.schedule.value in ("Acme", "AX-100"))]
    statuses = {finding.status for finding in found}
    allowed = {status} if isinstance(status, str) else set(status)
    assert statuses & allowed and statuses <= {*allowed, "complies"}, (
        f"expected {status} on {words!r}:\n{described(result)}"
    )


def verdicts(result):
    """What must not change when only the form of the documents does."""
    return sorted((f.tag or "", f.attribute.lower(), f.status) for f in result.findings)
