"""The one door to the assistant, for the tab and the routes.

A turn runs in a thread of the app, not as a job: it must stream, and not wait behind a queue of
reviews. It goes on when its window or its client goes away.
"""

import contextlib
import importlib
import threading
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from agents.assistant.history import to_summarise
from agents.assistant.model import Json, Occasion
from agents.assistant.settings import AssistantSettings, load_assistant_settings
from agents.assistant.turn import Opened, finish_turn, open_turn
from agents.executor import AgentExecutor
from app.assistant.desk_tools import DeskTools
from app.assistant.toolbox import Toolbox
from app.jobs.service import JobService
from services.store import Store
from services.store.chats import Chats
from services.store.memory import Memory
from services.store.workspace import Workspace
from utils.database import storable
from utils.errors import Conflict, NotFound, SpecdeskError, TooMany
from utils.hosting import Hosting
from utils.logs import Log, in_this_run, on_behalf_of

LONGEST_MESSAGE = 50_000
MOST_ATTACHMENTS = 20
AT_ONCE = 4
"""Replies and direct calls, for each user."""
FEED_EVENTS = 2000

log = Log("Assistant")


@dataclass(slots=True)
class Turn:
    """Other threads may read it. `reply` is set before the last event, which is `done`."""

    session: str
    events: list[tuple[str, Json]] = field(default_factory=list)
    reply: Json | None = None
    stop: threading.Event = field(default_factory=threading.Event)


class AssistantService:
    def __init__(
        self, executor: AgentExecutor, store: Store, jobs: JobService, hosting: Hosting
    ) -> None:
        self._executor, self._store, self._jobs = executor, store, jobs
        self._quota = hosting.storage_bytes
        self.toolbox = Toolbox(executor, DeskTools(executor, jobs, self._quota).tools())
        self._turns: dict[tuple[str, str], Turn] = {}
        self._busy: Counter[str] = Counter()
        self._feeds: dict[str, deque[tuple[int, str, Json]]] = defaultdict(
            lambda: deque(maxlen=FEED_EVENTS)
        )
        self._numbers = count(1)
        self._lock = threading.Lock()

    def close(self) -> None:
        for turn in list(self._turns.values()):
            turn.stop.set()
        self.toolbox.close()

    def workspace(self, user_id: str, session: str) -> Workspace:
        return Workspace(self._store, user_id, session, self._quota)

    def running(self, user_id: str, session: str) -> Turn | None:
        return self._turns.get((user_id, session))

    def send(
        self,
        user_id: str,
        session: str,
        text: str,
        files: Sequence[str] = (),
        *,
        web: bool = False,
        question_id: str = "",
    ) -> Turn:
        """Store a message, with files by their ids, and begin the reply."""
        self.check(text := storable(text.strip()), len(files))
        workspace, own = self.workspace(user_id, session), load_assistant_settings()
        attached = [self._store.files.get(user_id, file_id) for file_id in files]
        turn = Turn(workspace.session)
        with contextlib.ExitStack() as held:
            held.enter_context(self._seat(user_id, turn))
            opened = open_turn(workspace, text, attached, question_id)
            occasion = Occasion(
                workspace, web, lambda kind, data: self._tell(user_id, turn, kind, data), turn.stop
            )
            occasion.tell("start", {})
            work = (turn, opened, occasion, own, held.pop_all())
        threading.Thread(target=in_this_run(self._reply), args=work, daemon=True).start()
        return turn

    def check(self, text: str, attachments: int) -> None:
        if (settings := self._executor.settings).endpoint is None:
            raise SpecdeskError(
                "No model is set, and the assistant needs one.",
                settings.model_problem or "Enter an endpoint under Settings, or in .env.",
            )
        if not text.strip():
            raise SpecdeskError("The message is empty.", "Say what you would like done.")
        if len(text) > LONGEST_MESSAGE or attachments > MOST_ATTACHMENTS:
            raise SpecdeskError(
                f"A message takes {LONGEST_MESSAGE:,} characters and {MOST_ATTACHMENTS} files.",
                "Attach long text as a file, or send the files in several messages.",
            )

    def call(
        self, user_id: str, session: str, name: str, arguments: Json, files: Sequence[str] = ()
    ) -> Json:
        """A tool by itself. The user chose it, so nothing is asked and the web is allowed."""
        workspace = self.workspace(user_id, session)
        attached = [self._store.files.get(user_id, file_id) for file_id in files]
        with self._seat(user_id), log.timed("a direct call", tool=name):
            if (tool := self.toolbox.tools()[0].get(name)) is None:
                raise NotFound(f"There is no tool {name!r}.", "GET /tools lists them.")
            for file in attached:
                workspace.link(file, "attachment")
            before = {version.id for version in workspace.versions()}
            result = tool.call(storable(arguments), Occasion(workspace, web=True))
        made = [one.as_json() for one in workspace.versions() if one.id not in before]
        return {"tool": name, "result": storable(result), "artifacts": made}

    def delete(self, user_id: str, session: str) -> None:
        if self.running(user_id, session):
            raise Conflict("The assistant is still answering.", "Stop it first.")
        Memory(self._store.database, user_id).delete(session)

    def events(self, user_id: str, after: int | None) -> tuple[list[tuple[str, Json]], int]:
        """All the user's, since the cursor that the last call gave; with None, from now on."""
        with self._lock:
            feed = self._feeds[user_id]
            last = feed[-1][0] if feed else 0
            if after is None or last <= after:
                return [], last
            return [(kind, data) for number, kind, data in feed if number > after], last

    def warm(self) -> None:
        """Start the servers while the user types."""

        def start() -> None:
            with contextlib.suppress(SpecdeskError):
                self.toolbox.tools()
                for slow in ("agents.assistant.graph", "services.model.transport"):
                    importlib.import_module(slow)

        threading.Thread(target=start, daemon=True).start()

    @contextlib.contextmanager
    def _seat(self, user_id: str, turn: Turn | None = None) -> Iterator[None]:
        with self._lock:
            if turn and (user_id, turn.session) in self._turns:
                raise Conflict(
                    "The assistant is still answering in this session.", "Wait, or stop it."
                )
            if self._busy[user_id] >= AT_ONCE:
                raise TooMany(f"You have {AT_ONCE} requests under way.", "Wait for one to end.")
            self._busy[user_id] += 1
            if turn:
                self._turns[user_id, turn.session] = turn
        try:
            yield
        finally:
            with self._lock:
                self._busy[user_id] -= 1
                if turn:
                    del self._turns[user_id, turn.session]

    def _tell(self, user_id: str, turn: Turn, kind: str, data: Json) -> None:
        data = {"session_id": turn.session, **data}
        with self._lock:
            if turn.reply is None:  # A tool that was left behind may speak after the end.
                if kind == "done":
                    turn.reply = data
                turn.events.append((kind, data))
                self._feeds[user_id].append((next(self._numbers), kind, data))

    def _reply(
        self,
        turn: Turn,
        opened: Opened,
        occasion: Occasion,
        own: AssistantSettings,
        seat: contextlib.ExitStack,
    ) -> None:
        user_id = occasion.workspace.owner_id
        with on_behalf_of(user_id), seat, self._executor._run("the reply") as run:
            reply = finish_turn(
                run, own, opened, lambda: occasion.unless_stopped(self.toolbox.tools), occasion
            )
        occasion.tell("done", reply)
        try:
            self._have_summarised(user_id, turn.session, own)
        except SpecdeskError as error:  # The next turn tries again.
            log.warning("The conversation was not summarised", error=str(error))

    def _have_summarised(self, user_id: str, session: str, own: AssistantSettings) -> None:
        chats = Chats(self._store.database, user_id)
        latest = self._store.jobs.recent(user_id, "summary", limit=20)
        waiting = any(not job.ended and job.options["session"] == session for job in latest)
        if not waiting and to_summarise(chats.read(session), own):
            options = {"session": session, "threshold": own.summary_tokens}
            self._jobs.submit(user_id, "summary", options=options)
