"""The tools of a user's memory, for any server to carry."""

from collections.abc import Callable
from typing import Annotated

from fastmcp import FastMCP
from pydantic import Field

from core.notes import Kind, Note, kind_of
from mcp_servers.hosting import ADDS, READS, Result, owner_id, tool
from services.store.memory import DEFAULT_SESSION, Memory

Session = Annotated[str, Field(description="A project or a conversation, by any name")]


def add_memory_tools(server: FastMCP, memory_of: Callable[[str], Memory]) -> None:
    @tool(server, ADDS)
    def save_to_memory(
        content: Annotated[str, Field(description="One statement that stands by itself")],
        kind: Annotated[Kind | None, Field(description="By default, told from the words")] = None,
        importance: Annotated[float, Field(ge=0, le=1)] = 0.7,
        session_id: Session = DEFAULT_SESSION,
    ) -> Result:
        """Remember what the user said. A preference applies to all their later documents, and a
        fact to those of this session."""
        note = Note(content, kind or kind_of(content), importance)
        return memory_of(owner_id()).remember(session_id, note)

    @tool(server, READS)
    def recall_memory(
        query: Annotated[str, Field(max_length=2000)] = "",
        limit: Annotated[int, Field(ge=1, le=200)] = 5,
        session_id: Session = DEFAULT_SESSION,
    ) -> Result:
        """The preferences and facts that bear most on the query; with none, the most important."""
        return {"memories": memory_of(owner_id()).recall(session_id, query, limit)}

    @tool(server, READS)
    def get_memory_stats(session_id: Session = DEFAULT_SESSION) -> Result:
        """How many turns, preferences and facts are kept."""
        return memory_of(owner_id()).stats(session_id)
