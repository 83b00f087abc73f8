"""The Receptionist tells which file is which, and what equipment the review is about."""

from dataclasses import dataclass

from agents.addenda import set_addenda_aside
from agents.base import Agent, Run, in_parallel
from agents.intake import (
    Arrival,
    Files,
    against_itself,
    mark_copies,
    name_arrivals,
    open_arrival,
    same_file,
)
from core.documents.reader import Reader
from core.review.catalogue import Catalogue
from core.review.model import Outcome
from core.review.triage import Triage, Upload, read_upload, triage
from utils.errors import SpecdeskError, UnreadableFile
from utils.limits import SKIM_SECONDS

GLANCE_SECONDS = 2
"""For the other files, once one is known to be unreadable: that message must not wait for OCR."""
FILES_AT_ONCE = 4


@dataclass(slots=True)
class Reception:
    outcome: Outcome
    """`compared` when the files can go to the Expert."""
    arrivals: list[Arrival]
    """Every file, in the order given."""
    equipment: str | None = None
    message: str = ""


class Receptionist(Agent):
    name = "Receptionist"

    def __init__(self, run: Run, reader: Reader, catalogue: Catalogue) -> None:
        super().__init__(run)
        self._reader = reader
        self._catalogue = catalogue

    def receive(self, files: Files) -> Reception:
        arrivals = name_arrivals(files)
        with self.log.timed("sorting the files", files=len(arrivals)) as results:
            self._take_in(arrivals)
            reception = self._refuse(arrivals) or self._sort(arrivals)
            results.update(
                outcome=reception.outcome,
                equipment=reception.equipment,
                roles={arrival.name: arrival.role for arrival in arrivals},
            )
        return reception

    def _take_in(self, arrivals: list[Arrival]) -> None:
        self.run.report("Opening the files", 0.02)
        in_parallel(lambda arrival: open_arrival(arrival, self._reader), arrivals, FILES_AT_ONCE)
        mark_copies(arrivals)
        for arrival in arrivals:
            if arrival.usable and arrival.name != arrival.path.name:
                self.run.notice(
                    f"{arrival.name} is the file given at place {arrivals.index(arrival) + 1}, "
                    "renamed here to tell it from the others."
                )
        self.run.report("Skimming the files", 0.05)
        seconds = GLANCE_SECONDS if any(arrival.problem for arrival in arrivals) else SKIM_SECONDS
        usable = [arrival for arrival in arrivals if arrival.usable]
        in_parallel(lambda arrival: self._skim(arrival, seconds), usable, FILES_AT_ONCE)
        for arrival in usable:
            self.run.notice(*arrival.skim.notices)

    def _skim(self, arrival: Arrival, seconds: float) -> None:
        assert arrival.source
        try:
            arrival.skim = skim = self._reader.skim(arrival.source, seconds)
        except UnreadableFile as error:
            arrival.problem = str(error)
            return
        self.log.info(
            f"Skimmed {arrival.name}",
            format=arrival.source.format,
            pages=len(skim.texts),
            characters=sum(map(len, skim.texts)),
            unread_pages=len(skim.unread),
        )

    def _refuse(self, arrivals: list[Arrival]) -> Reception | None:
        """The reception of files that cannot be compared whatever they say; else None."""
        problems = [arrival.problem for arrival in arrivals if arrival.problem]
        outcome: Outcome = "unreadable" if problems else "unsupported"
        problems += [
            f"{same_file(arrival)} A submittal cannot be checked against itself. "
            "Give the schedule or specification as a file of its own."
            for arrival in arrivals
            if against_itself(arrival)
        ]
        if not problems:
            return None
        for problem in problems:
            self.log.warning(problem)
        others = []
        for arrival in arrivals:
            if arrival.usable:
                reading = read_upload(_upload(arrival), self._catalogue)
                arrival.role, arrival.taken_for = reading.role, reading.taken_for
                others.append(f"{arrival.name} was taken for {reading.taken_for}.")
        return Reception(outcome, arrivals, message=" ".join([*problems, *others]))

    def _sort(self, arrivals: list[Arrival]) -> Reception:
        self.run.report("Telling which file is which", 0.2)
        set_addenda_aside([arrival for arrival in arrivals if arrival.usable], self._catalogue)
        usable = [arrival for arrival in arrivals if arrival.usable and not arrival.is_addendum]
        uploads = [_upload(arrival) for arrival in usable]
        found = triage(uploads, self._catalogue)
        if not found.sure and self.run.has_model:
            found = self._second_opinion(uploads, found)
        for arrival, reading in zip(usable, found.readings, strict=True):
            arrival.role, arrival.taken_for = reading.role, reading.taken_for
        copies = [
            f"{same_file(arrival)} It was read once. If you meant another file, add that one."
            for arrival in arrivals
            if arrival.copy_of
        ]
        self.run.notice(*copies, *found.notices)
        message = " ".join([*copies, found.message]) if found.outcome != "compared" else ""
        return Reception(found.outcome, arrivals, found.equipment, message)

    def _second_opinion(self, uploads: list[Upload], rules: Triage) -> Triage:
        """The triage with what the model can show from the snippets, or else the rules' own."""
        from agents.sorting import sorting_request, weigh_opinions

        self.run.report("Asking the model which file is which", 0.22)
        try:
            opinions = self.ask(*sorting_request(rules.readings))
        except SpecdeskError as error:
            self.run.notice(
                f"The model could not help to sort the files, so the rules did it alone. {error}"
            )
            return rules
        advice = weigh_opinions(opinions, uploads, rules)
        found, used = triage(advice.uploads, self._catalogue), advice.used
        known = found.equipment and self._catalogue.family(found.equipment).key
        if advice.equipment not in (None, found.equipment) and not known:
            found = triage(advice.uploads, self._catalogue, advice.equipment)
            used = [*used, f"the equipment for “{advice.equipment}”"]
        self.log.info("Weighed the model's answer", advice=used, unproven=advice.unproven)
        if not used:
            return rules
        if found.outcome != "compared":  # a model may widen what is compared, never stop it
            self.run.notice(
                f"The model took {'; '.join(used)}, which allows no comparison. "
                "The rules' choice stands. Check the roles."
            )
            return rules
        self.run.notice(f"The rules were unsure, and the model took {'; '.join(used)}. Check this.")
        return found


def _upload(arrival: Arrival) -> Upload:
    role = None if arrival.stated_role == "addendum" else arrival.stated_role
    return Upload(arrival.name, arrival.skim.texts, role)
