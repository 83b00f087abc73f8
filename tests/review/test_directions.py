"""Which way each family's values may differ from the scheduled ones."""

import pytest

from tests.review.builders import pick, review
from tests.review.samples import TAGS, expect, judged, schedule_of, sheet_of

# Submitted over scheduled: the shares that comply, and those that deviate.
SHARES = {
    "at least": ((1, 1.04), (0.97,)),
    "at most": ((1, 0.8), (1.03,)),
    "equal": ((1,), (0.8, 1.2)),
    "within": ((0.96, 1.04), (0.93, 1.07)),
    "within 7.5%": ((0.93, 1.07), (0.9, 1.1)),
}


def expect_each(equipment, column, lines, statuses):
    """One review of units that are scheduled alike, each submitted with one of the lines."""
    first = TAGS[equipment]
    tags = [f"{first[:-1]}{number}" for number in range(1, len(lines) + 1)]
    schedule = schedule_of(column, equipment).replace(f"{first} |", f"{', '.join(tags)} |")
    sheets = [
        sheet_of(line, equipment).replace(first, tag, 1)
        for tag, line in zip(tags, lines, strict=True)
    ]
    result = review(schedule, "\n---\n".join(sheets), equipment=equipment)
    for tag, status in zip(tags, statuses, strict=True):
        expect(result, status, tag=tag)


@pytest.mark.parametrize(
    ("equipment", "header", "number", "line", "direction"),
    [
        ("boiler", "SCCR (kA)", 65, "Short circuit current rating: {} kA", "at least"),
        ("boiler", "MCA", 20, "Minimum circuit ampacity: {} A", "at most"),
        ("boiler", "FLA", 16, "Full load amps: {}", "at most"),
        ("boiler", "MOCP", 25, "Maximum overcurrent protection: {} A", "equal"),
        ("boiler", "OPERATING WEIGHT (LBS)", 2000, "Operating weight: {} lb", "at most"),
        ("boiler", "HEIGHT (IN)", 80, "Height: {} in", "at most"),
        ("boiler", "SOUND (dBA)", 70, "Sound level: {} dBA", "at most"),
        ("boiler", "QTY", 5, "Quantity: {}", "equal"),
        ("boiler", "GAS CONN. (IN)", 2.5, "Gas connection: {} in", "equal"),
        ("boiler", "OUTPUT (MBH)", 900, "Gross output: {} MBH", "at least"),
        ("boiler", "THERMAL EFF. (%)", 90, "Thermal efficiency: {}%", "at least"),
        ("boiler", "TURNDOWN", 10, "Turndown ratio: {}:1", "at least"),
        ("boiler", "PRESSURE RATING (PSIG)", 125, "Maximum working pressure: {} psig", "at least"),
        ("boiler", "INPUT (MBH)", 1000, "Input: {} MBH", "at most"),
        ("boiler", "NOX (PPM)", 20, "NOx emissions: {} ppm", "at most"),
        ("boiler", "WPD (FT)", 10, "Water pressure drop: {} ft", "at most"),
        ("boiler", "MIN FLOW (GPM)", 25, "Minimum water flow: {} gpm", "at most"),
        ("boiler", "RELIEF VALVE (PSI)", 75, "Relief valve setting: {} psi", "equal"),
        ("boiler", "FLOW (GPM)", 100, "Water flow rate: {} gpm", "within"),
        ("chiller", "CAPACITY (TONS)", 100, "Cooling capacity: {} tons", "at least"),
        ("chiller", "EER", 10, "EER: {}", "at least"),
        ("chiller", "COP", 3, "COP: {}", "at least"),
        ("chiller", "NO. OF CIRCUITS", 2, "Refrigerant circuits: {}", "at least"),
        ("chiller", "FULL LOAD KW/TON", 0.6, "Full load efficiency: {} kW/ton", "at most"),
        ("chiller", "IPLV (KW/TON)", 0.4, "IPLV: {} kW/ton", "at most"),
        ("chiller", "IPLV (EER)", 16, "IPLV: {} Btu/Wh", "at least"),
        ("chiller", "EVAPORATOR WPD (FT)", 15, "Evaporator pressure drop: {} ft", "at most"),
        ("chiller", "CONDENSER WPD (FT)", 15, "Condenser pressure drop: {} ft H2O", "at most"),
        ("chiller", "MIN LOAD (%)", 20, "Minimum load: {}%", "at most"),
        ("chiller", "FOULING FACTOR", 0.001, "Fouling factor: {}", "equal"),
        ("pump", "EFFICIENCY (%)", 75, "Pump efficiency: {}%", "at least"),
        ("pump", "CASING RATING (PSI)", 175, "Maximum working pressure: {} psi", "at least"),
        ("pump", "NPSHR (FT)", 8, "NPSH required: {} ft", "at most"),
        ("pump", "BHP", 4, "Brake horsepower: {}", "at most"),
        ("pump", "MOTOR HP", 5, "Motor size: {} hp", "equal"),
        ("pump", "GPM", 200, "Flow: {} gpm", "within"),
        ("pump", "HEAD (FT)", 60, "Total dynamic head: {} ft", "within"),
        ("pump", "RPM", 1750, "Speed: {} rpm", "within"),
        ("air handling unit", "ESP (IN WG)", 2, "External static pressure: {} in wg", "at least"),
        ("air handling unit", "TOTAL COOLING (MBH)", 400, "Total capacity: {} MBH", "at least"),
        ("air handling unit", "SENSIBLE (MBH)", 300, "Sensible capacity: {} MBH", "at least"),
        ("air handling unit", "FILTER MERV", 13, "Filter rating: MERV {}", "at least"),
        ("air handling unit", "FACE VELOCITY (FPM)", 500, "Face velocity: {} fpm", "at most"),
        ("air handling unit", "FAN BHP", 8, "Fan brake horsepower: {} bhp", "at most"),
        ("air handling unit", "COIL APD (IN)", 0.8, "Coil air pressure drop: {} in wg", "at most"),
        ("air handling unit", "COIL WPD (FT)", 12, "Coil water pressure drop: {} ft", "at most"),
        ("air handling unit", "FPI", 10, "Fins per inch: {}", "at most"),
        ("air handling unit", "LEAKAGE (%)", 1, "Casing leakage: {}%", "at most"),
        ("air handling unit", "NO. OF FANS", 5, "Fan quantity: {}", "equal"),
        ("air handling unit", "SUPPLY CFM", 10000, "Supply airflow: {} cfm", "within"),
        ("air handling unit", "OUTSIDE AIR (CFM)", 2000, "Outdoor airflow: {} cfm", "within"),
        ("rooftop unit", "COOLING (MBH)", 120, "Gross cooling capacity: {} MBH", "at least"),
        ("rooftop unit", "HEATING OUTPUT (MBH)", 160, "Heating output: {} MBH", "at least"),
        ("rooftop unit", "IEER", 15, "IEER: {}", "at least"),
        ("rooftop unit", "COOLING STAGES", 2, "Cooling stages: {}", "at least"),
        ("rooftop unit", "E.S.P.", 1, "External static pressure: {} in. w.c.", "at least"),
        ("rooftop unit", "GAS INPUT (MBH)", 200, "Gas heat input: {} MBH", "at most"),
        ("rooftop unit", "BHP", 2, "Fan power: {} bhp", "at most"),
        ("rooftop unit", "CFM", 4000, "Airflow: {} cfm", "within"),
        ("exhaust fan", "SP (IN WG)", 0.5, "Static pressure: {} in. wg", "at least"),
        ("exhaust fan", "BHP", 0.5, "Operating power: {} bhp", "at most"),
        ("exhaust fan", "SONES", 10, "Sones: {}", "at most"),
        ("exhaust fan", "FAN RPM", 1200, "Fan speed: {} rpm", "at most"),
        ("exhaust fan", "MOTOR HP", 1, "Motor: {} hp", "equal"),
        ("exhaust fan", "CFM", 1500, "Air volume: {} cfm", "within"),
        ("VAV terminal", "REHEAT (MBH)", 20, "Heating capacity: {} MBH", "at least"),
        ("VAV terminal", "MAX NC", 30, "Discharge NC: {}", "at most"),
        ("VAV terminal", "APD (IN WG)", 0.4, "Air pressure drop: {} in wg", "at most"),
        ("VAV terminal", "WPD (FT)", 3, "Water pressure drop: {} ft", "at most"),
        ("VAV terminal", "INLET SIZE (IN)", 10, "Inlet diameter: {} in", "equal"),
        ("VAV terminal", "ELECTRIC HEAT (KW)", 5, "Electric heater: {} kW", "equal"),
        ("VAV terminal", "MAX CFM", 1000, "Maximum airflow: {} cfm", "within"),
        ("VAV terminal", "MIN CFM", 300, "Minimum airflow: {} cfm", "within"),
        ("VAV terminal", "HEATING CFM", 500, "Heating airflow: {} cfm", "within"),
        ("fan coil unit", "TOTAL MBH", 24, "Total cooling capacity: {} MBH", "at least"),
        ("fan coil unit", "SENS. MBH", 18, "Sensible cooling capacity: {} MBH", "at least"),
        ("fan coil unit", "HEATING MBH", 30, "Heating capacity: {} MBH", "at least"),
        ("fan coil unit", "ESP", 0.3, "External static pressure: {} in wg", "at least"),
        ("fan coil unit", "WPD (FT)", 6, "Water pressure drop: {} ft", "at most"),
        ("fan coil unit", "CFM", 800, "Airflow: {} cfm", "within"),
        ("fan coil unit", "GPM", 5, "Water flow: {} gpm", "within"),
        ("cooling tower", "HEAT REJECTION (MBH)", 4500, "Heat rejection: {} MBH", "at least"),
        ("cooling tower", "LWT (°F)", 85, "Leaving water temperature: {} °F", "at most"),
        ("cooling tower", "FAN HP", 20, "Fan motor: {} hp", "at most"),
        ("cooling tower", "DRIFT (%)", 0.005, "Drift rate: {}%", "at most"),
        ("cooling tower", "NO. OF CELLS", 5, "Number of cells: {}", "equal"),
        ("cooling tower", "GPM", 900, "Water flow: {} gpm", "within"),
        ("heat exchanger", "DUTY (MBH)", 2000, "Heat exchanged: {} MBH", "at least"),
        ("heat exchanger", "AREA (SQ FT)", 150, "Heat transfer area: {} sq ft", "at least"),
        ("heat exchanger", "DESIGN PRESSURE (PSI)", 150, "Design pressure: {} psig", "at least"),
        ("heat exchanger", "FOULING FACTOR", 0.005, "Fouling factor: {}", "at least"),
        ("heat exchanger", "HOT SIDE PD (PSI)", 5, "Hot side pressure drop: {} psi", "at most"),
        ("heat exchanger", "COLD SIDE GPM", 200, "Cold side flow: {} gpm", "within"),
        ("unit heater", "OUTPUT (MBH)", 60, "Heating output: {} MBH", "at least"),
        ("unit heater", "THROW (FT)", 30, "Heat throw: {} ft", "at least"),
        ("unit heater", "WPD (FT)", 2, "Water pressure drop: {} ft", "at most"),
        ("unit heater", "KW", 10, "Heater: {} kW", "equal"),
        ("unit heater", "CFM", 900, "Airflow: {} cfm", "within"),
        ("split system", "COOLING (MBH)", 36, "Corrected cooling capacity: {} MBH", "at least"),
        ("split system", "HEATING AT 5°F (MBH)", 30, "Heating at 5°F: {} MBH", "at least"),
        ("split system", "SEER2", 18, "SEER2: {}", "at least"),
        ("split system", "MAX PIPING LENGTH (FT)", 160, "Max. piping length: {} ft", "at least"),
        ("split system", "REFRIGERANT CHARGE (LBS)", 8, "Refrigerant charge: {} lb", "at most"),
        ("split system", "MIN OPERATING TEMP (°F)", 50, "Lowest operating temp: {} °F", "at most"),
        ("split system", "CFM", 900, "Airflow: {} cfm", "within"),
        ("water heater", "STORAGE (GAL)", 100, "Storage capacity: {} gal", "at least"),
        ("water heater", "RECOVERY (GPH)", 230, "Recovery: {} gph", "at least"),
        ("water heater", "UEF", 0.9, "Uniform energy factor: {}", "at least"),
        ("water heater", "STANDBY LOSS (BTU/H)", 900, "Standby loss: {} Btu/h", "at most"),
        ("water heater", "NOX (PPM)", 20, "NOx: {} ppm", "at most"),
        ("water heater", "ELEMENT KW", 6, "Element: {} kW", "equal"),
        ("water heater", "GAS INPUT (MBH)", 200, "Input: {} MBH", "within"),
        ("luminaire", "LUMENS", 4000, "Delivered lumens: {}", "at least"),
        ("luminaire", "EFFICACY (LM/W)", 120, "Efficacy: {} lm/W", "at least"),
        ("luminaire", "CRI", 80, "Color rendering index: {}", "at least"),
        ("luminaire", "L70 (HOURS)", 50000, "L70: {} hours", "at least"),
        ("luminaire", "EMERGENCY (MINUTES)", 90, "Emergency run time: {} minutes", "at least"),
        ("luminaire", "WATTS", 35, "Input power: {} W", "at most"),
        ("luminaire", "MIN DIMMING (%)", 10, "Dims to: {}%", "at most"),
        ("luminaire", "CCT", 3500, "Color temperature: {}K", "equal"),
        ("panelboard", "BUS (AMPS)", 225, "Bus rating: {} A", "at least"),
        ("panelboard", "AIC", 22000, "Interrupting rating: {} AIC", "at least"),
        ("panelboard", "SPACES", 42, "Spaces: {}", "at least"),
        ("panelboard", "NEUTRAL (%)", 100, "Neutral rating: {}%", "at least"),
        ("panelboard", "MAIN BREAKER (A)", 200, "Main breaker trip: {} A", "equal"),
        ("panelboard", "WIRES", 5, "Wires: {}", "equal"),
        ("transformer", "EFFICIENCY (%)", 95, "Efficiency: {}%", "at least"),
        ("transformer", "K-FACTOR", 13, "K-factor: {}", "at least"),
        ("transformer", "INSULATION CLASS (°C)", 220, "Insulation class: {} °C", "at least"),
        ("transformer", "TEMP RISE (°C)", 115, "Temperature rise: {} °C", "at most"),
        ("transformer", "SOUND (DB)", 50, "Sound level: {} dB", "at most"),
        ("transformer", "KVA", 75, "Rating: {} kVA", "equal"),
        ("transformer", "PRIMARY VOLTS", 480, "Primary voltage: {} V", "equal"),
        ("transformer", "IMPEDANCE (%)", 5, "Impedance: {}%", "within 7.5%"),
        ("generator", "KW", 150, "Standby rating: {} kW", "at least"),
        ("generator", "KVA", 200, "Standby rating: {} kVA", "at least"),
        ("generator", "STARTING KVA", 500, "Motor starting: {} kVA", "at least"),
        ("generator", "RUNTIME (HOURS)", 24, "Run time at full load: {} hours", "at least"),
        ("generator", "VOLTAGE DIP (%)", 20, "Voltage dip: {}%", "at most"),
        ("generator", "START TIME (SEC)", 10, "Start time: {} seconds", "at most"),
        ("generator", "ALTERNATOR RISE (°C)", 125, "Alternator temp. rise: {} °C", "at most"),
        ("variable frequency drive", "OUTPUT AMPS", 27, "Output current: {} A", "at least"),
        ("variable frequency drive", "OVERLOAD (%)", 110, "Overload capacity: {}%", "at least"),
        ("variable frequency drive", "AMBIENT (°F)", 104, "Ambient rating: {} °F", "at least"),
        ("variable frequency drive", "THD (%)", 5, "Total harmonic distortion: {}%", "at most"),
        ("valve", "SIZE (IN)", 2.5, "Valve size: {} in", "equal"),
        ("expansion tank", "ACCEPTANCE (GAL)", 30, "Acceptance volume: {} gal", "at least"),
        ("expansion tank", "TANK VOLUME (GAL)", 50, "Tank volume: {} gal", "at least"),
        ("plumbing fixture", "FLUSH (GPF)", 1.28, "Water use: {} gpf", "at most"),
    ],
)
def test_a_number_may_differ_only_in_its_direction(equipment, header, number, line, direction):
    passing, failing = SHARES[direction]
    lines = [line.format(f"{number * share:g}") for share in (*passing, *failing)]
    expected = ["complies"] * len(passing) + ["deviates"] * len(failing)
    expect_each(equipment, f"{header} = {number}", lines, expected)


@pytest.mark.parametrize(
    ("equipment", "header", "label"),
    [
        ("boiler", "EWT (°F)", "Entering water temperature"),
        ("boiler", "LWT (°F)", "Leaving water temperature"),
        ("chiller", "LWT (°F)", "Leaving fluid temperature"),
        ("chiller", "AMBIENT (°F)", "Ambient air temperature"),
        ("rooftop unit", "AMBIENT (°F)", "Outdoor ambient"),
        ("cooling tower", "EWT (°F)", "Hot water temperature"),
        ("cooling tower", "WET BULB (°F)", "Entering wet bulb"),
        ("heat exchanger", "HOT SIDE EWT (°F)", "Hot side inlet temperature"),
        ("heat exchanger", "COLD SIDE LWT (°F)", "Cold side outlet temperature"),
    ],
)
def test_a_temperature_may_differ_by_one_degree(equipment, header, label):
    lines = [f"{label}: {degrees} °F" for degrees in (78, 79.2, 81, 82)]
    expected = ["deviates", "complies", "complies", "deviates"]
    expect_each(equipment, f"{header} = 80", lines, expected)


@pytest.mark.parametrize(
    ("equipment", "column", "label", "same", "other"),
    [
        ("boiler", "FUEL = NAT. GAS", "Fuel", "Natural gas", "Propane"),
        ("boiler", "TYPE = CONDENSING", "Type", "Condensing", "Non-condensing"),
        ("boiler", "VENT CATEGORY = IV", "Vent category", "Category IV", "Category I"),
        ("chiller", "REFRIGERANT = R-454B", "Refrigerant", "R454B", "R-410A"),
        ("chiller", "COMPRESSOR TYPE = SCROLL", "Compressor type", "Scroll", "Screw"),
        ("chiller", "FLUID = PROPYLENE GLYCOL", "Fluid", "Propylene glycol", "Ethylene glycol"),
        ("pump", "TYPE = END SUCTION", "Pump type", "End suction", "Vertical in-line"),
        ("pump", "SEAL = MECHANICAL", "Seal type", "Mechanical seal", "Packing"),
        ("pump", "IMPELLER MATERIAL = BRONZE", "Impeller", "Bronze", "Cast iron"),
        ("rooftop unit", "DISCHARGE = DOWNFLOW", "Discharge", "Downflow", "Horizontal"),
        ("rooftop unit", "ECONOMIZER = YES", "Economizer", "Yes", "None"),
        ("rooftop unit", "ECONOMIZER = ENTHALPY", "Economizer", "Enthalpy", "Dry bulb"),
        ("exhaust fan", "DRIVE = DIRECT", "Drive type", "Direct drive", "Belt drive"),
        ("exhaust fan", "SPARK RESISTANCE = AMCA B", "Spark resistance", "AMCA B", "AMCA C"),
        ("VAV terminal", "CONTROLS = DDC", "Controls", "DDC", "Pneumatic"),
        ("fan coil unit", "PIPING = 4-PIPE", "Piping", "Four-pipe", "Two-pipe"),
        ("fan coil unit", "CABINET = CONCEALED", "Cabinet", "Concealed", "Exposed"),
        ("fan coil unit", "MOTOR TYPE = ECM", "Motor type", "ECM", "PSC"),
        ("cooling tower", "BASIN = STAINLESS STEEL", "Basin", "304 stainless", "Galvanized steel"),
        ("heat exchanger", "TYPE = PLATE AND FRAME", "Type", "Plate and frame", "Shell and tube"),
        ("heat exchanger", "WALL = DOUBLE WALL", "Construction", "Double wall", "Single wall"),
        ("unit heater", "HEAT SOURCE = HOT WATER", "Heat source", "Hot water", "Electric"),
        ("unit heater", "MOUNTING = CEILING", "Mounting", "Ceiling", "Wall"),
        ("water heater", "FUEL = NATURAL GAS", "Fuel", "Natural gas", "Electric"),
        ("water heater", "VENTING = DIRECT VENT", "Venting", "Direct vent", "Atmospheric"),
        ("luminaire", "DISTRIBUTION = TYPE III", "Distribution", "Type 3", "Type V"),
        ("luminaire", "MOUNTING = RECESSED", "Mounting", "Recessed", "Surface"),
        ("luminaire", "DIMMING = 0-10V", "Dimming", "0-10V", "DALI"),
        ("luminaire", "BUG RATING = B2-U0-G2", "BUG rating", "B1-U0-G2", "B2-U0-G3"),
        ("panelboard", "MAINS = MLO", "Main type", "Main lugs only", "Main circuit breaker"),
        ("panelboard", "BUS MATERIAL = COPPER", "Bus material", "Copper", "Aluminum"),
        ("panelboard", "MOUNTING = FLUSH", "Mounting", "Flush", "Surface"),
        ("panelboard", "POLES = 3", "Poles", "3", "2"),
        ("transformer", "WINDINGS = COPPER", "Winding material", "Copper", "Aluminum"),
        ("generator", "FUEL = DIESEL", "Fuel", "Diesel", "Natural gas"),
        ("generator", "DUTY = PRIME", "Duty", "Prime", "Standby"),
        ("generator", "EMISSIONS = EPA TIER 4", "Emissions", "EPA Tier 4", "EPA Tier 2"),
        ("variable frequency drive", "BYPASS = YES", "Bypass", "Included", "No"),
        ("variable frequency drive", "DISCONNECT = FUSED", "Disconnect", "Fused", "Non-fused"),
        (
            "variable frequency drive",
            "DUTY = CONSTANT TORQUE",
            "Duty",
            "Constant torque",
            "Variable torque",
        ),
    ],
)
def test_a_kind_must_be_the_scheduled_one(equipment, column, label, same, other):
    differing = ("deviates", "review") if "MODEL" in column else "deviates"
    lines = [f"{label}: {same}", f"{label}: {other}"]
    expect_each(equipment, column, lines, ["complies", differing])


@pytest.mark.parametrize(
    ("stated", "status"),
    [
        ("10 years", "complies"),
        ("60 months", "complies"),
        ("18 months", "deviates"),
    ],
)
def test_a_warranty_may_be_longer(stated, status):
    expect(judged("WARRANTY (YEARS) = 5", f"Warranty: {stated}"), status)


@pytest.mark.parametrize(
    ("column", "line", "status"),
    [
        ("MAX FLOW (GPM) = 100", "Maximum flow: 100 gpm", "complies"),
        ("FLOW (GPM) = 100 MIN", "Flow: 98 gpm", "deviates"),
        ("FLOW (GPM) = 100 MIN", "Flow: 120 gpm", "complies"),
        ("FLOW (GPM) = 100 MAX", "Flow: 102 gpm", "deviates"),
        ("FLOW (GPM) = 100 ±10%", "Flow: 108 gpm", "complies"),
        ("FLOW (GPM) = 100 ±2%", "Flow: 104 gpm", "deviates"),
        ("OUTPUT (MBH) = 900 ±5%", "Output: 870 MBH", "complies"),
        ("EWT (°F) = 140 ± 5", "Entering water temperature: 144 °F", "complies"),
        ("MIN INPUT (MBH) = 1000", "Input: 800 MBH", ("deviates", "review", "not_shown")),
    ],
)
def test_a_documents_own_wording_overrides_the_direction(column, line, status):
    expect(judged(column, line), status)


@pytest.mark.parametrize(
    ("equipment", "column", "line", "trade"),
    [
        ("pump", "MOTOR HP = 5", "Motor: 3 hp", "electrical"),
        ("cooling tower", "FAN MOTOR HP = 20", "Fan motor: 15 hp", "electrical"),
        ("boiler", "MOCP = 30", "MOCP: 20 A", "electrical"),
        ("boiler", "MCA = 20", "MCA: 24 A", "electrical"),
        ("boiler", "WEIGHT (LB) = 900", "Operating weight: 1,200 lb", "structural"),
        ("boiler", "GAS CONNECTION (IN) = 2", "Gas connection: 1.5 in", "piping"),
        ("VAV terminal", "INLET SIZE (IN) = 10", "Inlet size: 12 in", "ductwork"),
        ("chiller", "REFRIGERANT = R-410A", "Refrigerant: R-32", "refrigerant safety"),
    ],
)
def test_a_change_that_affects_other_work_is_flagged(equipment, column, line, trade):
    finding = pick(judged(column, line, equipment=equipment), column.split(" = ")[0].split(" (")[0])
    assert trade in finding.coordination
