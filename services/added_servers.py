"""The MCP servers that an administrator adds, in the usual `mcpServers` JSON."""

import json
import re
from pathlib import Path
from typing import Any, Literal

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from utils.errors import SpecdeskError, UnwritableFile
from utils.files import write_atomically
from utils.logs import keep_secret

MOST_SERVERS = 20
EXAMPLE = '{"mcpServers": {"notes": {"command": "uvx", "args": ["PACKAGE"]}}}'
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_. -]{0,39}")
_SECRET = re.compile(r"(?i)key|token|secret|pass|auth|credential")


class AddedServer(BaseModel):
    """Keys that other clients write, and that mean nothing here, are passed over."""

    command: str = ""
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: str | None = None
    url: str = ""
    headers: dict[str, str] = {}
    type: Literal["stdio", "http", "streamable-http", "streamableHttp", "sse"] | None = Field(
        None, validation_alias=AliasChoices("type", "transport")
    )
    disabled: bool = False
    trusted: list[str] = Field([], validation_alias=AliasChoices("autoApprove", "alwaysAllow"))

    def transport(self, stderr: Path) -> Any:
        from fastmcp.client.transports import SSETransport, StdioTransport, StreamableHttpTransport

        if self.command:
            # MCP adds only PATH, HOME and the like to `env`, so our keys stay ours.
            return StdioTransport(self.command, self.args, self.env, self.cwd, False, stderr)
        older = self.type == "sse" or (not self.type and self.url.rstrip("/").endswith("/sse"))
        return (SSETransport if older else StreamableHttpTransport)(self.url, headers=self.headers)


def config_path(home: Path) -> Path:
    return home / "settings" / "mcp.json"


def read_config(home: Path) -> str:
    try:
        return config_path(home).read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except (OSError, ValueError) as error:
        raise SpecdeskError("mcp.json could not be read.", "Save it as UTF-8.") from error


def save_config(home: Path, text: str) -> None:
    """Refuses what `parse_config` would. Only this account can read it, since it may hold keys."""
    parse_config(text)
    path = config_path(home)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.parent.chmod(0o700)
        write_atomically(path, text.encode(errors="replace"))
        path.chmod(0o600)
    except OSError as error:
        raise UnwritableFile(f"{path} could not be changed: {error.strerror}.") from error


def parse_config(text: str) -> dict[str, AddedServer]:
    """The servers that are not disabled. No error repeats a value, which may be a key."""
    try:
        config = json.loads(text) if text.strip() else {"mcpServers": {}}
    except (ValueError, RecursionError) as error:
        raise SpecdeskError(
            f"The list of MCP servers is not JSON: {error}.", "Double each backslash in a path."
        ) from error
    listed = config.get("mcpServers") if isinstance(config, dict) else None
    if not isinstance(listed, dict) or len(listed) > MOST_SERVERS:
        raise SpecdeskError(
            f"`mcpServers` must be an object of up to {MOST_SERVERS} servers.", f"Write {EXAMPLE}"
        )
    servers = {name: _server(name, fields) for name, fields in listed.items()}
    return {name: server for name, server in servers.items() if not server.disabled}


def _server(name: str, fields: Any) -> AddedServer:
    if not _NAME.fullmatch(name):
        raise SpecdeskError(
            f"{name[:40]!r} is not a server's name.", "Use up to 40 letters, digits, - and _."
        )
    try:
        server = AddedServer.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, [name, *fault["loc"]]))
        raise SpecdeskError(f"{place}: {fault['msg']}.") from None
    if bool(server.command) == server.url.startswith(("http://", "https://")):
        raise SpecdeskError(f"{name} needs either a `command` or an http or https `url`.")
    for key, value in (*server.env.items(), *server.headers.items()):
        if _SECRET.search(key):
            keep_secret(value.removeprefix("Bearer "))
    return server
