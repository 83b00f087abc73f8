"""Units, electrical data, bases of rating and ways of printing that mislead a quick reader."""

import pytest

from tests.review.builders import findings, pick, review
from tests.review.samples import OPEN, expect, judged, sheet_of

NO_PASS = ("deviates", *OPEN)
CASE = ("equipment", "columns", "lines", "status")


@pytest.mark.parametrize(
    CASE,
    [
        ("boiler", "OUTPUT (MBH) = 1,440", "Output: 1,440,000 Btu/h", "complies"),
        ("boiler", "OUTPUT (MBH) = 1,440", "Output: 1.44 MMBH", "complies"),
        ("boiler", "OUTPUT (MBH) = 1,440", "Output: 422 kW", "complies"),
        ("boiler", "OUTPUT (MBH) = 1,440", "Output: 410 kW", "deviates"),
        ("boiler", "OUTPUT (MBH) = 1,000", "Output: 293 kW", "complies"),
        ("boiler", "OUTPUT (MBH) = 1,000", "Output: 292 kW", "deviates"),
        ("boiler", "OUTPUT (MBH) = 1,000", "Output: 999 MBH", "deviates"),
        ("boiler", "OUTPUT (MBH) = 1,400", "Output: 1 MMBH", NO_PASS),
        ("boiler", "OUTPUT (MBH) = 1,000", "Output: 999,600 Btu/h", "deviates"),
        ("boiler", "OUTPUT (MBH) = 1,000", "Electrical power: 300 kW", OPEN),
        ("boiler", "OUTPUT (MBH) = 3,347", "Output: 100 BHP", "complies"),
        ("boiler", "OUTPUT (BHP) = 100", "Output: 3,000 MBH", "deviates"),
        ("boiler", "INPUT (MBH) = 1,000", "Power input: 1.2 kW", OPEN),
        ("chiller", "CAPACITY (TONS) = 100", "Cooling capacity: 1,200 MBH", "complies"),
        ("chiller", "CAPACITY (TONS) = 100", "Cooling capacity: 340 kW", "deviates"),
        ("chiller", "CAPACITY (TONS) = 100", "Nominal capacity: 100 tons", OPEN),
        (
            "chiller",
            "CAPACITY (TONS) = 100",
            "Nominal tons: 100; Net capacity: 94 tons",
            "deviates",
        ),
        ("pump", "BHP = 10", "Shaft power: 7.4 kW", "complies"),
        ("pump", "BHP = 10", "Shaft power: 8 kW", "deviates"),
        ("pump", "MOTOR HP = 5", "Brake horsepower: 5 bhp", OPEN),
        ("pump", "BHP = 5", "Motor size: 5 hp", OPEN),
        ("pump", "HEAD (FT) = 60", "Head: 26 psi", "complies"),
        ("pump", "HEAD (FT) = 60", "Head: 18.3 m", "complies"),
        ("pump", "HEAD (FT) = 60", "Head: 60 psi", "deviates"),
        ("boiler", "PRESSURE RATING (PSIG) = 125", "Pressure rating: 125 psia", NO_PASS),
        ("exhaust fan", "ESP (IN WG) = 1.0", "External static pressure: 249 Pa", "complies"),
        ("exhaust fan", "ESP (IN WG) = 1.0", "External static pressure: 200 Pa", "deviates"),
        ("exhaust fan", "ESP (IN WG) = 1.0", 'External static pressure: 1.0" w.c.', "complies"),
        ("rooftop unit", "ESP (IN WG) = 1.0", "Total static pressure: 1.5 in wg", OPEN),
        ("exhaust fan", "CFM = 1,000", "Airflow: 472 L/s", "complies"),
        ("exhaust fan", "CFM = 1,000", "Airflow: 1,000 m³/h", "deviates"),
        ("pump", "GPM = 100", "Flow: 6.3 L/s", "complies"),
        ("pump", "GPM = 100", "Flow: 100 gph", NO_PASS),
        ("pump", "GPM = 100", "Flow: 6,000 gph", "complies"),
        ("boiler", "LWT (°F) = 140", "Leaving water temperature: 60 °C", "complies"),
        ("boiler", "LWT (°F) = 140", "Leaving water temperature: 65 °C", "deviates"),
        ("boiler", "TEMP RISE (°F) = 36", "Temperature rise: 20 °C", "complies"),
        ("boiler", "TEMP RISE (°F) = 68", "Temperature rise: 20 °C", "deviates"),
        ("rooftop unit", "EAT (°F) = 80/67", "Entering air DB/WB: 80/63 °F", "deviates"),
        ("chiller", "EER = 10", "Efficiency: 1.15 kW/ton", "complies"),
        ("chiller", "EER = 10", "Efficiency: 1.3 kW/ton", "deviates"),
        ("chiller", "IPLV (KW/TON) = 0.75", "IPLV: 15 Btu/Wh", "deviates"),
        ("chiller", "IPLV = 0.40", "IPLV: 0.45", NO_PASS),
    ],
)
def test_units_are_converted(equipment, columns, lines, status):
    expect(judged(columns, lines, equipment=equipment), status)


@pytest.mark.parametrize(
    CASE,
    [
        ("pump", "VOLTS = 120", "Voltage: 115 V", "complies"),
        ("pump", "VOLTS = 208", "Voltage: 200 V", "complies"),
        ("pump", "VOLTS = 240", "Voltage: 230 V", "complies"),
        ("pump", "VOLTS = 277", "Voltage: 265 V", "complies"),
        ("pump", "VOLTS = 480", "Voltage: 460 V", "complies"),
        ("pump", "VOLTS = 600", "Voltage: 575 V", "complies"),
        ("pump", "VOLTS = 208", "Voltage: 230 V", "deviates"),
        ("panelboard", "VOLTS = 480", "Voltage: 460 V", "deviates"),
        ("generator", "VOLTS = 480", "Voltage: 460 V", "deviates"),
        ("pump", "V/PH/HZ = 208/1/60", "Power supply: 208-230/1/60", "complies"),
        ("pump", "V/PH/HZ = 208/1/60", "Power supply: 208/230-60-1", "complies"),
        ("pump", "V/PH/HZ = 208/1/60", "Power supply: 1/60/208-230", "complies"),
        ("pump", "V/PH/HZ = 208/1/60", "Power supply: 208-230/3/60", "deviates"),
        ("pump", "V/PH/HZ = 208/1/60", "Power supply: 208/1/50", "deviates"),
        ("pump", "ELECTRICAL = 460V 3Ø", "Power: 460 volts, three phase", "complies"),
        ("pump", "VOLTS = 480", "Voltage: 230/460 V", "complies"),
        ("pump", "VOLTS = 277", "Voltage: 230/460 V", "deviates"),
        ("panelboard", "VOLTAGE = 208Y/120", "Voltage: 120/208 V", "complies"),
        ("panelboard", "VOLTAGE = 208Y/120", "Voltage: 120/240 V", "deviates"),
        ("panelboard", "VOLTAGE = 208Y/120", "Voltage: 120 V", NO_PASS),
        ("luminaire", "VOLTS = 208", "Input voltage: 120-277 V", "complies"),
        ("luminaire", "VOLTS = 347", "Input voltage: 120-277 V", "deviates"),
        ("pump", "VOLTS = 460; FLA = 8", "Voltage: 230/460 V; FLA: 14/7", "complies"),
        ("pump", "VOLTS = 230; FLA = 8", "Voltage: 230/460 V; FLA: 14/7", "deviates"),
        ("rooftop unit", "MOP = 50", "MOCP: 45 A", "deviates"),
        ("rooftop unit", "MOCP = 50", "Maximum fuse or breaker size: 50 A", "complies"),
        ("rooftop unit", "MAX BREAKER (A) = 50", "Maximum fuse (fuses only): 50 A", NO_PASS),
        ("rooftop unit", "FLA = 30", "RLA: 20 A", OPEN),
        ("rooftop unit", "FLA = 30", "MCA: 25 A", OPEN),
        ("rooftop unit", "MCA = 30", "FLA: 20 A; LRA: 25 A", OPEN),
        ("rooftop unit", "RLA = 30", "LRA: 150 A", OPEN),
        ("rooftop unit", "SCCR (KA) = 65", "Breaker interrupting rating: 65 kAIC", OPEN),
        ("panelboard", "AIC = 22,000", "Interrupting rating: 22 kA", "complies"),
        ("panelboard", "AIC = 22,000 FULLY RATED", "AIC: 22,000 A series rated", NO_PASS),
    ],
)
def test_electrical_data(equipment, columns, lines, status):
    expect(judged(columns, lines, equipment=equipment), status)


@pytest.mark.parametrize(
    ("required", "stated", "status"),
    [
        ("3R", "NEMA 3", "complies"),
        ("3R", "NEMA 3S", "complies"),
        ("3R", "NEMA 4", "complies"),
        ("3R", "Type 4X", "complies"),
        ("3R", "NEMA 12", "deviates"),
        ("3R", "NEMA 1", "deviates"),
        ("12", "NEMA 4", "complies"),
        ("12", "NEMA 4X", "complies"),
        ("12", "NEMA 13", "complies"),
        ("12", "NEMA 3R", "deviates"),
        ("4", "NEMA 4X", "complies"),
        ("4", "NEMA 12", "deviates"),
        ("4X", "NEMA 4", "deviates"),
        ("4", "IP66", OPEN),
    ],
)
def test_enclosures_are_sets_and_not_numbers(required, stated, status):
    columns, lines = f"ENCLOSURE = NEMA {required}", f"Enclosure: {stated}"
    expect(judged(columns, lines, equipment="variable frequency drive"), status)


@pytest.mark.parametrize(
    CASE,
    [
        ("boiler", "OUTPUT (MBH) = 950", "Input: 1,000 MBH", OPEN),
        ("boiler", "INPUT (MBH) = 1,000", "Output: 950 MBH", OPEN),
        ("boiler", "MBH = 950", "Input: 1,000 MBH; Output: 900 MBH", "review"),
        ("boiler", "OUTPUT (MBH) = 950", "Size: 1,000 MBH", OPEN),
        ("boiler", "OUTPUT (MBH) = 950", "MBH: 1,000", OPEN),
        ("boiler", "NET OUTPUT (MBH) = 900", "Gross output: 950 MBH", OPEN),
        (
            "boiler",
            "NET OUTPUT (MBH) = 900",
            "Gross output: 950 MBH; Net rating: 826 MBH",
            "deviates",
        ),
        ("boiler", "THERMAL EFF (%) = 94", "Combustion efficiency: 96%", OPEN),
        ("boiler", "THERMAL EFF (%) = 94", "AFUE: 96%", OPEN),
        ("boiler", "AFUE (%) = 94", "Thermal efficiency: 96%", OPEN),
        ("boiler", "THERMAL EFF (%) = 94", "Thermal efficiency: up to 99%", "review"),
        ("rooftop unit", "EER = 12", "EER2: 12.5", OPEN),
        ("rooftop unit", "EER = 12", "IEER: 15; SEER: 16", OPEN),
        ("rooftop unit", "SEER2 = 15", "SEER: 16", OPEN),
        ("chiller", "NPLV (KW/TON) = 0.40", "IPLV: 0.35 kW/ton", OPEN),
        ("chiller", "EER = 10", "IPLV: 15 EER", OPEN),
        ("boiler", "TURNDOWN = 10:1", "Turndown: 1:10", "complies"),
        ("boiler", "TURNDOWN = 10:1", "Minimum firing rate: 10%", "complies"),
        ("boiler", "TURNDOWN = 10:1", "Turndown: 20%", "deviates"),
        ("boiler", "TURNDOWN = 10:1", "Turndown: 5 to 1", "deviates"),
        ("boiler", "TURNDOWN = 10:1", "Plant turndown: 20:1", OPEN),
        ("boiler", "TURNDOWN = 10:1", "Turndown: 5:1 per boiler, 20:1 for the plant", NO_PASS),
        ("boiler", "WEIGHT (LB) = 1,000", "Shipping weight: 900 lb", OPEN),
        ("boiler", "WEIGHT (LB) = 1,000", "Dry weight: 900 lb", OPEN),
        (
            "boiler",
            "WEIGHT (LB) = 1,000",
            "Dry weight: 900 lb; Operating weight: 1,100 lb",
            "deviates",
        ),
        (
            "rooftop unit",
            "WEIGHT (LB) = 1,000",
            "Unit weight: 950 lb; Roof curb weight: 150 lb",
            NO_PASS,
        ),
        ("exhaust fan", "SOUND POWER (dBA) = 70", "Sound pressure: 60 dBA", OPEN),
        ("exhaust fan", "SONES = 12", "Sound level: 10 dBA", OPEN),
        ("VAV terminal", "NC = 30", "Sound power: 28 dB", OPEN),
        ("chiller", "SOUND AT 3 FT (dBA) = 75", "Sound pressure at 30 ft: 70 dBA", OPEN),
        ("chiller", "SOUND POWER 125 HZ (DB) = 80", "Sound power 4000 Hz: 60 dB", OPEN),
        ("air handling unit", "CASING GAUGE = 20", "Casing: 18 gauge", "complies"),
        ("air handling unit", "CASING GAUGE = 20", "Casing: 22 gauge", "deviates"),
        ("panelboard", "MIN LUG WIRE SIZE = 2 AWG", "Lug wire size: 6 AWG", NO_PASS),
        ("panelboard", "MIN WIRE SIZE = 2/0 AWG", "Wire size: 1/0 AWG", NO_PASS),
        ("split system", "HEATING AT 5°F (MBH) = 30", "Heating capacity at 47°F: 32 MBH", OPEN),
        (
            "water heater",
            "RECOVERY AT 100°F RISE (GPH) = 200",
            "Recovery at 70°F rise: 210 gph",
            NO_PASS,
        ),
    ],
)
def test_only_values_on_the_same_basis_are_compared(equipment, columns, lines, status):
    expect(judged(columns, lines, equipment=equipment), status)


@pytest.mark.parametrize(
    ("column", "line", "status"),
    [
        ("AMBIENT (°F) = 95", "Ambient temperature: 95 °F", "complies"),
        ("AMBIENT (°F) = 105", "Ambient temperature: 95 °F", "review"),
        ("LWT (°F) = 42", "Leaving water temperature: 46 °F", "review"),
        ("ALTITUDE (FT) = 5,000", "Altitude: 0 ft", "review"),
        ("GLYCOL (%) = 30", "Glycol: 0%", "review"),
    ],
)
def test_a_capacity_at_other_conditions_proves_nothing(column, line, status):
    columns, lines = f"CAPACITY (TONS) = 100; {column}", f"Cooling capacity: 102 tons; {line}"
    expect(judged(columns, lines, equipment="chiller"), status, "capacity")


@pytest.mark.parametrize(
    ("columns", "lines", "status"),
    [
        ("GAS CONN (IN) = 1-1/2", "Gas connection: 1.5 in", "complies"),
        ("GAS CONN (IN) = 1 1/2", 'Gas connection: 1½"', "complies"),
        ("GAS CONN (IN) = 1½", 'Gas connection: 1-1/4"', "deviates"),
        ("GAS CONN (IN) = 1-1/2", 'Gas connection: 11/2"', ("complies", "review")),
        ("GAS CONN (IN) = 1/2", "Gas connection: DN15", "complies"),
        ("GAS CONN (IN) = 2-Jan", 'Gas connection: 2"', OPEN),
        ("WIDTH = 3'-6\"", "Width: 42 in", "complies"),
        ("WIDTH = 3'-6\"", "Width: 43 in", "deviates"),
        ("L x W x H (IN) = 60 x 30 x 70", "Dimensions (H x W x L): 70 x 30 x 60 in", "complies"),
        ("L x W x H (IN) = 60 x 30 x 70", "Dimensions (H x W x L): 60 x 30 x 70 in", "deviates"),
        ("L x W x H (IN) = 60 x 30 x 70", "Height: 70 in; Length: 60 in; Width: 34 in", "deviates"),
        ("OUTPUT MBH (KW) = 1,500 (440)", "Output: 1,500 MBH", "complies"),
        ("OUTPUT MBH (KW) = 1,500 (440)", "Output: 450 MBH", "deviates"),
        ("OUTPUT (MBH) = 1,500", "Output, MBH (kW): 1,500 (440)", "complies"),
        ("OUTPUT (MBH) = 1,500", "Output, kW (MBH): 410 (1,400)", "deviates"),
        ("OUTPUT (MBH) = 90", "Output (MBH): 89²", "deviates"),
        ("OUTPUT (MBH) = 950¹", "Output¹: 960 MBH", "complies"),
        ("OUTPUT (MBH) = 950 (2)", "Output (MBH): 960*", "complies"),
        ("WPD (FT) = 5", "Water pressure drop: -", OPEN),
        ("WPD (FT) = 5", "Water pressure drop (ft): N/A", OPEN),
        ("WPD (FT) = 5", "Water pressure drop (ft): TBD", OPEN),
        ("FLOW SWITCH = YES", "Flow switch: optional", OPEN),
        ("FLOW SWITCH = YES", "A flow switch is available.", OPEN),
        ("FLOW SWITCH = YES", "Flow switch: by others", NO_PASS),
    ],
)
def test_values_are_read_as_they_are_meant(columns, lines, status):
    expect(judged(columns, lines), status)


@pytest.mark.parametrize("blank", ["-", "--", "—", "N/A", "NA", ""])
def test_an_empty_cell_is_neither_zero_nor_the_value_above(blank):
    schedule = f"""
        BOILER SCHEDULE |
        TAG | OUTPUT (MBH) | WPD (FT)
        B-2 | 900 | 3
        B-1 | 900 | {blank}
    """
    result = review(schedule, sheet_of("Output: 900 MBH; Water pressure drop: 5 ft"))
    assert pick(result, "output", "B-1").status == "complies"
    assert {f.status for f in findings(result, "WPD", "B-1")} <= {"not_applicable"}


@pytest.mark.parametrize(
    ("clause", "lines", "status"),
    [
        ("Working pressure: [125] [160] psig.", "Working pressure: 160 psig", "review"),
        ("Working pressure: <Insert value> psig.", "Working pressure: 160 psig", "review"),
        ("Working pressure: 160 psig [1103 kPa].", "Working pressure: 160 psig", "complies"),
        ("Working pressure: 160 psig [1103 kPa].", "Working pressure: 125 psig", "deviates"),
        ("Casing: minimum 20 gauge steel.", "Casing: 18 gauge steel", "complies"),
        ("Casing: minimum 20 gauge steel.", "Casing: 22 gauge steel", "deviates"),
    ],
)
def test_clauses_are_read_as_they_are_meant(clause, lines, status):
    expect(judged("", lines, clause), status)


@pytest.mark.parametrize(
    ("pages", "status"),
    [
        ("A. {clause}", OPEN),
        ("A. {clause} | Comply", OPEN),
        ("A. {clause} COMPLY", OPEN),
        ("A. {clause} | Comply\n---\nThermal efficiency: 92%", "deviates"),
        ("A. {clause} | Comply\n---\nThermal efficiency: 96%", "complies"),
    ],
)
def test_a_copied_clause_and_a_claim_are_not_evidence(pages, status):
    clause = "Boiler shall have a minimum thermal efficiency of 95 percent."
    copied = "\n---\nSpecification compliance\n2.1 BOILERS\n" + pages.format(clause=clause)
    expect(judged("", copied, clause), status)
