"""A pump's or a fan's duty, "200 gpm at 60 ft", in which the pressure is a figure of its own."""

from collections.abc import Sequence
from dataclasses import replace

from core.review.labels import Vocabulary
from core.review.lexicon import alternatives, fold
from core.review.measures import Measure, labelled

_WORDS_AFTER = 3


def duty_pressures(measures: Sequence[Measure], text: str, vocabulary: Vocabulary) -> list[Measure]:
    """The pressure of the text's one flow. Several flows are a curve, and a limit is no duty."""
    for flow_key, names, families in vocabulary.language.source["duty_points"]:
        flows = [measure for measure in measures if measure.key == flow_key]
        if len(flows) != 1 or (flow := flows[0]).quantity.bound:
            continue
        is_mover = vocabulary.family.key in alternatives(families)
        is_mover = is_mover and flow.meaning.parts <= vocabulary.own_names | {"fan"}
        text, keys = fold(text), alternatives(names)
        for quantity in flow.meaning.conditions:
            if text[quantity.start : quantity.end] != quantity.text:
                continue  # It stands in a heading, as one column of a chart.
            after = text[quantity.end :].split(",")[0].split()[:_WORDS_AFTER]
            found = labelled((" ".join(after),), quantity, vocabulary)
            if not (found.meaning.named and found.key in keys and after):
                found = labelled((keys[0],), quantity, vocabulary)
            if found.key in (keys if is_mover else keys[-1:]):
                meaning = replace(flow.meaning, attribute=found.meaning.attribute, conditions=())
                meaning = replace(meaning, unit=found.meaning.unit, near_words=frozenset())
                return [replace(found, meaning=meaning, in_prose=flow.in_prose)]
    return []
