"""The whole `word` server: the library's tools, memory's, and those that run agents."""

import contextlib
import threading
import time
from functools import cached_property, partial
from typing import TYPE_CHECKING, Annotated

from fastmcp import FastMCP
from pydantic import Field

from app.library import file_document, open_library
from mcp_servers.hosting import ADDS, READS, Result, owner_id, serve_stdio, tool
from mcp_servers.memory import Session, add_memory_tools
from mcp_servers.word import build_server
from services.library import Library
from services.store import Store, open_store
from services.store.memory import DEFAULT_SESSION, Memory
from utils.hosting import load_hosting
from utils.logs import log_to_file
from utils.settings import Settings, load_settings

if TYPE_CHECKING:
    from app.jobs.service import JobService

Wait = Annotated[float, Field(ge=0, le=100, description="How long to wait for the job to end")]


class _Queue:
    """Workers start only for a job that nobody else would run, so editing pays nothing for them."""

    def __init__(self, store: Store, settings: Settings, closing: contextlib.ExitStack) -> None:
        self._store, self._settings, self._closing = store, settings, closing
        self._serving = False
        self._lock = threading.Lock()

    @cached_property
    def jobs(self) -> "JobService":
        from app.jobs.service import JobService

        return JobService(self._store, load_hosting(), lambda: self._settings)

    def serve_if_unserved(self) -> None:
        with self._lock:
            if (
                not self._serving
                and self._settings.endpoint
                and not self._store.queue.load().workers
            ):
                self._closing.enter_context(self.jobs.running())
                self._serving = True


def build_whole_server(settings: Settings, store: Store, closing: contextlib.ExitStack) -> FastMCP:
    server = build_server(settings.home, lambda owner: open_library(store, settings.home, owner))
    add_memory_tools(server, lambda owner: Memory(store.database, owner))
    queue = _Queue(store, settings, closing)

    def outcome(job_id: str, seconds: float) -> Result:
        deadline = time.monotonic() + seconds
        for job in queue.jobs.follow(owner_id(), job_id):
            if job.status == "completed" and job.kind == "document":
                library = Library(settings.home, job.owner_id)
                name = file_document(store, library, job)
                filed = {"filename": name, "path": str(library.folder / name)}
                return (job.result or {}) | {"job_id": job.id, "status": job.status} | filed
            if job.status in ("queued", "running"):
                queue.serve_if_unserved()
            if time.monotonic() >= deadline:
                break
        told = {"current_step": job.current_step, "question": job.question, "error": job.error}
        return {"job_id": job.id, "status": job.status} | told

    @tool(server, READS)
    def structurize_input(request: str) -> Result:
        """Turn a request for a document into its title, file name and requirements, with the
        questions (`missing`) to put to the user first. Needs a model."""
        from agents.authoring.commission import check_request
        from agents.authoring.team import Structurizer
        from agents.base import Run

        check_request(request, 0, settings)
        return dict(Structurizer(Run(settings)).structure(request, [])[0])

    @tool(server, ADDS | {"openWorldHint": True})
    def create_document_with_agents(
        request: Annotated[str, Field(description="What to write, and for whom")],
        sources: Annotated[list[str] | None, Field(description="Documents of the library")] = None,
        web: Annotated[bool, Field(description="Only if the user allows web searches")] = False,
        unattended: Annotated[bool, Field(description="Assume instead of asking")] = True,
        session_id: Session = DEFAULT_SESSION,
        wait_seconds: Wait = 45,
    ) -> Result:
        """Have a team of agents plan, draft, review and render a document, as a job. Needs a
        model. Until `status` is completed or failed, call get_document_job."""
        from agents.authoring.commission import check_request

        check_request(request, len(sources or []), settings)
        owner = owner_id()
        library = open_library(store, settings.home, owner)
        put = partial(store.files.put, owner, quota_bytes=load_hosting().storage_bytes)
        files = [
            (put(library.entry(name).filename, library.read(name)).id, "source")
            for name in sources or []
        ]
        options = {"web": web, "unattended": unattended, "session": session_id}
        job = queue.jobs.submit(owner, "document", request=request, files=files, options=options)
        return outcome(job.id, wait_seconds)

    @tool(server, ADDS)
    def get_document_job(
        job_id: str,
        answer: Annotated[str | None, Field(description="The user's, to its question")] = None,
        wait_seconds: Wait = 45,
    ) -> Result:
        """How a job of create_document_with_agents stands. When it is completed, the result has
        the document's `path` and its `score`."""
        if answer is not None:
            queue.jobs.answer(owner_id(), job_id, answer)
        return outcome(job_id, wait_seconds)

    return server


def serve() -> None:
    settings = load_settings()
    log_to_file(settings.home)
    with open_store(settings) as store, contextlib.ExitStack() as closing:
        serve_stdio(build_whole_server(settings, store, closing))


if __name__ == "__main__":
    serve()
