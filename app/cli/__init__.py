"""The `specdesk` command.

Each command's module is imported only when it is called, and argparse stands in for a larger
framework, because start-up is a large part of a comparison's time.
"""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence

from app.cli.terminal import complain
from utils.errors import SpecdeskError

# A command is `function(parser, argv) -> exit code`. It adds its arguments and parses them.
COMMANDS = {
    "serve": ("app.cli.serve:serve", "Start the desk in a browser (the default)."),
    "compare": ("app.cli.compare:compare", "Check a submittal against a schedule and a spec."),
    "project": ("app.cli.project:project", "Review a folder of submittals, and keep a register."),
    "index": ("app.cli.index:index", "Index the names and the text of the files in folders."),
    "find": ("app.cli.index:find", "Find files by a query in Everything's syntax."),
    "search": ("app.cli.search:search", "Find files by what they are, in plain language."),
    "write": ("app.cli.write:write", "Write a Word document, or render your own Markdown."),
    "research": ("app.cli.research:research", "Answer a question, with checked citations."),
    "mcp": ("app.cli.search:mcp", "Serve tools to an MCP client over stdio."),
    "call": ("app.cli.search:call", "Call one tool, and print its result as JSON."),
    "worker": ("app.cli.worker:worker", "Run the jobs of a desk that has a broker."),
    "user": ("app.cli.accounts:user", "Manage the accounts of a shared desk."),
    "token": ("app.cli.accounts:token", "Manage the tokens with which programs use the API."),
    "doctor": ("app.cli.doctor:doctor", "Say what is installed and what is missing."),
}

REFUSED = 2
FAULT = 4
INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a cp1252 console has no ≥ or Δ
    name, *rest = _with_command(list(sys.argv[1:] if argv is None else argv))
    target, summary = COMMANDS[name]
    module, _, function = target.partition(":")
    parser = argparse.ArgumentParser(f"specdesk {name}", description=summary, allow_abbrev=False)
    try:
        code: int = getattr(importlib.import_module(module), function)(parser, rest)
        sys.stdout.flush()
    except SpecdeskError as error:
        complain(str(error))
        return REFUSED
    except KeyboardInterrupt:
        complain("Stopped.")
        return INTERRUPTED
    except BrokenPipeError:  # as under `| head`; Python would complain again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        complain(f"Specdesk failed: {error!r}. {_record(error)}")
        return FAULT
    return code


def _record(error: Exception) -> str:
    """Log an unforeseen failure, whose traceback may hold a document's text, and say where."""
    from utils.logs import Log, describe_error, log_to_file
    from utils.settings import load_settings

    path = log_to_file(load_settings().home)
    Log("Command").error("Failed", **describe_error(error))
    return f"The details are in {path}."


def _with_command(argv: list[str]) -> list[str]:
    """The arguments, led by a command's name. Exits after help, the version or an unknown name."""
    if argv and argv[0] in COMMANDS:
        return argv
    if not argv or (argv[0].startswith("--") and argv[0] not in ("--help", "--version")):
        return ["serve", *argv]
    from importlib.metadata import PackageNotFoundError, version

    try:
        installed = version("specdesk")
    except PackageNotFoundError:
        installed = "(run from a checkout)"
    parser = argparse.ArgumentParser(
        "specdesk",
        description="An engineer's document desk.",
        epilog="`specdesk COMMAND --help` explains a command.",
    )
    parser.add_argument("--version", action="version", version=f"specdesk {installed}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", dest="name")
    for name, (_, summary) in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return [parser.parse_args(argv).name or "serve"]
