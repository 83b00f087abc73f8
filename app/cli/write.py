"""`specdesk write`."""

import sys
from argparse import ArgumentParser
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from agents.executor import AgentExecutor
from app.cli.outputs import check_outputs, save
from app.cli.terminal import complain, say

if TYPE_CHECKING:
    from agents.authoring.model import Written

NOT_SAVED = 2


def write(parser: ArgumentParser, argv: list[str]) -> int:
    add = parser.add_argument
    add("request", nargs="*", metavar="REQUEST", help="what to write, and for whom")
    add("--from-markdown", type=Path, metavar="F", help="render this file; needs no model")
    add("--out", type=Path, metavar="X.docx", help="by default, a new file in this folder")
    add("--attach", type=Path, action="append", default=[], metavar="F", help="a file to draw on")
    add("--template", type=Path, metavar="F", help="a .docx or .dotx file to start from")
    add("--web", action="store_true", help="allow searching the web, for facts and pictures")
    add("--no-index", action="store_true", help="do not draw on the indexed folders")
    add("--unattended", action="store_true", help="ask nothing, and list what was assumed")
    add("--session", default="default", metavar="NAME", help="the project whose facts to recall")
    args = parser.parse_intermixed_args(argv)
    if bool(args.request) == bool(args.from_markdown):
        parser.error("give either a REQUEST or --from-markdown")
    if args.from_markdown and (args.attach or args.web):
        parser.error("--from-markdown renders the file as it is, without --attach or --web")
    inputs = [path for path in (*args.attach, args.from_markdown, args.template) if path]
    check_outputs({".docx": args.out}, inputs)
    attended = not args.unattended and sys.stdin is not None and sys.stdin.isatty()
    with AgentExecutor() as executor:
        if args.from_markdown:
            written = executor.render_markdown(args.from_markdown, template=args.template)
        else:
            written = executor.write(
                " ".join(args.request),
                files=args.attach,
                template=args.template,
                web=args.web,
                index=not args.no_index,
                session=args.session,
                ask=_ask if attended else None,
                progress=lambda stage, _: complain(f"{stage}..."),
            )
    path = save(args.out or _free(Path(written.filename)), written.content)
    _summarise(written)
    if path:
        say(f"Saved {path}")
    return 0 if path else NOT_SAVED


def _ask(question: str) -> str:
    for line in ["", *question.splitlines()]:
        complain(line)
    complain("Reply on one line, or press Enter to have it assumed.")
    return sys.stdin.readline()


def _free(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem} ({n})") if n > 1 else path for n in count(1))
    return next(name for name in names if not name.exists())


def _summarise(written: "Written") -> None:
    for notice in written.notices:
        complain(notice)
    if written.scores:
        rounds = ", ".join(str(score or "none") for score in written.scores)
        say(
            (written.verdict(), "bold"), f" (by round: {rounds})" if len(written.scores) > 1 else ""
        )
    for label, lines in (
        ("To mend", written.feedback),
        ("Assumed", written.assumptions),
        ("Remembered", written.remembered),
    ):
        for line in lines:
            say((f"{label}: ", "dim"), line)
