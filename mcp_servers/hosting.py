"""What our servers share: whose data a call acts on, how a tool refuses, and serving over stdio."""

import functools
from collections.abc import Callable
from typing import Any, ParamSpec

from fastmcp import FastMCP
from fastmcp.exceptions import ToolError
from fastmcp.server.dependencies import get_context

from services.search_session import OWNER
from utils.database import storable
from utils.errors import SpecdeskError

P = ParamSpec("P")
Result = dict[str, Any]

READS = {"readOnlyHint": True, "openWorldHint": False}
ADDS = {"readOnlyHint": False, "destructiveHint": False, "openWorldHint": False}
CHANGES = ADDS | {"destructiveHint": True}
SEARCHES = {"readOnlyHint": True, "openWorldHint": True}


def owner_id() -> str:
    """The user that the host named; for any other client, the one at this computer."""
    request = get_context().request_context
    return str(((request and request.meta) or {}).get(OWNER) or "local")


def tool(
    server: FastMCP, hints: dict[str, bool]
) -> Callable[[Callable[P, Result]], Callable[P, Result]]:
    """Add a tool whose SpecdeskError reaches the client in its own words."""

    def add(function: Callable[P, Result]) -> Callable[P, Result]:
        @functools.wraps(function)
        def refusing(*args: P.args, **kwargs: P.kwargs) -> Result:
            try:
                return storable(function(*args, **kwargs))
            except SpecdeskError as error:
                raise ToolError(storable(str(error))) from None

        server.tool(refusing, annotations=hints)
        return function

    return add


def serve_stdio(server: FastMCP) -> None:
    # The banner would also ask the internet for a newer FastMCP.
    server.run("stdio", show_banner=False, log_level="WARNING")
