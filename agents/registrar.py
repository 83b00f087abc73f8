"""The Registrar reviews each submittal of a project, every revision against the one before."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from agents.base import Agent, Run
from agents.intake import Files
from core.documents.model import Document
from core.documents.reader import Reader
from core.documents.source import SUFFIXES
from core.review.catalogue import Catalogue
from core.review.model import Review, Role, Transmittal
from core.workbench.project import Entry, Project, outstanding, revision_of, series_of
from core.workbench.transmittal import COVER_PAGES, read_transmittal
from utils.errors import SpecdeskError, UnreadableFile

MOST_SUBMITTALS = 1000
_READ_WHOLE = 4
_LACKING = {"schedule": "drawing set", "spec": "manual"}

Compare = Callable[[Files, Review | None], Review]
"""Reviews some files, after the review of the revision before."""


@dataclass(slots=True)
class _Submittal:
    name: str
    paths: list[Path]
    transmittal: Transmittal

    @property
    def series(self) -> str:
        return series_of(self.name, self.transmittal)


class Registrar(Agent):
    name = "Registrar"

    def __init__(self, run: Run, reader: Reader, catalogue: Catalogue) -> None:
        super().__init__(run)
        self._reader, self._catalogue = reader, catalogue

    def review(
        self, folder: Path, documents: Sequence[tuple[Path, Role]], compare: Compare
    ) -> Project:
        if not any(role in ("schedule", "spec") for _, role in documents):
            raise SpecdeskError(
                "There is nothing to check the submittals against.",
                "Give the drawing set, the project manual or both.",
            )
        for path, _ in documents:
            self._reader.open(path)  # one unreadable drawing set would fail every review
        project = Project()
        self.run.report("Reading the covers", 0.02)
        submittals = [self._submittal(*own) for own in self._listed(folder, documents, project)]
        submittals.sort(
            key=lambda s: (s.series, revision_of(s.transmittal), s.transmittal.date, s.name)
        )
        latest: dict[str, tuple[_Submittal, Entry]] = {}
        for index, submittal in enumerate(submittals):
            self.run.report(f"Reviewing {submittal.name}", 0.05 + 0.85 * index / len(submittals))
            earlier, before = latest.get(submittal.series, (None, None))
            if earlier and revision_of(earlier.transmittal) == revision_of(submittal.transmittal):
                before = None
            entry = self._entry(submittal, documents, before, compare)
            project.entries.append(entry)
            if entry.review.outcome == "compared":
                latest[submittal.series] = submittal, entry
                if before and entry.review.resubmittal:
                    before.superseded_by = entry.name
        self.run.report("Listing what is not submitted", 0.92)
        drawings = [self._schedules(path) for path, role in documents if role != "spec"]
        project.outstanding = outstanding(drawings, project.entries, self._catalogue)
        project.notices += [notice for document in drawings for notice in document.notices]
        return project

    def _listed(
        self, folder: Path, documents: Sequence[tuple[Path, Role]], project: Project
    ) -> list[tuple[str, list[Path]]]:
        own = {path.resolve() for path, _ in documents}
        try:
            places = [p for p in sorted(folder.iterdir()) if not p.name.startswith((".", "~$"))]
            found = {p.name: [f for f in _files(p) if f.resolve() not in own] for p in places}
        except OSError as error:
            raise UnreadableFile(
                f"{folder} cannot be listed: {error.strerror or error}.",
                "Give the folder that holds the submittals.",
            ) from error
        passed = [p.name for p in places if not found[p.name] and p.resolve() not in own]
        if passed:
            project.notices.append(f"Not documents that Specdesk reads: {', '.join(passed)}.")
        listed = [(name, paths) for name, paths in found.items() if paths]
        if not 0 < len(listed) <= MOST_SUBMITTALS:
            raise SpecdeskError(
                f"{folder} holds {len(listed):,} submittals.",
                f"Give a folder with 1 to {MOST_SUBMITTALS:,}: a file, or a folder of files, "
                f"for each.",
            )
        return listed

    def _submittal(self, name: str, paths: list[Path]) -> _Submittal:
        covers = []
        for path in paths:
            try:
                covers.append(self._reader.read(self._reader.open(path), range(1, COVER_PAGES + 1)))
            except UnreadableFile:
                continue  # its review will say why
        return _Submittal(name, paths, read_transmittal(covers, name))

    def _entry(
        self,
        submittal: _Submittal,
        documents: Sequence[tuple[Path, Role]],
        before: Entry | None,
        compare: Compare,
    ) -> Entry:
        review = _review(submittal, documents, before, compare)
        # Valves are specified and not scheduled, and some equipment is only scheduled.
        for lacking, words in _LACKING.items():
            others = [(path, role) for path, role in documents if role != lacking]
            binding = any(role != "addendum" for _, role in others)
            if review.outcome == "mismatched" and binding and len(others) < len(documents):
                narrower = _review(submittal, others, before, compare)
                if narrower.outcome == "compared":
                    review = narrower
                    review.notices.insert(0, f"The {words} has nothing on this equipment.")
        submittal.transmittal.section = submittal.transmittal.section or review.transmittal.section
        review.transmittal = submittal.transmittal
        changed = max((p.stat().st_mtime for p in submittal.paths if p.exists()), default=0)
        return Entry(
            submittal.name, review, submittal.paths, date.fromtimestamp(changed).isoformat()
        )

    def _schedules(self, path: Path) -> Document:
        source = self._reader.open(path)
        skim = self._reader.skim(source)
        titled = [n for n, text in enumerate(skim.texts, 1) if "schedule" in text.lower()]
        whole = len(skim.texts) <= _READ_WHOLE
        return self._reader.read(source, None if whole else sorted({*titled, *skim.unread}))


def _review(
    submittal: _Submittal,
    documents: Sequence[tuple[Path, Role]],
    before: Entry | None,
    compare: Compare,
) -> Review:
    files: Files = [*((path, "submittal") for path in submittal.paths), *documents]
    try:
        return compare(files, before.review if before else None)
    except SpecdeskError as error:
        if before:  # the same number, on other equipment
            return _review(submittal, documents, None, compare)
        return Review("unsupported", message=str(error))


def _files(place: Path) -> Iterator[Path]:
    for path in sorted(place.iterdir()) if place.is_dir() else [place]:
        if (
            path.suffix.lower() in SUFFIXES
            and path.is_file()
            and not path.name.startswith((".", "~$"))
        ):
            yield path
