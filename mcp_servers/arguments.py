"""Models and people guess an argument's name. A sure guess is taken, and any other explained."""

from collections.abc import Mapping
from typing import Any

from fastmcp import FastMCP
from fastmcp.exceptions import ToolError
from fastmcp.server.middleware import CallNext, Middleware, MiddlewareContext


class Guesses(Middleware):
    def __init__(self, server: FastMCP, meanings: Mapping[str, str]) -> None:
        """`meanings` gives an argument's name for each of its other names."""
        self._server, self._meanings = server, meanings

    async def on_call_tool(
        self, context: MiddlewareContext[Any], call_next: CallNext[Any, Any]
    ) -> Any:
        name, given = context.message.name, dict(context.message.arguments or {})
        if (tool := await self._server.get_tool(name)) is None:
            return await call_next(context)
        known, required = tool.parameters["properties"], tool.parameters.get("required", ())
        for guess in [one for one in given if one not in known]:
            if (meant := self._meanings.get(guess, "")) in known and meant not in given:
                given[meant] = given.pop(guess)
        faults = [f"has no argument {one[:40]!r}" for one in given if one not in known]
        faults += [f"needs {one!r}" for one in required if one not in given]
        if faults:
            raise ToolError(f"{name} {' and '.join(faults[:4])}. It takes: {', '.join(known)}.")
        message = context.message.model_copy(update={"arguments": given})
        return await call_next(context.copy(message=message))
