"""Whether a unit's figures agree with each other, by physics. These warn, and decide nothing."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from core.review.model import Finding
from core.review.quantities import Units
from core.workbench.figures import Figure

KEYS = (
    *("capacity", "heat_rejection", "heat_input", "electric_heat", "airflow", "water_flow"),
    *("entering_water", "leaving_water", "entering_air", "leaving_air", "head", "efficiency"),
    *("thermal_efficiency", "brake_power", "motor_power", "glycol", "altitude"),
)
TOLERANCE = 0.10
CORRECTED_TOLERANCE = 0.20
"""With glycol or at altitude, where the constants of water and of standard air are off."""
_HIGH_FEET = 2000
_ROUNDING = 1.005


@dataclass(frozen=True, slots=True)
class _Amount:
    number: float
    figure: Figure

    def __format__(self, _: str) -> str:
        number = self.number
        return f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.4g}"


@dataclass(frozen=True, slots=True)
class _Result:
    name: str
    agrees: bool
    working: str
    amounts: tuple[_Amount, ...]


class _Data:
    """One document's figures for one unit."""

    def __init__(self, figures: Sequence[Figure], units: Units) -> None:
        self._units = units
        self._by_key: dict[str | None, list[Figure]] = {}
        for figure in figures:
            quantity = figure.measure.quantity
            if quantity.low == quantity.high and figure.is_of("extreme") not in (
                "minimum",
                "medium",
            ):
                self._by_key.setdefault(figure.measure.key, []).append(figure)

    def options(self, facet: str, *keys: str) -> list[str]:
        figures = (figure for key in keys for figure in self._by_key.get(key, ()))
        return list(dict.fromkeys(figure.is_of(facet) for figure in figures))

    def one(self, key: str, unit: str, **wanted: Sequence[str]) -> _Amount | None:
        """The only such figure. Each facet lists its acceptable options, the best first."""
        target = self._units.by_name[unit]
        found = [
            f for f in self._by_key.get(key, ()) if f.measure.quantity.dimension == target.dimension
        ]
        for facet, options in wanted.items():
            ranked = ([f for f in found if f.is_of(facet) == option] for option in options)
            found = next(filter(None, ranked), [])
        if not found or not all(found[0].measure.quantity.near(f.measure.quantity) for f in found):
            return None
        return _Amount(found[0].measure.quantity.in_base()[0] / target.size, found[0])

    def duties(self) -> Iterator[tuple[str, tuple[str, ...]]]:
        """Each duty, and how its figures may be labelled: silently only if it is the only one."""
        duties = self.options("duty", "capacity", "heat_rejection")
        for duty in duties:
            yield duty, (duty, "") if len(duties) == 1 else (duty,)

    def tolerance(self, key: str, unit: str, above: float) -> float:
        amount = self.one(key, unit)
        return CORRECTED_TOLERANCE if amount and amount.number > above else TOLERANCE


def _about(
    name: str,
    stated: _Amount,
    unit: str,
    formula: str,
    expected: float,
    tolerance: float,
    *used: _Amount,
) -> Iterator[_Result]:
    if expected > 0:
        gap = stated.number / expected - 1
        agrees = abs(gap) <= tolerance
        verdict = (
            "agrees" if agrees else f"is {abs(gap):.0%} {'above' if gap > 0 else 'below'} that"
        )
        result = _Amount(float(f"{expected:.4g}"), stated.figure)
        working = f"{formula} = {result} {unit}. The stated {stated} {unit} {verdict}."
        yield _Result(name, agrees, working, (stated, *used))


def _at_most(name: str, small: _Amount, large: _Amount, unit: str) -> _Result:
    agrees = small.number <= large.number * _ROUNDING
    working = f"{small} {unit} {'does not exceed' if agrees else 'exceeds'} {large} {unit}."
    return _Result(name, agrees, working, (small, large))


def _named(name: str, *qualifiers: str) -> str:
    said = ", ".join(filter(None, qualifiers))
    return f"{name} ({said})" if said else name


def _water(data: _Data) -> Iterator[_Result]:
    for duty, labels in data.duties():
        load = data.one("capacity", "MBH", duty=(duty,), portion=("total", ""), basis=("gross", ""))
        load = load or data.one("heat_rejection", "MBH")
        # A chiller's condenser carries the compressor's work too.
        circuits = [c for c in data.options("circuit", "water_flow") if c != "condenser"]
        for circuit in circuits:
            own = {"duty": labels, "circuit": (circuit,)}
            flow = data.one("water_flow", "gpm", **own, extreme=("",))
            entering, leaving = (
                data.one(f"{end}_water", "°F", **own) for end in ("entering", "leaving")
            )
            if load and flow and entering and leaving:
                rise = abs(entering.number - leaving.number)
                yield from _about(
                    _named("Water-side heat balance", duty, circuit * (len(circuits) > 1)),
                    load,
                    "MBH",
                    f"500 × {flow} gpm × {rise:.3g} °F",
                    0.5 * flow.number * rise,
                    data.tolerance("glycol", "%", 0),
                    *(flow, entering, leaving),
                )


def _air(data: _Data) -> Iterator[_Result]:
    for duty, labels in data.duties():
        dry = {"duty": labels, "bulb": ("dry", ""), "stream": ("supply", "")}
        entering, leaving = (data.one(f"{end}_air", "°F", **dry) for end in ("entering", "leaving"))
        if not entering or not leaving or duty == "recovery":
            continue
        heats = leaving.number > entering.number
        portions = ("sensible", "total", "") if heats else ("sensible",)
        load = data.one("capacity", "MBH", duty=(duty,), portion=portions)
        # A terminal heats at less than its greatest airflow.
        own = (duty, "heating", "reheat") if heats else (duty,)
        flow = data.one("airflow", "cfm", duty=[d for d in own if d], stream=("supply", ""))
        extremes = ("",) if heats else ("", "maximum")
        flow = flow or data.one(
            "airflow", "cfm", duty=("",), stream=("supply", ""), extreme=extremes
        )
        if load and flow:
            rise = abs(entering.number - leaving.number)
            yield from _about(
                _named("Air-side sensible heat", duty),
                load,
                "MBH",
                f"1.08 × {flow} cfm × {rise:.3g} °F",
                1.08e-3 * flow.number * rise,
                data.tolerance("altitude", "ft", _HIGH_FEET),
                *(flow, entering, leaving),
            )


def _pump(data: _Data) -> Iterator[_Result]:
    flow = data.one("water_flow", "gpm", extreme=("",))
    head = data.one("head", "ft w.g.", extreme=("",))
    efficiency, power = data.one("efficiency", "%"), data.one("brake_power", "hp")
    if flow and head and power and efficiency and 1 < efficiency.number <= 100:
        yield from _about(
            "Pump power",
            power,
            "bhp",
            f"{flow} gpm × {head} ft ÷ (3,960 × {efficiency}%)",
            flow.number * head.number / (39.6 * efficiency.number),
            data.tolerance("glycol", "%", 0),
            *(flow, head, efficiency),
        )


def _firing(data: _Data) -> Iterator[_Result]:
    heating = ("heating", "")
    fuel = data.one("heat_input", "MBH", duty=heating, fuel=("natural", ""))
    output = data.one("capacity", "MBH", duty=heating, basis=("gross", ""), portion=("total", ""))
    if not fuel or not output:
        return
    efficiency = data.one("thermal_efficiency", "%")
    if efficiency and 1 < efficiency.number <= 100 and output.number <= fuel.number:
        formula, expected = f"{fuel} MBH × {efficiency}%", fuel.number * efficiency.number / 100
        yield from _about(
            "Output from input", output, "MBH", formula, expected, 0.05, fuel, efficiency
        )
    else:
        yield _at_most("Output within input", output, fuel, "MBH")


def _sensible(data: _Data) -> Iterator[_Result]:
    cooling = ("cooling", "")
    sensible = data.one("capacity", "MBH", portion=("sensible",), duty=cooling)
    total = data.one("capacity", "MBH", portion=("total", ""), duty=cooling)
    if sensible and total:
        yield _at_most("Sensible within total capacity", sensible, total, "MBH")


def _motor(data: _Data) -> Iterator[_Result]:
    for stream in data.options("stream", "brake_power"):
        brake, motor = (data.one(k, "hp", stream=(stream,)) for k in ("brake_power", "motor_power"))
        if brake and motor and brake.figure.is_of("apiece") == motor.figure.is_of("apiece"):
            yield _at_most(_named("Brake power within motor size", stream), brake, motor, "hp")


_CHECKS: tuple[Callable[[_Data], Iterator[_Result]], ...] = (
    *(_water, _air, _pump, _firing, _sensible, _motor),
)


def cross_check(
    tag: str | None, figures: Sequence[Figure], units: Units, scheduled: bool
) -> Iterator[Finding]:
    """A finding for each check whose figures are all known."""
    data = _Data(figures, units)
    for result in (result for check in _CHECKS for result in check(data)):
        first, *others = (amount.figure.evidence for amount in result.amounts)
        yield Finding(
            "",
            tag,
            result.name,
            "complies" if result.agrees else "review",
            result.working,
            schedule=first if scheduled else None,
            submitted=None if scheduled else first,
            topic="performance",
            in_house=scheduled,
            see_also=others,
        )
