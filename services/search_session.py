"""A session with one of our MCP servers over stdio, which stays open and outlives a crash."""

import asyncio
import contextlib
import threading
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from utils.errors import SpecdeskError
from utils.logs import Log
from utils.processes import module_command, module_environment
from utils.settings import Settings

if TYPE_CHECKING:
    from fastmcp import Client

START_SECONDS = 90
CALL_SECONDS = 120
OWNER = "specdesk/owner"
"""In a call's `_meta`, which the host writes and a model cannot: whose data the tool acts on."""
SESSION = "specdesk/session"
"""Likewise: the conversation whose files the tool sees."""

T = TypeVar("T")

log = Log("Tools")


class ToolRefused(SpecdeskError):
    """The server is well, and did not accept the call."""


class ToolSession:
    """Thread-safe. The server starts with the first call, or with `warm`."""

    def __init__(
        self,
        server: str,
        settings: Settings,
        module: str = "",
        transport: Callable[[Path], Any] | None = None,
    ) -> None:
        """`module` serves it, if not the one of its name in `mcp_servers`. A server that is not
        ours is reached by a `transport`, which is made from the file for its error output."""
        self._server, self._settings = server, settings
        self._transport = transport or self._own_transport
        self._module = module or f"mcp_servers.{server}"
        self._stderr = settings.home / "logs" / f"{server}-server.log"
        self._client: Client[Any] | None = None
        self._closed = self._restarted = False
        self._turn = asyncio.Lock()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._wait(self._shut())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def warm(self) -> None:
        """Start the server, or start it again if it died, without waiting."""
        asyncio.run_coroutine_threadsafe(self._revive(), self._loop)

    def call(
        self,
        tool: str,
        arguments: dict[str, Any],
        tell: Callable[[str], None] = lambda _: None,
        *,
        owner_id: str | None = None,
        repeatable: bool = True,
    ) -> dict[str, Any]:
        """The structured result. If the server died, it is restarted and `tell` hears of it.

        A call that changes something is not `repeatable`: it may have been done before the death.
        """
        meta = {OWNER: owner_id} if owner_id else None
        result = self.exchange(tool, arguments, tell, meta=meta, repeatable=repeatable)
        return result.structured_content or {}

    def list_tools(self) -> list[Any]:
        return self._wait(self._twice(lambda client: client.list_tools()))

    def exchange(
        self,
        tool: str,
        arguments: dict[str, Any],
        tell: Callable[[str], None] = lambda _: None,
        *,
        meta: dict[str, Any] | None = None,
        repeatable: bool = True,
        seconds: float | None = None,
    ) -> Any:
        """As `call`, but gives MCP's whole result."""
        sent, patience = False, seconds or CALL_SECONDS

        async def work(client: "Client[Any]") -> Any:
            nonlocal sent
            if not repeatable:
                if sent:
                    return None
                await client.list_tools()  # finds a server that was dead already
            sent = True
            return await client.call_tool_mcp(tool, arguments, timeout=patience, meta=meta)

        result = self._wait(self._twice(work))
        if self._restarted:
            self._restarted = False
            tell(f"The {self._server} server had stopped, and was started again.")
        if result is None:
            raise SpecdeskError(
                f"The {self._server} server stopped during {tool}.",
                "See whether it was done before you call it again.",
            )
        if result.is_error:
            raise ToolRefused("\n".join(getattr(part, "text", "") for part in result.content))
        return result

    def _wait(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _revive(self) -> None:
        with contextlib.suppress(SpecdeskError):  # The next call meets the fault, and says so.
            await self._twice(lambda client: client.list_tools())

    async def _twice(self, work: Callable[["Client[Any]"], Coroutine[Any, Any, T]]) -> T:
        fault = None
        for _ in range(2):
            client = None
            try:
                client = await self._open()
                result = await work(client)
            except Exception as error:  # A dying pipe shows as many kinds, from several libraries.
                if self._closed:
                    raise SpecdeskError("Specdesk is closing.") from error
                fault = error
                log.warning(f"The {self._server} server stopped", error=repr(error))
                await self._discard(client)
            else:
                self._restarted |= fault is not None
                return result
        raise SpecdeskError(
            f"The {self._server} server stopped, and could not be started again.",
            f"{self._stderr} may say why.",
        ) from fault

    async def _open(self) -> "Client[Any]":
        async with self._turn:
            if self._closed:
                raise ConnectionError
            if self._client is None:
                from fastmcp import Client

                self._stderr.parent.mkdir(parents=True, exist_ok=True)
                client = Client(self._transport(self._stderr), init_timeout=START_SECONDS)
                with log.timed(f"starting the {self._server} server"):
                    self._client = await client.__aenter__()
            return self._client

    def _own_transport(self, stderr: Path) -> Any:
        from fastmcp.client.transports import StdioTransport

        command, *arguments = module_command(self._module)
        variables = {
            "SPECDESK_HOME": str(self._settings.home),
            "EVERYTHING_SDK_PATH": str(self._settings.everything_sdk_path or ""),
        }
        environment = module_environment(variables)
        return StdioTransport(command, arguments, environment, None, False, stderr)

    async def _discard(self, client: "Client[Any] | None") -> None:
        async with self._turn:
            if client and client is self._client:
                self._client = None
                with contextlib.suppress(Exception):
                    await client.close()

    async def _shut(self) -> None:
        async with self._turn:  # Lets a start that is under way finish, so that it can be ended.
            self._closed, client = True, self._client
        await self._discard(client)
        if others := asyncio.all_tasks() - {asyncio.current_task()}:
            await asyncio.wait(others, timeout=1)
