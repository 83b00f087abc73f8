"""How well a submitted number fits a required one, all things considered."""

from core.review.judging.arithmetic import MILD, are_control_and_supply, rule_of
from core.review.judging.circumstances import Circumstances, fit_conditions, fit_facets
from core.review.judging.dossier import Dossier, Fact
from core.review.judging.fits import Fit
from core.review.judging.subjects import fit_subject, own_parts
from core.review.labels import Meaning, Vocabulary
from core.review.measures import Measure

_MOVERS = frozenset({"fan", "pump", "compressor"})
# They head what a unit tolerates, beside what it is rated for.
_TOLERATED = frozenset({"rang", "limit", "utilizat", "toleranc"})
# A column with this many attributes is the main data table, not a chart for one purpose.
_DATA_TABLE = 8


def fit(required: Measure, fact: Fact, dossier: Dossier, around: Circumstances) -> Fit | None:
    """None when the fact is about something else."""
    result = Fit(fact)
    fits = (
        fit_facets(required, result, dossier, around)
        and fit_subject(required, result, dossier.vocabulary)
        and fit_conditions(required, result, dossier, around)
        and _fit_kind(required, result, dossier.vocabulary)
    )
    if fits:
        result.score += _standing(required, fact, dossier)
    return result if fits else None


def _fit_kind(required: Measure, fit: Fit, vocabulary: Vocabulary) -> bool:
    """Nominal is not rated, weighted is not linear, and a control voltage is not the supply."""
    submitted = fit.fact.measure
    wanted, found = required.meaning, submitted.meaning
    if are_control_and_supply(required, submitted):
        return False
    if required.key == "voltage":
        fit.score -= 0 if found.terms.isdisjoint(_TOLERATED) else 1
    if submitted.quantity.text.endswith("#") and found.near_words and not found.named:
        return False  # 125# is a flange's class.
    if found.unit and found.unit.name == "boiler hp" and wanted.unit is not found.unit:
        fit.score -= 1  # It is a rounded size.
    if wanted.attribute and wanted.attribute.whole and found.near_words - wanted.terms:
        fit.score -= 0.3
    if wanted.attribute and wanted.attribute.prefers & found.terms:
        fit.score += 0.8
    if wanted.attribute:
        naming = (
            wanted.attribute.vocabulary - vocabulary.lexicon.neutral - vocabulary.lexicon.filler
        )
        fit.score -= 0.5 if naming & wanted.wording and not naming & found.terms else 0
    if ("nominal" in found.terms) != ("nominal" in wanted.terms):
        fit.score -= 0.6
        if required.key == "capacity" and "nominal" in found.terms:
            fit.doubted("It is a nominal size, not a rated capacity.")
    is_fired = required.key == "capacity" and "heat_input" in vocabulary.family.says
    if is_fired and not (_is_output(wanted) and _is_output(found)):
        fit.doubted("It does not say whether it is the input or the output.")
    is_point = submitted.quantity.low == submitted.quantity.high and not (
        found.limit or submitted.limit
    )
    if required.key == "ambient" and rule_of(required) != "within" and is_point:
        # A limit of operation is not answered by the temperature at which something was rated.
        if rule_of(required) == "at_most" and submitted.quantity.in_base()[0] > MILD:
            return False
        fit.score -= 2
    printed = wanted.unit_printed and found.unit_printed and wanted.unit and found.unit
    weighted = {"_weighted" in unit.hints for unit in (wanted.unit, found.unit) if unit}
    if printed and len(weighted) > 1:
        fit.doubted("One is A-weighted and the other is not.")
    if aside := found.near_words & (vocabulary.lexicon.secondary - wanted.terms):
        fit.score -= 1
        if rule_of(required) == "within" or not aside.isdisjoint(vocabulary.content("unequipped")):
            fit.doubted("It is not the figure at the duty point, or of the whole unit.")
    mine, theirs = (own_parts(side, vocabulary) & _MOVERS for side in (wanted, found))
    if mine and theirs and mine != theirs:
        return False
    is_limit = found.limit == "at_most" and found.limit_is_near and not wanted.limit
    if is_limit and required.key in ("water_flow", "head") and rule_of(required) == "within":
        fit.doubted("It is the most that the product allows, not its duty.")
    fit.score += 0.5 if found.is_primary else -1 if found.is_echo else 0
    fit.score -= (
        0.6
        if found.limit == "at_most"
        and wanted.attribute
        and "extreme" in wanted.attribute.facets
        and "extreme" not in wanted.facets
        and required.key not in ("ambient", "temperature_rating", "gas_pressure", "piping_length")
        else 0
    )
    fit.score -= 1 if submitted.key != required.key else 0
    fit.score -= 0.1 if submitted.quantity.unit is not required.quantity.unit else 0
    fit.score -= 0.5 if found.unit and wanted.unit_printed and not found.unit_printed else 0
    fit.score -= 0.5 if wanted.named and not found.named and found.near_words else 0
    return True


def _is_output(meaning: Meaning) -> bool:
    named = bool(meaning.attribute and meaning.attribute.vocabulary & meaning.terms)
    return named or bool(meaning.unit and meaning.unit.name == "boiler hp")


def _standing(required: Measure, fact: Fact, dossier: Dossier) -> float:
    """Prefer what is said of this very unit, and a data table to a sentence."""
    statement, attribute = fact.statement, required.meaning.attribute
    is_own = statement.tags or (statement.models and not dossier.candidates)
    score = 1.8 if is_own else 1.2 if statement.page_tags and dossier.candidates else 0
    score = score or (0.6 if statement.page_tags or statement.models else 0)
    score += 1 if statement.models and statement.marked > 0 else 0
    score += 0.3 if statement.page_models else 0
    # A marked ordering code gives a nominal size, which a data table then states exactly.
    score += 0 if statement.models or statement.code else 2 * statement.marked
    if statement.code:
        score += 2.5 if attribute and attribute.selects else -0.7
    score += 2.5 if statement.is_ticked else 0
    score += 1.5 * statement.emphasis
    score -= 0.7 if statement.tabulated else 0
    score -= 0.8 if fact.measure.in_prose and not statement.flag else 0
    return score + (0.6 if dossier.readings.breadth(statement.row) >= _DATA_TABLE else 0)
