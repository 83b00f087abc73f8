"""The tools that the desk itself does: search, and the jobs that compare, write and research."""

import contextlib
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from agents.assistant.model import Json, Occasion, Tool
from agents.executor import AgentExecutor
from app.jobs.service import JobService, describe_faults
from services.shelf import Shelf
from services.store.files import StoredFile
from services.store.job import Job, JobFile
from services.store.workspace import Workspace
from utils.errors import Conflict, SpecdeskError

FOUND_FILES = 10
LISTED_FINDINGS = 45

Files = Annotated[list[str], Field(max_length=20, description="Session files' names, or paths")]
_WORST_FIRST = ("deviates", "conflict", "review", "not_shown", "complies", "not_applicable")


class _Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Find(_Arguments):
    """Find files in the indexed folders, by what they are or say, in plain words. Or, with
    `companions_of`, find a submittal's schedule and specification."""

    query: str = Field("", max_length=1000)
    companions_of: str = Field("", max_length=4000, description="An indexed submittal's path")


class Compare(_Arguments):
    """Check a submittal against its schedule, its specification or both, given in any order.
    Gives the findings, the Excel report and a CSV file of the figures in matching units."""

    files: Files
    select: list[str] = Field([], description="A catalogue's submitted models, as TAG=MODEL")


class Write(_Arguments):
    """Have a team of agents plan, draft and review a long Word document. It takes minutes: for a
    short one, use create_document."""

    request: str = Field(description="What to write, and for whom")
    sources: Files = []
    web: bool = Field(False, description="Search the web too, if the user allows it")


class Research(_Arguments):
    """Answer a question from many documents, as a report whose citations are checked. It takes
    minutes. `local` is the indexed folders; the other sources need the web."""

    question: str
    sources: list[Literal["local", "web", "arxiv", "scholar"]] = ["local"]


class Delete(_Arguments):
    """Remove a file from this session and its canvas, with all its versions."""

    name: str


class DeskTools:
    def __init__(self, executor: AgentExecutor, jobs: JobService, quota_bytes: int) -> None:
        self._executor, self._jobs, self._quota = executor, jobs, quota_bytes

    def tools(self) -> list[Tool]:
        return [
            _tool("find_files", Find, self._find),
            _tool("compare_files", Compare, self._compare),
            _tool("create_document_with_agents", Write, self._write),
            _tool("research_question", Research, self._research),
            _tool("delete_file", Delete, _delete, destructive=True),
        ]

    def _find(self, given: Find, _: Occasion) -> Json:
        submittal = Path(given.companions_of)
        # A model may fill every argument that it sees, and this one with any word.
        if submittal.is_absolute():
            found = self._executor._search_by_rules("its schedule and spec", submittal)
        elif given.query.strip():
            found = self._executor._search_by_rules(given.query)
        elif given.companions_of:
            raise SpecdeskError(
                "`companions_of` takes a submittal's full path.", "Find it with `query` first."
            )
        else:
            raise SpecdeskError("Give `query` or `companions_of`.")
        results = (candidate.as_json() for candidate in found.results[:FOUND_FILES])
        keys = ("path", "modified", "taken_for", "snippet")
        listed = [{key: one[key] for key in keys if one.get(key)} for one in results]
        return {"total": found.total, "notices": found.notices, "results": listed}

    def _compare(self, given: Compare, occasion: Occasion) -> Json:
        from core.conversion.figures import HEADER, figure_rows
        from core.conversion.sheets import write_csv
        from core.reports.json_file import from_json

        job = self._run("compare", "", given.files, {"select": given.select}, occasion)
        review, workspace = from_json(job.result), occasion.workspace
        told: Json = {"outcome": review.outcome, "message": review.message, "job_id": job.id}
        told["inputs"] = {one.file: one.taken_for for one in review.inputs}
        if review.outcome != "compared":
            return told | {"error": "Nothing was compared."}
        report = workspace.link(_stored(job.artifacts[0]), "compare_files")
        told |= {"suggested_action": review.action, "report": report.name}
        if rows := figure_rows(review, self._executor._catalogue().units):
            name, content = f"{Path(report.name).stem}-figures.csv", write_csv([HEADER, *rows])
            told["figures"] = {
                "file": workspace.write(name, content, "compare_files").name,
                "columns": HEADER,
                "attributes": list(dict.fromkeys(row[1] for row in rows))[:60],
            }
        ranked = sorted(review.findings, key=lambda one: _WORST_FIRST.index(one.status))
        return told | {
            "units": [{"tag": unit.tag, "model": unit.model} for unit in review.units[:40]],
            "counts": Counter(one.status for one in ranked),
            "notices": review.notices[:10],
            "findings_only_in_the_report": max(0, len(ranked) - LISTED_FINDINGS),
            "findings": list(map(_finding, ranked[:LISTED_FINDINGS])),
        }

    def _write(self, given: Write, occasion: Occasion) -> Json:
        from app.library import open_library

        workspace, web = occasion.workspace, given.web and occasion.web
        options = {"web": web, "unattended": True, "session": workspace.session}
        job = self._run("document", given.request, given.sources, options, occasion)
        library = open_library(workspace.store, self._executor.settings.home, job.owner_id)
        name = library.filed_as(job.id)
        workspace.write(name, library.read(name), "create_document_with_agents")
        return (job.result or {}) | {"job_id": job.id, "filename": name}

    def _research(self, given: Research, occasion: Occasion) -> Json:
        if set(given.sources) - {"local"} and not occasion.web:
            raise SpecdeskError("The user has not allowed the web.", "Use the source `local`.")
        job = self._run("research", given.question, [], {"sources": given.sources}, occasion)
        workspace, told = occasion.workspace, {"job_id": job.id, "verdict": job.summary}
        saved = [workspace.link(_stored(one), "research_question") for one in job.artifacts]
        report = workspace.read(saved[0]).decode() if saved else ""
        return told | {"files": [one.name for one in saved], "report": report}

    def _run(
        self, kind: str, request: str, names: Sequence[str], options: Json, occasion: Occasion
    ) -> Job:
        """As a job, so that it takes its turn in the queue and can be reopened from History."""
        workspace = occasion.workspace
        owner, put = workspace.owner_id, workspace.store.files.put
        files = [
            (put(owner, item.name, item.content, quota_bytes=self._quota).id, None)
            for item in map(self._shelf(workspace).open, dict.fromkeys(names))
        ]
        queued = self._jobs.submit(owner, kind, request=request, files=files, options=options)
        told = ""
        for job in self._jobs.follow(owner, queued.id):
            if occasion.stop.is_set():
                with contextlib.suppress(Conflict):  # It has just ended.
                    self._jobs.cancel(owner, job.id)
                occasion.check()
            if job.current_step != told:
                occasion.tell("progress", {"text": (told := job.current_step)})
        if job.status != "completed":
            raise SpecdeskError(job.error or f"The job is {job.status}.")
        return job

    def _shelf(self, workspace: Workspace) -> Shelf:
        return Shelf(self._executor.settings.home, workspace)


def _delete(given: Delete, occasion: Occasion) -> Json:
    return {"deleted": occasion.workspace.delete(given.name)}


def _stored(file: JobFile) -> StoredFile:
    return StoredFile(file.id, file.name, file.size, file.sha256)


def _finding(finding: Any) -> Json:
    told = {
        "tag": finding.tag or "All",
        "attribute": finding.attribute[:100],
        "status": finding.status,
    }
    for name in ("schedule", "spec", "submitted"):
        side = getattr(finding, name)
        if side and (name != "submitted" or finding.status != "not_shown"):
            told[name] = side.value[:80] + (f" (page {side.page})" if side.page else "")
    return told | ({} if finding.status == "complies" else {"reason": finding.reason[:200]})


def _tool(
    name: str,
    shape: type[BaseModel],
    work: Callable[[Any, Occasion], Json],
    destructive: bool = False,
) -> Tool:
    def call(arguments: Json, occasion: Occasion) -> Json:
        try:
            given = shape.model_validate(arguments)
        except ValidationError as error:
            raise SpecdeskError(describe_faults(error.errors())) from error
        return work(given, occasion)

    schema = shape.model_json_schema()
    return Tool(name, "desk", schema.pop("description"), schema, call, destructive)
