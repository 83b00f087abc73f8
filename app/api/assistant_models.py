"""The JSON of the assistant's routes. Keys may be added; none may change or go."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from agents.assistant.model import Status
from app.assistant.service import LONGEST_MESSAGE, MOST_ATTACHMENTS
from services.store.memory import DEFAULT_SESSION


class _InSession(BaseModel):
    model_config = ConfigDict(extra="forbid")

    session_id: str = Field(DEFAULT_SESSION, description="Any name. It is made on first use.")
    files: list[Annotated[str, Field(max_length=64)]] = Field(
        default=[], max_length=MOST_ATTACHMENTS, description="Ids from `/uploads`, to attach."
    )


class ChatRequest(_InSession):
    query: str = Field(max_length=LONGEST_MESSAGE, description="To a question: `yes` or `no`.")
    web: bool = Field(False, description="Allow the tools that search the web.")
    question_id: str = Field("", description="If given, a 409 unless this question is open.")


class CallRequest(_InSession):
    tool: str = Field(max_length=100)
    arguments: dict[str, Any] = {}


class CanvasFile(BaseModel):
    id: str
    name: str
    version: int
    origin: str = Field(description="`attachment`, `reply`, or the tool that made it.")
    file_id: str = Field(description="For `POST /agent`.")
    size: int
    url: str


class ToolCall(BaseModel):
    id: str
    tool: str
    arguments: dict[str, Any]


class ToolStep(ToolCall):
    status: Literal["completed", "failed", "declined", "stopped"]
    result: str = Field(description="Its beginning, as text.")
    seconds: float


class Approval(ToolCall):
    text: str


class Usage(BaseModel):
    steps: int
    input_tokens: int
    output_tokens: int


class ChatReply(BaseModel):
    session_id: str
    status: Status
    response: str = Field(description="Markdown.")
    question: Approval | None = Field(description="While the status is `needs_input`.")
    error: str | None
    steps: list[ToolStep]
    artifacts: list[CanvasFile]
    notices: list[str]
    remembered: list[str]
    usage: Usage


class ToolView(BaseModel):
    name: str
    server: str
    description: str
    input_schema: dict[str, Any]
    destructive: bool = Field(description="The assistant asks before it calls this.")
    web: bool


class ToolList(BaseModel):
    tools: list[ToolView]
    notices: list[str] = Field(description="The servers that are left out, and why.")


class CallResult(BaseModel):
    tool: str
    result: dict[str, Any]
    artifacts: list[CanvasFile]
