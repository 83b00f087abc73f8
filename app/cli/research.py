"""`specdesk research`."""

import json
import sys
from argparse import ArgumentParser
from pathlib import Path

from agents.base import count
from agents.executor import AgentExecutor
from agents.research.model import SOURCES, Report
from app.cli.outputs import check_outputs, save
from app.cli.terminal import complain, printable, say, show_progress
from core.documents.source import load
from utils.errors import SpecdeskError

NO_EVIDENCE, NOT_SAVED = 1, 2


def research(parser: ArgumentParser, argv: list[str]) -> int:
    add = parser.add_argument
    add("question", nargs="+", metavar="QUESTION")
    add("--sources", default="local", help=f"any of {','.join(SOURCES)}; by default, local")
    add("--out", type=Path, metavar="X.md", help="or X.docx; by default, it is printed")
    add("--json", type=Path, metavar="X.json", help="the report with its evidence, as data")
    add("--previous", type=Path, metavar="X.json", help="the research that this question follows")
    add("--share-local", action="store_true", help="let your files' text shape web queries")
    args = parser.parse_intermixed_args(argv)
    as_word = args.out is not None and args.out.suffix.lower() == ".docx"
    check_outputs({".docx" if as_word else ".md": args.out, ".json": args.json}, [])
    previous = _read(args.previous) if args.previous else None
    from agents.research.document import cautions
    from services.library import choose_template

    with AgentExecutor() as executor, show_progress() as progress:
        template = choose_template(executor.settings.home, None) if as_word else None
        report = executor.research(
            " ".join(args.question),
            sources=args.sources.lower().replace(",", " ").split(),
            share_local=args.share_local,
            previous=previous,
            progress=progress,
        )
    found, saved = report.outcome != "no_evidence", []
    if args.json:
        saved.append(save(args.json, json.dumps(report.as_json(), indent=2).encode()))
    if found and args.out:
        saved.append(
            save(args.out, report.docx(template) if as_word else report.markdown().encode())
        )
    if found and not args.out:
        sys.stdout.writelines(f"{printable(line)}\n" for line in report.markdown().splitlines())
    else:
        for line in [report.message, *cautions(report)]:
            complain(line)
    spent = f"{count(report.iterations, 'round')}, {count(report.tokens, 'token')}"
    tell = say if args.out else complain
    tell(f"{report.verdict()} ({spent}, {report.seconds:g} s).")
    for path in filter(None, saved):
        tell(f"Saved {path}")
    return NOT_SAVED if None in saved else 0 if found else NO_EVIDENCE


def _read(path: Path) -> Report:
    try:
        stored = json.loads(load(path, path.name))
    except (ValueError, RecursionError):
        stored = None
    try:
        return Report.from_json(stored)
    except SpecdeskError as error:
        raise SpecdeskError(f"{path.name}: {error.cause}", error.remedy) from error
