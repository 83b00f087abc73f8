"""Somebody else's MCP server."""

import os

from fastmcp import FastMCP
from fastmcp.utilities.types import Image

server = FastMCP("notes")


@server.tool(annotations={"readOnlyHint": True})
def variables() -> list[str]:
    return sorted(os.environ)


@server.tool
def sketch() -> Image:
    return Image(data=b"a picture", format="png")


if __name__ == "__main__":
    server.run("stdio", show_banner=False)
