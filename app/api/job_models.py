"""The JSON of the job routes. Keys may be added; none may change or go."""

from datetime import datetime
from typing import Annotated, Any, Literal
from urllib.parse import quote

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema

from app.jobs.registry import KINDS, find_kind
from app.jobs.service import LONGEST_TEXT, MOST_FILES
from services.store.job import Job, Status
from services.store.log_records import StoredRecord
from utils.logs import Level


def _options_schema() -> dict[str, Any]:
    """Each kind checks its own options, so they are described here and not parsed."""

    def inline(node: Any, known: dict[str, Any]) -> Any:
        if isinstance(node, list):
            return [inline(item, known) for item in node]
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            return inline(known[node["$ref"].rpartition("/")[2]], known)
        return {key: inline(item, known) for key, item in node.items() if key != "$defs"}

    schemas = (find_kind(name).options.model_json_schema() for name in KINDS)
    return {"anyOf": [inline(schema, schema.get("$defs", {})) for schema in schemas]}


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Upload(BaseModel):
    file_id: str
    name: str
    size: int = Field(description="In bytes.")
    sha256: str


class GivenFile(_Strict):
    id: str
    role: str | None = Field(
        default=None, description="For a review: `schedule`, `submittal`, `spec` or `addendum`."
    )


class JobRequest(_Strict):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"kind": "compare", "files": ["FILE_ID", {"id": "ID", "role": "spec"}]}]
        }
    )

    request: str = Field(
        default="",
        max_length=LONGEST_TEXT,
        description="What is wanted, in words. For `compare` it is only the title in History.",
    )
    kind: str = Field(
        default="document", description=f"This server has: {', '.join(f'`{k}`' for k in KINDS)}."
    )
    files: list[str | GivenFile] = Field(
        default=[], max_length=MOST_FILES, description="Ids from `/uploads`, with or without roles."
    )
    options: Annotated[dict[str, Any], WithJsonSchema(_options_schema())] = {}


class Answer(_Strict):
    answer: str = Field(max_length=LONGEST_TEXT)


class JobState(BaseModel):
    job_id: str
    status: Status


class PlanStep(BaseModel):
    step: str
    status: Literal["pending", "running", "completed"] = Field(
        description="In a job that failed or was cancelled, `running` marks where it stopped."
    )


class OpenQuestion(BaseModel):
    text: str
    choices: list[str] = Field(description="Suggestions. Any text is an answer.")


class LogLine(BaseModel):
    time: datetime
    level: Level
    agent: str
    message: str
    fields: dict[str, Any]


class InputFile(Upload):
    role: str | None


class ArtifactFile(Upload):
    key: str = Field(description="For `?artifact=`.")
    url: str


class JobView(JobState):
    kind: str
    request: str
    options: dict[str, Any]
    files: list[InputFile]
    current_step: str = Field(description="In words, for a person.")
    progress: float = Field(description="From 0 to 1.")
    execution_plan: list[PlanStep]
    question: OpenQuestion | None = Field(description="While the status is `needs_input`.")
    agent_logs: list[LogLine]
    document_path: str | None = Field(description="The route of the main file, once it exists.")
    artifacts: list[ArtifactFile]
    result: dict[str, Any] | None = Field(description="For `compare`, the review's JSON.")
    error: str | None
    created_at: datetime
    started_at: datetime | None = Field(description="Of the latest run.")
    finished_at: datetime | None


def view_of(job: Job, records: list[StoredRecord]) -> JobView:
    download = f"/agent/job/{job.id}/download"
    same = JobView.model_fields.keys() & (set(dir(job)) - {"artifacts"})

    def facts(file: Any) -> dict[str, Any]:
        return {"file_id": file.id, "name": file.name, "size": file.size, "sha256": file.sha256}

    return JobView(
        **{name: getattr(job, name) for name in same},
        job_id=job.id,
        files=[InputFile(**facts(file), role=file.role) for file in job.inputs],
        execution_plan=[PlanStep.model_validate(step) for step in job.plan],
        agent_logs=[LogLine.model_validate(record, from_attributes=True) for record in records],
        document_path=download if job.artifacts else None,
        artifacts=[
            ArtifactFile(**facts(file), key=key, url=f"{download}?artifact={quote(key, safe='')}")
            for file in job.artifacts
            for key in [file.role or file.name]
        ],
    )
