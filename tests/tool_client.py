"""A client for a server in the same process."""

import asyncio

from fastmcp import Client


class Refused(Exception):
    pass


def caller(server):
    """Calls a server's tools as a client would."""

    async def ask(tool, arguments, meta):
        async with Client(server) as client:
            return await client.call_tool_mcp(tool, arguments, meta=meta)

    def call(tool, meta=None, **arguments):
        result = asyncio.run(ask(tool, arguments, meta))
        if result.is_error:
            raise Refused(result.content[0].text)
        return result.structured_content

    return call
