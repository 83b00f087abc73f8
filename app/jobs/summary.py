"""The job kind `summary`, which the assistant queues when a conversation grows long."""

from typing import TYPE_CHECKING

from pydantic import Field

from agents.assistant.settings import AssistantSettings
from agents.base import count
from app.jobs.kind import Kind, Options, Outcome, Submission
from services.store.chats import Chats
from services.store.memory import DEFAULT_SESSION
from utils.errors import NotFound

if TYPE_CHECKING:
    from app.jobs.context import JobContext

_STEP = "Summarise the older turns"


class SummaryOptions(Options):
    session: str = Field(DEFAULT_SESSION, description="The assistant's conversation.")
    threshold: int = Field(0, ge=0, description="Do nothing if it has no more tokens than this.")


def accept(submission: Submission) -> str:
    """The title tells nothing of the conversation, since History outlasts it."""
    if (
        not Chats(submission.store.database, submission.owner_id)
        .read(submission.options.session)
        .id
    ):
        raise NotFound("That session has no conversation.")
    return "A long conversation with the assistant"


def run(job: "JobContext") -> Outcome:
    from agents.assistant.history import summarise

    job.step(_STEP)
    own = AssistantSettings(summary_tokens=job.options.threshold)
    with job.executor._run("the summary") as work:
        taken = summarise(work, Chats(job.store.database, job.owner_id), job.options.session, own)
    return Outcome({"messages": taken}, summary=f"{count(taken, 'message')} summarised")


KIND = Kind(
    name="summary", label="Summary", options=SummaryOptions, plan=[_STEP], accept=accept, run=run
)
