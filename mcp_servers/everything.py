"""The `everything` server: one tool, `search`, that stands in for mcp-everything-search."""

import json
import sys
from typing import Annotated, Any

from fastmcp import FastMCP
from fastmcp.tools import ToolResult
from mcp.types import TextContent
from pydantic import BaseModel, BeforeValidator, Field

from core.index.folding import printable
from core.index.query import Request, Sort, Switches
from core.index.results import Entry
from prompts import load_prompt
from services.search_engine import Engine, open_engine
from utils.errors import SpecdeskError
from utils.logs import log_to_file
from utils.settings import load_settings

_ORDERS = ", ".join(f"{order.value} {order.name.lower().replace('_', ' ')}" for order in Sort)


class Matching(BaseModel):
    match_path: bool = Field(False, description="Test the full path, not the name alone")
    match_case: bool = False
    match_whole_word: bool = False
    match_regex: bool = Field(False, description="The entire query is one regular expression")
    sort_by: Sort = Field(Sort.NAME, description=_ORDERS)


class Base(Matching):
    query: str = Field(description="In Everything's syntax")
    max_results: int = Field(100, ge=1, le=1000)
    offset: int = Field(0, ge=0, le=2**31, description="Hits to skip: the last page's next_offset")


class LinuxParams(BaseModel):
    ignore_case: bool = True
    regex_search: bool = False
    count_only: bool = False


class MacParams(BaseModel):
    search_directory: str | None = None


def _from_text(value: Any) -> Any:
    """Some clients send an object as its JSON, and some send the bare query."""
    if not isinstance(value, str):
        return value
    try:
        decoded = json.loads(value)
    except (ValueError, RecursionError):
        decoded = None
    return decoded if isinstance(decoded, dict) else {"query": value}


def build_server(engine: Engine) -> FastMCP:
    server = FastMCP("everything")

    # With no output schema, clients do not spend longer checking a page than we do finding it.
    @server.tool(
        description=f"Find files and folders on this computer.\n\n{load_prompt('search_syntax')}",
        annotations={"readOnlyHint": True, "openWorldHint": False},
        output_schema=None,
    )
    def search(
        base: Annotated[Base, BeforeValidator(_from_text)],
        windows_params: Annotated[Matching | None, BeforeValidator(_from_text)] = None,
        linux_params: Annotated[LinuxParams | None, BeforeValidator(_from_text)] = None,
        mac_params: Annotated[MacParams | None, BeforeValidator(_from_text)] = None,
    ) -> ToolResult:
        if windows_params:
            base = base.model_copy(update=windows_params.model_dump(exclude_defaults=True))
        try:
            hits = engine(_request(base, linux_params or LinuxParams(), mac_params or MacParams()))
        except SpecdeskError as error:
            return ToolResult(printable(f"Search failed: {error}"), is_error=True)
        result = hits.as_json()
        listing = "\n".join(map(_describe, hits.entries, result["results"]))
        counted = str(hits.total) if linux_params and linux_params.count_only else listing
        texts = [TextContent(type="text", text=text) for text in (counted, *result["notices"])]
        return ToolResult(texts, result)

    return server


def _request(base: Base, linux: LinuxParams, mac: MacParams) -> Request:
    switches = Switches(
        path=base.match_path,
        case=base.match_case or not linux.ignore_case,
        whole_word=base.match_whole_word,
        regex=base.match_regex or linux.regex_search,
    )
    limit = 0 if linux.count_only else base.max_results
    under = mac.search_directory or ""
    return Request(base.query, limit, base.offset, base.sort_by, switches, under)


def _describe(entry: Entry, fields: dict[str, Any]) -> str:
    """mcp-everything-search's six lines, down to its separator between date and time."""
    separator = "T" if sys.platform == "win32" else " "
    path, name = fields["path"], fields["name"]
    if entry.extension:
        name += f" ({printable(entry.extension)})"
    if not path.isprintable():  # A name with a line break must not pass for another hit.
        path, name = (" ".join(text.splitlines()) for text in (path, name))
    created, modified, accessed = (
        (fields[time] or "N/A").replace("T", separator)
        for time in ("created", "modified", "accessed")
    )
    return (
        f"Path: {path}\nFilename: {name}\nSize: {max(entry.size, 0):,} bytes\n"
        f"Created: {created}\nModified: {modified}\nAccessed: {accessed}\n"
    )


def serve() -> None:
    settings = load_settings()
    log_to_file(settings.home)
    with open_engine(settings) as engine:
        # The banner would also ask the internet for a newer FastMCP.
        build_server(engine).run("stdio", show_banner=False, log_level="WARNING")


if __name__ == "__main__":
    serve()
