"""Every tool under one name each: our servers', the desk's own, and the added servers'."""

import base64
import contextlib
import re
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from agents.assistant.model import Json, Occasion, Tool
from agents.base import in_parallel
from agents.executor import AgentExecutor
from app.assistant.word_files import through_library
from services.added_servers import AddedServer, parse_config, read_config
from services.search_session import OWNER, SESSION, ToolSession
from utils.errors import SpecdeskError
from utils.limits import READ_SECONDS
from utils.logs import redact

OUR_SERVERS = {
    "documents": "app.tools.documents",
    "word": "app.tools.word",
    "research": "mcp_servers.research",
}
MOST_TOOLS = 128
"""As many as hosted models take."""

# The desk's own version takes the session's files, can be stopped, and heeds the web's switch.
_DESK_DOES_IT = ("create_document_with_agents", "get_document_job")
_SUFFIXES = {"image/png": "png", "image/jpeg": "jpg", "image/gif": "gif", "image/webp": "webp"}
_SUFFIXES |= {"image/svg+xml": "svg", "text/html": "html", "application/pdf": "pdf"}


@dataclass(slots=True)
class _Server:
    name: str
    session: ToolSession
    added: AddedServer | None = None
    tools: list[Tool] | None = None
    fault: str = ""
    lock: threading.Lock = field(default_factory=threading.Lock)


class Toolbox:
    """Thread-safe. The servers start when the tools are first wanted, and stay."""

    def __init__(self, executor: AgentExecutor, own: Sequence[Tool]) -> None:
        self._executor, self._own = executor, own
        self._ours: dict[str, _Server] = {}
        self._added: dict[str, _Server] = {}
        self._endpoint = executor.settings.endpoint
        self._closed = False
        self._lock = threading.Lock()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._ours.pop("everything", None)  # The executor's, which the Search tab shares.
            servers = [*self._ours.values(), *self._added.values()]
        in_parallel(_close, servers, len(servers))

    def tools(self, again: bool = False) -> tuple[Mapping[str, Tool], list[str]]:
        """With a notice for each server that is left out. `again` tries those once more.

        Otherwise an added server that hangs as it starts would hold up every reply.
        """
        servers, faults = self._servers()
        for server in servers:
            if again or not server.added:
                server.fault = ""
        tools = {tool.name: tool for tool in self._own}
        for server, listed in zip(servers, in_parallel(self._list, servers, 8), strict=True):
            faults += [server.fault] * bool(server.fault)
            tools |= {tool.name: tool for tool in listed if tool.name not in tools}
        if len(tools) > MOST_TOOLS:
            faults.append(f"Only the first {MOST_TOOLS} of {len(tools)} tools are offered.")
        return dict(list(tools.items())[:MOST_TOOLS]), faults

    def _servers(self) -> tuple[list[_Server], list[str]]:
        settings, faults = self._executor.settings, []
        try:
            wanted = parse_config(read_config(settings.home))
        except SpecdeskError as error:
            wanted, faults = {}, [f"The added MCP servers are left out. {error}"]
        with self._lock:
            if self._closed:
                raise SpecdeskError("Specdesk is closing.")
            changed = [name for name, one in self._added.items() if wanted.get(name) != one.added]
            stale = [self._added.pop(name) for name in changed]
            if settings.endpoint != self._endpoint and "word" in self._ours:
                stale.append(self._ours.pop("word"))  # It would go on using the model before.
            self._endpoint = settings.endpoint
            if "everything" not in self._ours:
                self._ours["everything"] = _Server("everything", self._executor._search_session())
            for name in OUR_SERVERS.keys() - self._ours.keys():
                self._ours[name] = _Server(name, ToolSession(name, settings, OUR_SERVERS[name]))
            for name in wanted.keys() - self._added.keys():
                session = ToolSession(name, settings, transport=wanted[name].transport)
                self._added[name] = _Server(name, session, wanted[name])
            # In one order, so that an endpoint can cache the start of every request.
            servers = [self._ours[name] for name in sorted(self._ours)]
            servers += [self._added[name] for name in wanted]
        for server in stale:
            threading.Thread(target=_close, args=(server,), daemon=True).start()
        return servers, faults

    def _list(self, server: _Server) -> list[Tool]:
        with server.lock:
            if server.tools is None and not server.fault:
                try:
                    listed = server.session.list_tools()
                except SpecdeskError as error:
                    why = redact(" ".join(str(error.__cause__ or error).split()))[:200]
                    server.fault = f"The MCP server {server.name} is left out: {why or 'it ended'}"
                else:
                    make = _added_tool if server.added else self._our_tool
                    offered = (
                        one for one in listed if server.added or one.name not in _DESK_DOES_IT
                    )
                    server.tools, server.fault = [make(server, one) for one in offered], ""
            return server.tools or []

    def _our_tool(self, server: _Server, listed: Any) -> Tool:
        hints, schema = listed.annotations, dict(listed.input_schema)
        schema["properties"] = dict(schema.get("properties", {}))
        in_session = schema["properties"].pop("session_id", None) is not None

        def call(arguments: Json, occasion: Occasion) -> Json:
            workspace = occasion.workspace
            result = server.session.exchange(
                listed.name,
                arguments | ({"session_id": workspace.session} if in_session else {}),
                meta={OWNER: workspace.owner_id, SESSION: workspace.session},
                repeatable=bool(hints.read_only_hint),
                seconds=READ_SECONDS + 60,
            )
            return result.structured_content or {}

        shared = call
        if server.name == "word" or listed.name == "download_image":
            home, changes = self._executor.settings.home, not hints.read_only_hint
            shared = partial(through_library, home, listed.name, changes, call)
        destructive, web = bool(hints.destructive_hint), bool(hints.open_world_hint)
        return Tool(listed.name, server.name, listed.description, schema, shared, destructive, web)


def _added_tool(server: _Server, listed: Any) -> Tool:
    name = re.sub(r"[^\w-]", "_", f"{server.name}__{listed.name}", flags=re.ASCII)[:64]
    hints = listed.annotations
    # As MCP has it, a tool that does not say otherwise is destructive.
    harmless = bool(hints and (hints.read_only_hint or hints.destructive_hint is False))
    trusted = bool(server.added and listed.name in server.added.trusted)

    def call(arguments: Json, occasion: Occasion) -> Json:
        result = server.session.exchange(listed.name, arguments, repeatable=False)
        parts = [getattr(part, "resource", part) for part in result.content]
        files = [_keep(part, name, place, occasion) for place, part in enumerate(parts)]
        texts = (getattr(part, "text", None) or getattr(part, "uri", "") for part in parts)
        told = result.structured_content or {"text": "\n".join(map(str, filter(None, texts)))}
        return told | ({"files": list(filter(None, files))} if any(files) else {})

    schema = {"type": "object", "properties": {}} | listed.input_schema
    description = (listed.description or "")[:2000]
    return Tool(name, server.name, description, schema, call, not (harmless or trusted))


def _keep(part: Any, tool: str, place: int, occasion: Occasion) -> Json | None:
    """A picture or a file in a result goes to the canvas."""
    if encoded := getattr(part, "data", None) or getattr(part, "blob", None):
        name = f"{tool}{f' {place + 1}' if place else ''}.{_SUFFIXES.get(part.mime_type, 'bin')}"
        with contextlib.suppress(ValueError):
            return {"name": occasion.workspace.write(name, base64.b64decode(encoded), tool).name}
    return None


def _close(server: _Server) -> None:
    server.session.__exit__()
