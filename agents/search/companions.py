"""From a submittal to the schedule and the specification that it is to be checked against."""

import os
import re
from dataclasses import replace
from pathlib import Path

from agents.search.agent import SearchAgent
from agents.search.evidence import ROLE_WORDS, Dossier
from agents.search.model import Candidate, Concept, Intent, Search
from agents.search.queries import write_query
from agents.search.ranking import Ranker
from agents.search.vocabulary import data
from core.index.results import as_folder
from core.index.syntax import quote
from core.review.catalogue import Catalogue
from core.review.lexicon import alternatives
from utils.errors import SpecdeskError

LOOKED_AT = 200_000
"""Characters of a document in which tags and model numbers are sought."""
NEAR_FOLDERS = 2
"""A project's papers are seldom more than this many folders above its submittal."""

_CODE = re.compile(r"\b[A-Z]{1,6}-?\d[\dA-Z]*(?:-[\dA-Z]+)*\b")


def find_companions(
    search: Search, submittal: Dossier, agent: SearchAgent, ranker: Ranker, catalogue: Catalogue
) -> None:
    """Fills `search` with the best schedule and the best specification, where there is one."""
    extract, entry = submittal.extract, submittal.entry
    if extract.role != "submittal" or not extract.equipment:
        raise SpecdeskError(
            f"{entry.name} reads as {extract.taken_for or 'nothing that Specdesk knows'}, "
            "and not as a submittal for some equipment.",
            "Choose the shop drawing first, then ask for its schedule and specification.",
        )
    family = catalogue.family(extract.equipment)
    equipment = Concept(family.names[0], "equipment", family.names, (family.key,))
    search.about = Candidate(entry, 1, True, taken_for=extract.taken_for, role=extract.role)
    near = as_folder(os.path.normpath(entry.folder + (os.pardir + os.sep) * NEAR_FOLDERS))
    for role in ("schedule", "spec"):
        names = tuple(alternatives(data()["papers"][role]))
        search.intent = Intent((equipment, Concept(names[0], "paper", names, (role,))))
        query, fitting = write_query(search.intent), []
        for scope, why in ((f"{quote(near)} ", "near the submittal"), ("", "anywhere")):
            catch = agent.attempt(search, scope + query, f"Its {names[0]}, {why}")
            search.query = catch.query
            if fitting := [one for one in catch.candidates if one.fits and one.role == role]:
                break
        for one in fitting:
            one.score += _kinship(submittal, ranker.dossier(one.entry))
        fitting.sort(key=lambda one: -one.score)
        ranker.add_snippets(fitting[:1], search.intent)
        search.results += [replace(one, score=one.score / 2) for one in fitting[:1]]
        if not fitting:
            agent.run.notice(f"No indexed file reads as {ROLE_WORDS[role]} for this {family.name}.")
        elif len(fitting) > 1 and fitting[0].score - fitting[1].score < 0.05:
            agent.run.notice(
                f"{fitting[1].entry.path} would do as well as {fitting[0].entry.name}. Check which."
            )
    search.intent, search.total = Intent((equipment,)), len(search.results)


def _kinship(submittal: Dossier, other: Dossier) -> float:
    """From 0 to 1: how near its folder is, and whether it names the same tags and models."""
    ours, theirs = Path(submittal.entry.folder), Path(other.entry.folder)
    steps_up = sum(not theirs.is_relative_to(folder) for folder in (ours, *ours.parents))
    codes = (set(_CODE.findall(one.extract.text[:LOOKED_AT])) for one in (submittal, other))
    shared = len(set.intersection(*codes))
    return 0.7 * 0.6**steps_up + 0.3 * shared / (shared + 2)
