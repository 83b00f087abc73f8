"""Charts from columns of values. A value that is not a number is never drawn as zero."""

import contextlib
import io
import math
import re
import textwrap
import threading
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import zip_longest
from typing import Any, Literal

from utils.errors import SpecdeskError

Kind = Literal["line", "bar", "scatter", "histogram", "heatmap", "box"]
Columns = Mapping[str, Sequence[Any]]

MOST_POINTS = 200_000
MOST_LABELS = 200
"""Bars in a series, or rows in a heatmap."""
MOST_SERIES = 40

# Okabe and Ito's, which the colour-blind can tell apart.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#555555")
_AMOUNT = re.compile(
    r"\$?(?P<number>[-+]?(?:\d{1,3}(?:,\d{3})+|\d+|(?=\.\d))(?:\.\d+)?(?:[eE][-+]?\d+)?)"
    r"\s*(?P<unit>[^\d\s,./-]\D*)?"
)
_LARGEST = 1e100
_lock = threading.Lock()  # Matplotlib's settings and fonts are shared.


@dataclass(slots=True)
class Plot:
    kind: Kind
    x: str | None = None
    y: Sequence[str] = ()
    title: str = ""
    x_label: str = ""
    y_label: str = ""
    notices: list[str] = field(default_factory=list)


def as_columns(data: Any) -> Any:
    """Data in other shapes: records, a matrix, one list, or a value a label."""
    if isinstance(data, dict) and data and not any(isinstance(v, list) for v in data.values()):
        return {"Label": list(data), "Value": list(data.values())}
    if not isinstance(data, list):
        return data
    rows = [dict(enumerate(row, 1)) if isinstance(row, list) else row for row in data]
    if not all(isinstance(row, dict) for row in rows):
        return {"Value": data}
    names = dict.fromkeys(name for row in rows for name in row)
    return {str(name): [row.get(name) for row in rows] for name in names}


def columns_of(rows: Sequence[Sequence[str]]) -> dict[str, list[str]]:
    """Of a sheet as printed: titles above the headings, and notes below, are passed over."""
    across = [column for column in zip_longest(*rows, fillvalue="") if any(column)]
    filled = [row for row in zip(*across, strict=True) if any(row)]
    if not filled:
        return {}
    counts = [sum(map(bool, row)) for row in filled]
    top = next(place for place, count in enumerate(counts) if count > min(max(counts) / 2, 4))
    headings, body = [filled[top]], filled[top + 1 :]
    # A lower row of headings, or of units, has nothing under "Tag", and no number.
    while body and not body[0][0] and all(math.isnan(_amount(cell)[0]) for cell in body[0]):
        headings.append(body.pop(0))
    while len(across) > 3 and body and _is_note(body[-1]):
        body.pop()
    columns: dict[str, list[str]] = {}
    group = ""
    for place, (first, *lower) in enumerate(zip(*headings, strict=True)):
        group = first or (group if any(lower) else "")
        name = " ".join(" ".join([group, *lower]).split()) or f"Column {place + 1}"
        columns[f"{name} ({place + 1})" if name in columns else name] = [row[place] for row in body]
    return columns


def _is_note(row: Sequence[str]) -> bool:
    texts = list(filter(None, row))
    wordy = any(" " in text for text in texts)  # A tag whose values are missing is no note.
    return (
        wordy and len(texts) <= len(row) / 4 and all(math.isnan(_amount(text)[0]) for text in texts)
    )


def select(columns: Columns, wanted: Mapping[str, str]) -> Columns:
    """The rows in which each named column equals its words or, if none does, holds them."""
    _check_even(columns)
    for name, words in wanted.items():
        texts = [str(value).casefold() for value in columns[_named(columns, name)]]
        keep = [text == words.casefold() for text in texts]
        if not any(keep) and not any(keep := [words.casefold() in text for text in texts]):
            known = ", ".join(list(dict.fromkeys(texts))[:40])
            raise SpecdeskError(f"No row has {words!r} under {name}.", f"There are: {known}.")
        columns = {
            key: [value for value, kept in zip(values, keep, strict=True) if kept]
            for key, values in columns.items()
        }
    return columns


def draw(plot: Plot, columns: Columns, file_format: Literal["png", "svg"] = "png") -> bytes:
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.rcsetup import cycler

    x, series, unit = _chosen(plot, columns)
    style: Any = {
        "text.parse_math": False,
        "axes.prop_cycle": cycler(color=_COLOURS),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "axes.formatter.useoffset": False,
    }
    with _lock, matplotlib.rc_context(style), warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        figure = Figure((8, 4.8), dpi=150, layout="constrained")
        axes = figure.subplots()
        rows = max(map(len, series.values()))
        places = list(columns[x]) if x else list(range(1, rows + 1))
        _PAINTERS[plot.kind](axes, places, series)
        if plot.kind in ("line", "scatter") and _is_scale(places):
            _note_gaps(plot, x or "", [_amount(place)[0] for place in places])
        measure = ", ".join(filter(None, [next(iter(series)) if len(series) == 1 else "", unit]))
        usual = {"histogram": (measure, "Count"), "box": ("", unit), "heatmap": ("", x)}
        x_label, y_label = usual.get(plot.kind, (x, measure))
        axes.set(xlabel=plot.x_label or x_label or "", ylabel=plot.y_label or y_label or "")
        axes.set_title(textwrap.fill(plot.title, 70), fontweight="bold", loc="left", pad=12)
        if plot.kind != "heatmap":
            axes.grid(axis="y", color="#E2E6EC")
        if len(series) > 1 and plot.kind not in ("box", "heatmap"):
            across = max(1, min(len(series), 4, 90 // (max(map(len, series)) + 8)))
            figure.legend(loc="outside lower center", ncols=across, frameon=False)
        figure.savefig(picture := io.BytesIO(), format=file_format, metadata={"Date": None})
    if any("missing from font" in str(one.message) for one in warned):
        plot.notices.append("The chart's font lacks some characters, which show as boxes.")
    return picture.getvalue()


def _note_gaps(plot: Plot, name: str, values: Sequence[float]) -> None:
    if missing := sum(map(math.isnan, values)):
        plot.notices.append(f"{missing} of {len(values)} rows have no number under {name}.")


def _chosen(plot: Plot, columns: Columns) -> tuple[str | None, dict[str, list[float]], str]:
    """The column that places the values, the series, and their unit if they all state one."""
    if sum(map(len, columns.values())) > MOST_POINTS:
        raise SpecdeskError(f"A chart takes up to {MOST_POINTS:,} values.", "Plot fewer rows.")
    names = [_named(columns, name) for name in plot.y]
    x = _named(columns, plot.x) if plot.x else None
    if plot.kind in ("histogram", "box"):
        names, x = names or ([x] if x else []), None
    else:
        _check_even(columns)
        first = next(iter(columns), None)
        labels = first and (plot.kind != "heatmap" or not _is_numeric(columns[first]))
        x = x or (first if labels and len(columns) > 1 and first not in names else None)
    names = names or [name for name in columns if name != x and _is_numeric(columns[name])]
    if not 0 < len(names) <= MOST_SERIES:
        raise SpecdeskError(
            f"A chart needs from 1 to {MOST_SERIES} columns of numbers.",
            f"Name them in `y`. There are: {', '.join(columns) or 'none'}.",
        )
    series: dict[str, list[float]] = {}
    units: dict[str, str] = {}
    for name in names:
        amounts = [_amount(value) for value in columns[name]]
        series[name] = [number for number, _ in amounts]
        own = {unit.casefold(): unit for _, unit in amounts if unit}
        if len(own) > 1:
            listed = ", ".join(own.values())
            raise SpecdeskError(f"{name} mixes units: {listed}.", "Convert them, or choose rows.")
        units |= own
        if all(map(math.isnan, series[name])):
            raise SpecdeskError(f"{name} holds no numbers.", "Choose another column.")
        _note_gaps(plot, name, series[name])
    for name in (name for name in columns if name.casefold() == "unit" and name != x):
        stated = {str(unit) for unit in columns[name] if unit}
        units |= {unit.casefold(): unit for unit in stated if not re.search(r"-\d", unit)}  # no tag
    if len(units) > 1:
        plot.notices.append(f"The values are in different units: {', '.join(units.values())}.")
    return x, series, next(iter(units.values())) if len(units) == 1 else ""


def _named(columns: Columns, name: str) -> str:
    """In any case; or words of just one column's name, as "MIN" of "CFM MIN"."""
    wanted = name.strip().casefold()
    same = [one for one in columns if one.casefold() == wanted]
    part = [one for one in columns if f" {wanted} " in f" {one.casefold()} "]
    if name in columns or same or len(part) == 1:
        return name if name in columns else (same or part)[0]
    raise SpecdeskError(f"There is no column {name!r}.", f"There are: {', '.join(columns)}.")


def _check_even(columns: Columns) -> None:
    if len({len(values) for values in columns.values()}) > 1:
        lengths = ", ".join(f"{name} has {len(values)}" for name, values in columns.items())
        raise SpecdeskError(f"The columns differ in length: {lengths}.", "Write null for a gap.")


def _amount(value: Any) -> tuple[float, str]:
    found = _AMOUNT.fullmatch(str(value).strip().replace("−", "-"))
    if not found or abs(number := float(found["number"].replace(",", ""))) > _LARGEST:
        return math.nan, ""
    return number, (found["unit"] or "").strip()


def _is_numeric(values: Sequence[Any]) -> bool:
    stated = [value for value in values if value not in (None, "")]
    return 2 * sum(not math.isnan(_amount(value)[0]) for value in stated) > len(stated)


def _label(axis: Any, labels: Sequence[Any], slant: bool = True) -> None:
    texts = [textwrap.shorten(str(label), 60, placeholder="…")[:60] for label in labels]
    if slant and len(texts) > 30:  # Upright, twice as many fit.
        every = math.ceil(len(texts) / 60)
        axis.set_ticks(range(0, len(texts), every), texts[::every], rotation=90, fontsize=8)
        return
    every = math.ceil(len(texts) / 30)
    crowded = slant and sum(map(len, texts[::every])) > 80
    style = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    axis.set_ticks(range(0, len(texts), every), texts[::every], **style)


def _is_scale(places: Sequence[Any]) -> bool:
    """Whether they are amounts of one unit, but for gaps."""
    amounts = [amount for amount in map(_amount, places) if not math.isnan(amount[0])]
    return _is_numeric(places) and len({unit for _, unit in amounts}) == 1


def _along(axes: Any, places: list[Any]) -> Sequence[Any]:
    if _is_scale(places):
        return [_amount(place)[0] for place in places]
    with contextlib.suppress(ValueError, TypeError):
        dates = [datetime.fromisoformat(place).replace(tzinfo=None) for place in places]
        axes.tick_params("x", labelrotation=30)
        return dates
    _label(axes.xaxis, places)
    return range(len(places))


def _line(axes: Any, places: list[Any], series: dict[str, list[float]]) -> None:
    along = _along(axes, places)
    for name, values in series.items():
        axes.plot(along, values, label=name, marker="o" if len(values) <= 60 else "", markersize=4)


def _scatter(axes: Any, places: list[Any], series: dict[str, list[float]]) -> None:
    along = _along(axes, places)
    for name, values in series.items():
        axes.scatter(along, values, label=name, s=28, alpha=0.85)


def _bar(axes: Any, places: list[Any], series: dict[str, list[float]]) -> None:
    _check_labels(places)
    width = 0.75 / len(series)
    for number, (name, values) in enumerate(series.items()):
        middles = [place + (number + 0.5) * width - 0.375 for place in range(len(places))]
        bars = axes.bar(middles, values, width, label=name)
        if len(places) * len(series) <= 24:
            axes.bar_label(bars, list(map(_printed, values)), padding=2, fontsize=8)
    _label(axes.xaxis, places)
    margin = max(0.5, (4 - len(places)) / 2)
    axes.set_xlim(-margin, len(places) - 1 + margin)


def _histogram(axes: Any, _: list[Any], series: dict[str, list[float]]) -> None:
    stated = _stated(series)
    bins = min(50, max(5, math.isqrt(max(map(len, stated)))))
    axes.hist(stated, bins, label=list(series), edgecolor="white")
    axes.yaxis.get_major_locator().set_params(integer=True)


def _box(axes: Any, _: list[Any], series: dict[str, list[float]]) -> None:
    axes.boxplot(_stated(series), positions=range(len(series)))
    _label(axes.xaxis, list(series))


def _heatmap(axes: Any, places: list[Any], series: dict[str, list[float]]) -> None:
    _check_labels(places)
    grid = list(zip(*series.values(), strict=True))
    image = axes.imshow(grid, aspect="auto", cmap="Blues")
    axes.set_facecolor("#BBBBBB")  # A gap must not look like the lowest value.
    axes.figure.colorbar(image)
    _label(axes.xaxis, list(series))
    _label(axes.yaxis, places, slant=False)
    if len(places) <= 20 and len(series) <= 12:
        for row, values in enumerate(grid):
            for column, value in enumerate(values):
                ink = "white" if image.norm(value) > 0.6 else "black"
                axes.text(column, row, _printed(value), ha="center", va="center", color=ink, size=8)


def _check_labels(places: list[Any]) -> None:
    if len(places) > MOST_LABELS:
        raise SpecdeskError(f"This kind of chart takes up to {MOST_LABELS} rows.", "Use a line.")


def _stated(series: dict[str, list[float]]) -> list[list[float]]:
    return [[value for value in values if not math.isnan(value)] for values in series.values()]


def _printed(value: float) -> str:
    return "" if math.isnan(value) else f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


_PAINTERS = {
    "line": _line,
    "bar": _bar,
    "scatter": _scatter,
    "histogram": _histogram,
    "heatmap": _heatmap,
    "box": _box,
}
