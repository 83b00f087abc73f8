"""`specdesk search`, and the commands that serve and call tools."""

import importlib
import json
from argparse import ArgumentParser

from agents.base import count
from agents.search.model import Candidate, Search
from app.cli.terminal import complain, say
from services.search_session import ToolRefused, ToolSession
from utils.errors import SpecdeskError
from utils.settings import load_settings

SERVERS = {
    "documents": (
        "app.tools.documents",
        "extract_text summarize_text translate_text convert_file compress_file archive_files "
        "generate_plot run_python",
    ),
    "everything": ("mcp_servers.everything", "search"),
    "research": (
        "mcp_servers.research",
        "web_search image_search download_image fetch_page arxiv_search semantic_scholar_search",
    ),
    "word": (
        "app.tools.word",
        "create_document create_document_with_agents get_document_job structurize_input "
        "read_document update_document delete_document list_documents add_table insert_image "
        "add_comment search_replace undo_edit save_to_memory recall_memory get_memory_stats",
    ),
}
"""Each server's module, and its tools."""
SHOWN = 15
CLOSEST = 3
REFUSED = 2
CALL_SECONDS = 1000
"""Longer than the reading of any scan may take."""


def search(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("words", nargs="+", metavar="WORDS", help="what the file is about")
    parser.add_argument(
        "--verify", type=int, default=0, metavar="N", help="open files until N are confirmed"
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    args = parser.parse_intermixed_args(argv)
    from agents.executor import AgentExecutor

    try:
        with AgentExecutor() as executor:
            found = executor.search(" ".join(args.words), verify=args.verify)
    except ToolRefused as error:
        return _refuse(error)
    if args.json:
        print(json.dumps(found.as_json(), indent=2))
    else:
        _show(found, bool(args.verify))
    for notice in found.notices:
        complain(notice)
    return 0


def mcp(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("server", choices=SERVERS)
    importlib.import_module(SERVERS[parser.parse_args(argv).server][0]).serve()
    return 0


def call(parser: ArgumentParser, argv: list[str]) -> int:
    servers = {tool: server for server, (_, tools) in SERVERS.items() for tool in tools.split()}
    parser.add_argument("tool", choices=servers, metavar="TOOL", help=", ".join(servers))
    parser.add_argument("arguments", metavar="JSON", help='such as {"base": {"query": "*.pdf"}}')
    args = parser.parse_args(argv)
    remedy = 'Give an object, quoted for your shell: {"base": {"query": "*.pdf"}}'
    try:
        arguments = json.loads(args.arguments)
    except (ValueError, RecursionError) as error:
        raise SpecdeskError(f"The arguments are not JSON: {error}.", remedy) from error
    if not isinstance(arguments, dict):
        raise SpecdeskError("The arguments are not a JSON object.", remedy)
    try:
        server = servers[args.tool]
        with ToolSession(server, load_settings(), SERVERS[server][0]) as session:
            result = session.exchange(
                args.tool,
                arguments,
                complain,
                repeatable=server == "everything",
                seconds=CALL_SECONDS,
            )
            print(json.dumps(result.structured_content or {}, indent=2))
    except ToolRefused as error:
        return _refuse(error)
    return 0


def _refuse(error: ToolRefused) -> int:
    for line in str(error).splitlines():  # The lines are kept, for the carets under a query.
        complain(line)
    return REFUSED


def _show(found: Search, verified: bool) -> None:
    for tried in found.rounds:
        complain(f"{tried.why or 'Query'} ({count(tried.total, 'hit')}): {tried.query}")
    shown = found.results if verified else found.results[:SHOWN]
    for candidate in shown:
        say((candidate.entry.path, "bold"))
        for line in _details(candidate):
            say((f"    {line}", "dim"))
    if verified:
        complain(f"Confirmed {found.total}, after opening {found.opened} of {found.candidates}.")
        for place, one in enumerate(found.rejected):
            if one.verdict and not one.verdict.opened:
                complain(f"Not checked: {one.entry.path}. {one.verdict.reason}")
            elif one.verdict and not shown and place < CLOSEST:
                complain(f"Passed over: {one.entry.path}. {one.verdict.reason}")
    elif len(shown) < found.total:
        complain(f"The best {len(shown)} of {found.total:,}.")
    elif not shown:
        complain("Nothing was found.")


def _details(candidate: Candidate) -> list[str]:
    if verdict := candidate.verdict:
        page = f" (page {verdict.page})" if verdict.page else ""
        return [f"{verdict.confidence:.0%}  {verdict.reason}", f'"{verdict.quote}"{page}']
    quote = f'"{candidate.snippet}"' if candidate.snippet else ""
    return [": ".join(parts)] if (parts := [*filter(None, [candidate.taken_for, quote])]) else []
