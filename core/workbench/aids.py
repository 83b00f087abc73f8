"""Everything that is added to a comparison while its documents are still at hand."""

from collections import defaultdict
from collections.abc import Sequence

from core.documents.model import Document
from core.review.compare import Comparison
from core.review.demands import Settled
from core.review.findings import Case, number
from core.review.model import LISTS, Ruling
from core.workbench.checklist import checklist
from core.workbench.completeness import completeness
from core.workbench.coordination import coordinate
from core.workbench.cross_checks import KEYS, cross_check
from core.workbench.figures import scheduled_figures, submitted_figures
from core.workbench.knowledge import Lines
from core.workbench.transmittal import read_transmittal, spaced

_MOST_OFFERED = 200


def add_aids(comparison: Comparison, submittals: Sequence[Document]) -> None:
    review = comparison.review
    by_tag: defaultdict[str | None, list[Case]] = defaultdict(list)
    for case in comparison.cases.values():
        _prepare_for_reviewer(case)
        by_tag[case.finding.tag].append(case)
    for judge in (judge for kind in comparison.kinds for judge in kind.judges):
        dossier, tag = judge.dossier, judge.dossier.selection.tag
        cases, units = by_tag.pop(tag, []), dossier.vocabulary.units
        review.coordination += coordinate(tag, cases, dossier)
        submitted = submitted_figures(cases, dossier, KEYS)
        review.cross_checks += cross_check(tag, submitted, units, scheduled=False)
        review.cross_checks += cross_check(
            tag, list(scheduled_figures(cases)), units, scheduled=True
        )
    review.coordination += coordinate(None, by_tag[None], None)
    _offer_models(comparison)
    lines = Lines(submittals)
    sections = list(dict.fromkeys(s for kind in comparison.kinds for s in kind.sections))
    decided = (f for f in review.findings if f.status in ("complies", "deviates") and f.submitted)
    data = min(decided, key=lambda finding: finding.topic != "performance", default=None)
    review.completeness = completeness(sections, lines, data.submitted if data else None)
    families = [kind.family.key for kind in comparison.kinds]
    review.checklist = list(checklist(families, review.findings, lines))
    for name in LISTS[1:]:
        number(getattr(review, name), among=name)
    review.transmittal = read_transmittal(submittals)
    if not review.transmittal.section:
        review.transmittal.section = ", ".join(
            dict.fromkeys(spaced(s.number) for s in sections if s.number)
        )


def _offer_models(comparison: Comparison) -> None:
    catalogues = (kind.submittal.catalogue for kind in comparison.kinds for _ in kind.selections)
    for unit, catalogue in zip(comparison.review.units, catalogues, strict=True):
        if unit.chosen_by in ("none", "schedule", "user"):
            unit.offered = list(dict.fromkeys([*unit.candidates, *catalogue]))[:_MOST_OFFERED]


def _prepare_for_reviewer(case: Case) -> None:
    finding = case.finding
    demands = [requirement.ask.demand for requirement in case.requirements]
    unsettled = any(isinstance(d, Settled) and d.status == "review" for d in demands)
    finding.in_house = unsettled or not (finding.schedule or finding.spec or finding.submitted)
    if finding.status == "conflict" and case.judge:
        verdicts = [case.judge.verdict(requirement) for requirement in case.requirements]
        found = next((verdict for verdict in verdicts if verdict.status != "not_shown"), None)
        for requirement, verdict in zip(case.requirements, verdicts, strict=True):
            if verdict.status == "not_shown" and found:
                verdict = case.judge.tempered(
                    case.judge.on_statement(requirement, found), requirement
                )
            finding.if_governs[requirement.source] = Ruling(verdict.status, verdict.reason)
