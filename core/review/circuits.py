"""An exchanger's two circuits are told apart by temperature, whatever a document calls them."""

from collections.abc import Iterable
from dataclasses import replace

from core.review.labels import with_facet
from core.review.measures import Measure

_OTHER = {frozenset({"hot"}): "cold", frozenset({"cold"}): "hot"}


def are_swapped(measures: Iterable[Measure]) -> bool:
    """Whether "side 1" or "primary", which is usually the hot one, is the colder here."""
    inlets = {
        min(circuit): measure.quantity.in_base()[0]
        for measure in measures
        if measure.key == "entering_water" and (circuit := measure.meaning.facets.get("circuit"))
    }
    return inlets.keys() >= {"hot", "cold"} and inlets["hot"] < inlets["cold"]


def swapped(measure: Measure) -> Measure:
    other = _OTHER.get(measure.meaning.facets.get("circuit", frozenset()))
    meaning = with_facet(measure.meaning, "circuit", other) if other else measure.meaning
    return replace(measure, meaning=meaning)
