"""What is remembered for the caller."""

import json
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from app.api.common import ERRORS, Caller, TheDesk
from core.notes import LONGEST, Kind, Note, kind_of
from services.store.memory import NOTES, Memory

router = APIRouter(prefix="/memory", tags=["Memory"], responses=ERRORS)

Json = dict[str, Any]


def _memory(user: Caller, desk: TheDesk) -> Memory:
    return Memory(desk.store.database, user.id)


Mine = Annotated[Memory, Depends(_memory)]


class Statement(BaseModel):
    model_config = ConfigDict(extra="forbid")

    content: str = Field(min_length=1, max_length=LONGEST)
    kind: Kind | None = Field(None, description="By default, told from the words.")
    importance: float = Field(0.7, ge=0, le=1)


class Cue(BaseModel):
    query: str = Field("", max_length=2000, description="Empty for the most important.")
    limit: int = Field(5, ge=1, le=NOTES)


@router.get("/sessions")
def list_sessions(memory: Mine) -> Json:
    """Your sessions, the latest first, with how many turns and memories each holds."""
    return {"sessions": memory.sessions()}


@router.get("/session/{session_id}")
def export_session(session_id: str, memory: Mine) -> Json:
    """All that is kept of a session: `history`, `working_memory` and `memories`."""
    return memory.session(session_id)


@router.delete("/session/{session_id}")
def delete_session(session_id: str, memory: Mine) -> Json:
    """Forget a session, with the facts and the preferences that were learned in it."""
    memory.delete(session_id)
    return {"session_id": session_id, "deleted": True}


@router.post("/session/{session_id}/clear")
def clear_session(session_id: str, memory: Mine) -> Json:
    """Forget the turns and the working memory. Preferences and facts stay."""
    memory.clear(session_id)
    return {"session_id": session_id, "cleared": True}


@router.get("/session/{session_id}/history")
def session_history(session_id: str, memory: Mine) -> Json:
    """The last 20 turns, the oldest first."""
    return {"session_id": session_id, "history": memory.session(session_id)["history"]}


@router.post("/session/{session_id}/remember")
def remember(session_id: str, said: Statement, memory: Mine) -> Json:
    """Keep a preference or a fact. A new name starts a session."""
    note = Note(said.content, said.kind or kind_of(said.content), said.importance)
    return memory.remember(session_id, note)


@router.get("/session/{session_id}/recall")
def recall(session_id: str, cue: Annotated[Cue, Query()], memory: Mine) -> Json:
    """Your preferences and this session's facts, by how much they bear on the query."""
    return {"memories": memory.recall(session_id, cue.query, cue.limit)}


@router.post("/session/{session_id}/recall")
def recall_privately(session_id: str, cue: Cue, memory: Mine) -> Json:
    """The same, with the query kept out of the address and so out of a proxy's log."""
    return recall(session_id, cue, memory)


@router.get("/export", include_in_schema=False)
def export_all(memory: Mine) -> Response:
    headers = {"Content-Disposition": 'attachment; filename="specdesk-memory.json"'}
    content = json.dumps(memory.export(), indent=2, ensure_ascii=False)
    return Response(content, media_type="application/json", headers=headers)
