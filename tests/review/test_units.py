"""The unit table is data, so that a review need not wait for pint to start. pint checks it here."""

import pytest

from core.review.catalogue import load_catalogue

# Each dimension's units, as pint spells them.
DIMENSIONS = [
    {
        "W": "W",
        "kW": "kW",
        "MW": "MW",
        "hp": "hp",
        "bhp": "hp",
        "kWm": "kW",
        "Btu/min": "Btu_it/min",
        "boiler hp": "33475 Btu_it/hour",
        "Btu/h": "Btu_it/hour",
        "MBH": "1e3 Btu_it/hour",
        "MMBH": "1e6 Btu_it/hour",
        "tons": "refrigeration_ton",
    },
    {"VA": "VA", "kVA": "kVA"},
    {
        "L/s": "L/s",
        "cfm": "ft**3/min",
        "cfh": "ft**3/hour",
        "gpm": "gal/min",
        "gph": "gal/hour",
        "L/min": "L/min",
        "L/h": "L/hour",
        "m³/h": "m**3/hour",
        "m³/min": "m**3/min",
        "m³/s": "m**3/s",
    },
    {"kg/h": "kg/hour", "lb/h": "lb/hour"},
    {
        "Pa": "Pa",
        "psi": "psi",
        "in. Hg": "inHg",
        "mm Hg": "mmHg",
        "kPa": "kPa",
        "MPa": "MPa",
        "bar": "bar",
        "mbar": "mbar",
        "in. w.g.": "inch * 1000 kg/m**3 * g_0",
        "ft w.g.": "ft * 1000 kg/m**3 * g_0",
        "m w.g.": "m * 1000 kg/m**3 * g_0",
        "mm w.g.": "mm * 1000 kg/m**3 * g_0",
    },
    {"°F": "delta_degF", "°C": "delta_degC"},
    {"mm": "mm", "in": "inch", "ft": "ft", "cm": "cm", "m": "m", "mil": "thou"},
    {"m²": "m**2", "sq ft": "ft**2", "sq in": "inch**2"},
    {"L": "L", "gal": "gal"},
    {"Lpf": "L", "gpf": "gal"},
    {"kg": "kg", "lb": "lb", "oz": "oz", "g": "g"},
    {"A": "A", "kA": "kA", "AIC": "A", "mA": "mA"},
    {"V": "V", "kV": "kV", "VDC": "V"},
    {"Hz": "Hz", "kHz": "kHz"},
    {"m/s": "m/s", "fpm": "ft/min", "fps": "ft/s", "mph": "mph"},
    {"months": "month", "years": "year"},
    {"seconds": "s", "minutes": "min", "hours": "hour"},
    {"W/ft": "W/ft", "Btu/h/ft": "Btu_it/hour/ft"},
    {"fins/ft": "1/ft", "fins/in": "1/inch"},
    {"Btu/Wh": "Btu_it/Wh", "W/W": "W/W", "kW/ton": "refrigeration_ton/kW"},
]


@pytest.fixture(scope="module")
def registry():
    import pint

    return pint.UnitRegistry()


def test_every_size_is_pints(registry):
    units = load_catalogue().units.by_name
    for spellings in DIMENSIONS:
        base = next(iter(spellings))
        for name, spelling in spellings.items():
            ratio = (registry(spelling) / registry(spellings[base])).m_as("dimensionless")
            assert units[name].dimension == units[base].dimension
            assert units[name].size / units[base].size == pytest.approx(ratio, rel=2e-6), name


def test_every_unit_that_converts_is_checked():
    checked = {name for spellings in DIMENSIONS for name in spellings}
    units = load_catalogue().units.by_name.values()
    sizes = {(unit.dimension, unit.size) for unit in units}
    converting = {u.name for u in units if any(d == u.dimension and s != u.size for d, s in sizes)}
    assert converting - checked == {"DN"}  # a nominal size, not a measure


def test_temperatures_have_pints_zero(registry):
    (freezing,) = load_catalogue().units.find("0 °C")
    assert freezing.in_base()[0] == pytest.approx(registry.Quantity(0, "degC").m_as("degF"))
