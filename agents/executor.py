"""The one door to the agents: tabs, routes and commands all call an AgentExecutor.

Agents are imported by the method that runs them, so that a command pays only for its own.
"""

import contextlib
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast

from agents.base import Progress, Run
from core.review.model import Decision, Evidence, Input, Review, Role
from utils.errors import UnreadableFile
from utils.logs import Log, log_to_file, new_run
from utils.settings import Settings, load_settings

if TYPE_CHECKING:
    from agents.authoring.commission import Commission, Host
    from agents.authoring.model import Written
    from agents.research import inquiry
    from agents.research.model import Report
    from agents.search.model import Search
    from core.documents.reader import Reader
    from core.reports.press import Press
    from core.review.catalogue import Catalogue
    from core.workbench.excerpts import Excerpt
    from core.workbench.project import Project
    from services.search_session import ToolSession

T = TypeVar("T")

log = Log("Executor")


class AgentExecutor:
    """Runs the agents. Thread-safe. Close it, or use `with`, to stop its worker processes."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or load_settings()
        """Assign new settings to change the model; a run under way keeps its own."""
        self._resources: dict[str, object] = {}
        self._closing = contextlib.ExitStack()
        self._lock = threading.RLock()
        log_to_file(self.settings.home)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._resources.clear()
            self._closing.close()

    def compare(
        self,
        files: Sequence[Path | tuple[Path, Role | None]],
        *,
        select: Sequence[str] = (),
        previous: Review | None = None,
        decisions: Sequence[Decision] = (),
        progress: Progress | None = None,
    ) -> Review:
        """Check a submittal against a schedule and a specification, given in any order.

        `select` names the submitted models, each as `[TAG=]MODEL`. `previous` is the review that
        this one follows, and `decisions` are the reviewer's, from an earlier run. A file that
        cannot be read is an outcome; a request that makes no sense raises SpecdeskError.
        """
        with self._run("the comparison", progress) as run:
            reader = self._reader()  # first: its workers start while the agents are imported
            from agents.expert import Expert
            from agents.receptionist import Receptionist

            catalogue = self._catalogue()
            reception = Receptionist(run, reader, catalogue).receive(files)
            review = Review(reception.outcome, reception.equipment, message=reception.message)
            if reception.outcome == "compared":
                expert = Expert(run, reader, catalogue)
                try:
                    review = expert.review(
                        reception.arrivals, reception.equipment or "", select, previous, decisions
                    )
                except UnreadableFile as error:
                    review = Review("unreadable", reception.equipment, message=str(error))
            review.inputs = [arrival.as_input() for arrival in reception.arrivals]
            review.notices = list(dict.fromkeys([*review.notices, *run.notices]))
            review = self.decide(review, decisions)
            run.report("Done", 1)
        return review

    def decide(self, review: Review, decisions: Sequence[Decision]) -> Review:
        """A new review, with these decisions added to its own. No file is read again."""
        from core.workbench.conclusion import conclude

        return conclude(review, decisions)

    def markup(self, review: Review, files: Sequence[Path]) -> bytes:
        """The submittal as a marked-up PDF. `files` must include those that it was read from."""
        from agents.clerk import Clerk

        with self._run("the marked-up PDF") as run:
            return Clerk(run).markup(review, files, self._press())

    def letter(self, review: Review) -> bytes:
        """The comment letter, as a Word file."""
        from agents.clerk import Clerk

        with self._run("the letter") as run:
            return Clerk(run).letter(review)

    def excerpt(
        self, file: Path, evidence: Evidence, tag: str | None = None, whole_page: bool = False
    ) -> "Excerpt":
        """The place in `file` that a finding cites, with the value boxed."""
        from agents.clerk import excerpt

        return excerpt(file, evidence, tag, whole_page, self._reader(), self._press())

    def project(
        self,
        folder: Path,
        documents: Sequence[tuple[Path, Role]],
        *,
        decisions: Sequence[Decision] = (),
        progress: Progress | None = None,
    ) -> "Project":
        """Review each submittal in the folder against the drawings, the manual and the addenda."""
        with self._run("the project", progress) as run:
            reader = self._reader()
            from agents.registrar import Registrar

            return Registrar(run, reader, self._catalogue()).review(
                folder,
                documents,
                lambda files, before: self.compare(files, previous=before, decisions=decisions),
            )

    def identify(self, files: Sequence[Path | tuple[Path, Role | None]]) -> list[Input]:
        """What each file is taken for, in the order given."""
        with self._run("identifying files") as run:
            reader = self._reader()
            from agents.receptionist import Receptionist

            reception = Receptionist(run, reader, self._catalogue()).receive(files)
        return [arrival.as_input() for arrival in reception.arrivals]

    def search(
        self,
        words: str,
        *,
        verify: int = 0,
        previous: "Search | None" = None,
        about: Path | None = None,
        progress: "Callable[[Search], None] | None" = None,
    ) -> "Search":
        """Find indexed files from plain language, or from a query in Everything's syntax.

        With `verify`, files are opened until that many are confirmed. `previous` is the last
        answer, which a follow-up goes on from; `about` is the submittal that "its" stands for.
        """
        with self._run("the request") as run:
            session = self._search_session()
            from agents.search.pipeline import Pipeline
            from core.index.index import FileIndex

            index = FileIndex(self.settings.home)
            pipeline = Pipeline(run, session, index, self._catalogue(), self._reader)
            return pipeline.answer(words, verify, previous, about, progress)

    def write(
        self,
        request: str,
        *,
        files: Sequence[Path] = (),
        template: Path | None = None,
        web: bool = False,
        index: bool = True,
        session: str = "default",
        ask: Callable[[str], str] | None = None,
        progress: Progress | None = None,
    ) -> "Written":
        """Write a Word document, drawing on `files`, the index, memory and, if allowed, the web.

        `ask` puts a question to the user. Without it, what is not known is listed as assumed.
        Raises SpecdeskError when no model is set.
        """
        from agents.authoring.commission import Commission, check_request

        check_request(request, len(files), self.settings)
        from agents.authoring.hosts import Foreground
        from services.library import choose_template
        from services.store import open_store

        start = choose_template(self.settings.home, template)
        given = [(path, None) for path in files]
        commission = Commission(request, given, (), start, web, index, ask is None, session)
        with open_store(self.settings) as store:
            return self._author(commission, Foreground(store, ask, progress))

    def render_markdown(self, path: Path, *, template: Path | None = None) -> "Written":
        """A Markdown file as a Word document, with the pictures that it names. Needs no model."""
        from agents.authoring.markdown import beside, read_markdown, render_markdown
        from services.library import choose_template

        with self._run("rendering Markdown"):
            start = choose_template(self.settings.home, template)
            return render_markdown(read_markdown(path), beside(path.parent), start, path.stem)

    def research(
        self,
        question: str,
        *,
        sources: Sequence[str] = ("local",),
        share_local: bool = False,
        previous: "Report | None" = None,
        progress: Progress | None = None,
    ) -> "Report":
        """Answer from `local`, `web`, `arxiv` and `scholar`, with checked citations.

        `previous` is the report that this question follows. Only with `share_local` may what is
        read in indexed files shape a query that leaves this computer. With no model the report is
        a digest. Finding no evidence is an outcome.
        """
        from agents.research.inquiry import Inquiry

        asked = Inquiry.of(question, sources, share_local, previous)
        self._warm_sources(asked)
        from agents.research.hosts import foreground

        with foreground(asked, self.settings, progress) as host:
            return self._investigate(asked, host, None)

    def keep_index(self) -> None:
        """Start the search server, which keeps the index current until `close`."""
        self._search_session().warm()

    @contextlib.contextmanager
    def _run(self, task: str, progress: Progress | None = None) -> Iterator[Run]:
        """The frame of every public method: a run id, and its start and end in the log."""
        with new_run(), log.timed(task):
            yield Run(self.settings, progress)

    def _resource(self, name: str, start: Callable[[], contextlib.AbstractContextManager[T]]) -> T:
        """Something that runs share: started on first use, and stopped by `close`."""
        with self._lock:
            if name not in self._resources:
                self._resources[name] = self._closing.enter_context(start())
            return cast(T, self._resources[name])

    def _reader(self) -> "Reader":
        from core.documents.reader import Reader

        reader = self._resource("reader", lambda: Reader(self.settings.home / "cache"))
        reader.warm()
        return reader

    def _press(self) -> "Press":
        from core.reports.press import Press

        return self._resource("press", Press)

    def _search_session(self) -> "ToolSession":
        return self._tools("everything")

    def _tools(self, server: str) -> "ToolSession":
        from services.search_session import ToolSession

        return self._resource(server, lambda: ToolSession(server, self.settings))

    def _author(self, commission: "Commission", host: "Host") -> "Written":
        """For `write`, and for the job that does the same."""
        from agents.authoring.commission import Means
        from agents.authoring.graph import write
        from core.index.index import FileIndex
        from services.store.memory import Memory, check_session

        def research(tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
            return self._tools("research").call(tool, arguments, owner_id=host.owner_id)

        check_session(commission.session)
        with self._run("writing") as run:
            index = FileIndex(run.settings.home)
            memory = Memory(host.store.database, host.owner_id)
            means = Means(
                run.settings, host, memory, self._reader, index, self._search_by_rules, research
            )
            return write(commission, means)

    def _warm_sources(self, asked: "inquiry.Inquiry") -> None:
        """The servers start while LangGraph is imported and the Planner thinks."""
        if "local" in asked.sources:
            self._search_session().warm()
        if asked.outside:
            self._tools("research").warm()

    def _investigate(
        self, asked: "inquiry.Inquiry", host: "inquiry.Host", owner_id: str | None
    ) -> "Report":
        """For `research`, and for the job that does the same."""
        from agents.research.graph import research
        from agents.research.inquiry import Means
        from core.index.index import FileIndex

        def call(server: str, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
            return self._tools(server).call(tool, arguments, owner_id=owner_id)

        with self._run("the research") as run:
            contents = FileIndex(run.settings.home).contents
            return research(asked, Means(run.settings, host, self._catalogue(), contents, call))

    def _search_by_rules(self, words: str, about: Path | None = None) -> "Search":
        """For an agent whose model has chosen the words already."""
        from agents.search.pipeline import Pipeline
        from core.index.index import FileIndex

        rules, index = Run(replace(self.settings, endpoint=None)), FileIndex(self.settings.home)
        pipeline = Pipeline(rules, self._search_session(), index, self._catalogue(), self._reader)
        return pipeline.answer(words, 0, None, about, None)

    def _catalogue(self) -> "Catalogue":
        from core.review.catalogue import load_catalogue

        return load_catalogue(self.settings.home / "families")
