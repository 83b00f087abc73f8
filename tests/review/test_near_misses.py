"""Evidence that looks as if it complied, and does not. A false pass is the worst fault."""

import pytest

from tests.review.builders import review
from tests.review.samples import OPEN, expect, judged, schedule_of, sheet_of

NO_PASS = ("deviates", *OPEN)


@pytest.mark.parametrize(
    ("equipment", "columns", "lines"),
    [
        ("boiler", "OUTPUT (MBH) = 900", "Output: 800 MBH (previous model: 950 MBH)"),
        (
            "boiler",
            "OUTPUT (MBH) = 900",
            "Output at sea level: 950 MBH; Output at site altitude: 800 MBH",
        ),
        ("boiler", "OUTPUT (MBH) = 900", "Item | Specified | Submitted; Output (MBH) | 900 | 850"),
        ("boiler", "OUTPUT (MBH) = 900", "Item | Required | Actual; Output (MBH) | 900 | 850"),
        ("boiler", "INPUT (MBH) = 1,000", "Minimum input: 200 MBH"),
        ("boiler", "INPUT (MBH) = 1,000", "Input (min/max): 240/1,200 MBH"),
        ("boiler", "INPUT (MBH) = 1,000", "Input: 240 - 1,200 MBH"),
        (
            "boiler",
            "THERMAL EFF (%) = 95",
            "Thermal efficiency at low fire: 99%; Thermal efficiency at high fire: 93%",
        ),
        ("boiler", "THERMAL EFF (%) = 95", "Thermal efficiency: 92-98%"),
        ("boiler", "MAWP (PSI) = 160", "Hydrostatic test pressure: 240 psi"),
        ("boiler", "MAWP (PSI) = 160", "Working pressure: 80 psi (160 psi optional)"),
        ("boiler", "NOX (PPM) = 20", "CO: 15 ppm"),
        ("boiler", "NOX (PPM) = 20", "NOx: <30 ppm"),
        ("boiler", "NOX (PPM) = 20", "NOx: 30 ppm, 9 ppm with optional burner"),
        ("boiler", "VOLTS = 120", "Control voltage: 120 V; Power supply: 480 V"),
        ("boiler", "FUEL = PROPANE", "Fuel: natural gas (propane conversion kit available)"),
        ("boiler", "FUEL = PROPANE", "Not for use with propane."),
        ("boiler", "HEIGHT (IN) = 60", "Height to gas connection: 40 in"),
        ("boiler", "WIDTH (IN) = 30", "Side clearance: 24 in"),
        ("boiler", "GAS CONN (IN) = 2", "Water connection: 2 in"),
        ("boiler", "FLOW SWITCH = YES", "No flow switch is required."),
        ("boiler", "FLOW SWITCH = YES", "# Exclusions; Flow switch; Rigging"),
        ("boiler", "FLOW SWITCH = YES", "Not included:; • Flow switch; • Rigging"),
        ("boiler", "FLOW SWITCH = YES", "Supplied without flow switch."),
        ("pump", "HEAD (FT) = 60", "Shutoff head: 60 ft"),
        ("pump", "EFFICIENCY (%) = 75", "Motor efficiency: 91%"),
        ("pump", "EFFICIENCY (%) = 75", "Efficiency at BEP: 80%; Duty point efficiency: 70%"),
        ("pump", "NPSHR (FT) = 10", "NPSH available: 8 ft"),
        ("rooftop unit", "TOTAL COOLING (MBH) = 120", "Heating capacity: 125 MBH"),
        ("rooftop unit", "SENSIBLE (MBH) = 90", "Total cooling capacity: 95 MBH"),
        ("rooftop unit", "SUPPLY CFM = 4,000", "Condenser fan airflow: 4,000 cfm"),
        ("rooftop unit", "SUPPLY CFM = 4,000", "Airflow range: 3,000 - 5,000 cfm"),
        (
            "rooftop unit",
            "MCA = 40",
            "MCA without electric heat: 35 A; MCA with electric heat: 60 A",
        ),
        ("rooftop unit", "WEIGHT (LB) = 1,200", "Economizer weight: 400 lb"),
        ("rooftop unit", "FILTER = MERV 13", "Filters: MERV 8 (rack accepts MERV 13)"),
        ("rooftop unit", "DISCONNECT = FUSED", "Non-fused disconnect"),
        ("rooftop unit", "SCCR (KA) = 65", "SCCR: 5 kA (65 kA optional)"),
        ("chiller", "EVAPORATOR WPD (FT) = 15", "Condenser pressure drop: 10 ft"),
        (
            "water heater",
            "STORAGE (GAL) = 80",
            "Nominal capacity: 80 gal; Actual storage capacity: 72 gal",
        ),
        ("luminaire", "LUMENS = 4,000", "Source lumens: 4,400; Delivered lumens: 3,600"),
        ("luminaire", "WATTS = 35", "Emergency battery: 10 W"),
        ("panelboard", "BUS MATERIAL = COPPER", "Bus: aluminum; Ground bar: copper"),
        ("panelboard", "BUS MATERIAL = COPPER", "Lugs accept copper wire."),
    ],
)
def test_a_scheduled_value_is_not_met_by_its_lookalike(equipment, columns, lines):
    expect(judged(columns, lines, equipment=equipment), NO_PASS)


@pytest.mark.parametrize(
    ("clause", "lines"),
    [
        ("Heat exchanger shall be stainless steel.", "Burner: stainless steel"),
        (
            "Heat exchanger shall be stainless steel.",
            "Aluminum heat exchanger with stainless steel burner.",
        ),
        ("Heat exchanger shall be 316L stainless steel.", "Heat exchanger: stainless steel"),
        ("Heat exchanger shall be 316L stainless steel.", "Heat exchanger: 304 stainless steel"),
        ("Boiler shall be listed to UL 795.", "Listed to UL 726"),
        ("Boiler shall be UL listed.", "Motor is UL listed."),
        ("Boiler shall be built to ASME Section I.", "Built to ASME Section IV"),
        ("Provide two low water cutoffs.", "One low water cutoff"),
        ("Provide a modulating burner.", "Two-stage burner"),
        ("Provide BACnet/IP communication.", "Communication: BACnet MS/TP"),
        (
            "Provide a 10-year heat exchanger warranty.",
            "Burner warranty: 10 years; Heat exchanger warranty: 5 years",
        ),
        ("Provide a 5-year parts and labor warranty.", "Warranty: 5 years, parts only"),
        ("Provide a five-year warranty.", "Warranty: 1 year, extendable to 5 years"),
        (
            "Provide a factory-installed flow switch.",
            "Flow switch: shipped loose for field installation",
        ),
        ("Boiler shall be factory fire tested.", "Factory hydrostatically tested"),
        ("Boiler shall not require a minimum flow.", "Minimum flow: 25 gpm"),
        (
            "Boiler shall operate at gas pressures down to 4 in. w.c.",
            "Minimum gas pressure: 7 in. w.c.",
        ),
        (
            "Jacket insulation shall be at least 2 inches thick.",
            "Gas connection: 2 in; Jacket insulation: 1 in",
        ),
    ],
)
def test_a_clause_is_not_met_by_its_lookalike(clause, lines):
    expect(judged("", lines, clause), NO_PASS)


@pytest.mark.parametrize(
    "other",
    [
        "B-10",
        "B-1A",
        "HB-1",
    ],
)
def test_a_tag_is_not_met_by_its_lookalike(other):
    schedule = schedule_of("OUTPUT (MBH) = 900") + f"{other} | Acme | AX-100 | 900"
    expect(
        review(schedule, sheet_of("Output: 900 MBH").replace("B-1", other)),
        "not_shown",
        "output",
        "B-1",
    )


@pytest.mark.parametrize(
    "other",
    [
        "AX-1000",
        "AX-10",
        "AX-110",
        "BX-100",
    ],
)
def test_a_model_is_not_met_by_its_lookalike(other):
    result = review(
        schedule_of("OUTPUT (MBH) = 900"), sheet_of("Output: 900 MBH").replace("AX-100", other)
    )
    expect(result, NO_PASS, "model")
