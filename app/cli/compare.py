"""`specdesk compare`"""

import gc
import glob
from argparse import ArgumentParser, Namespace
from pathlib import Path

from agents.executor import AgentExecutor
from app.cli.outputs import check_outputs, save
from app.cli.terminal import complain, say, show_progress
from core.review.model import Review, Role

NOT_COMPARED = 1
NOT_SAVED = 3

_ROLES: dict[Role, str] = {
    "schedule": "an equipment schedule",
    "submittal": "a shop drawing or data sheet",
    "spec": "a specification",
}


def compare(parser: ArgumentParser, argv: list[str]) -> int:
    args = _parse(parser, argv)
    files: list[tuple[Path, Role | None]] = [(path, None) for path in _paths(args.files)]
    files += [(path, role) for role in _ROLES for path in _paths(getattr(args, role))]
    if not files:
        parser.error("give a submittal, and a schedule or a specification or both")
    check_outputs({".xlsx": args.out, ".json": args.json}, [path for path, _ in files])
    gc.set_threshold(100_000)  # nearly all that a review builds lives until the command ends
    with AgentExecutor() as executor, show_progress() as progress:
        if executor.settings.endpoint:
            complain(executor.settings.model_status())
        review = executor.compare(files, select=args.select, progress=progress)

    # Files first: a reader that closes the pipe early must not cost the user the review.
    saved = {path: save(path, content) for path, content in _reports(review, args).items()}
    from app.cli.summary import print_summary

    print_summary(review)
    say()
    for path in filter(None, saved.values()):
        say("Saved ", (str(path), "bold"))
    if review.outcome != "compared":
        if args.out:
            complain(f"Nothing was compared, so {args.out} was not written.")
        return NOT_COMPARED
    if not args.out:
        say("Add --out review.xlsx for the whole comparison.")
    return 0 if all(asked == got for asked, got in saved.items()) else NOT_SAVED


def _parse(parser: ArgumentParser, argv: list[str]) -> Namespace:
    parser.add_argument("files", nargs="*", metavar="FILE", help="in any order")
    for role, words in _ROLES.items():
        parser.add_argument(
            f"--{role}", action="append", default=[], metavar="FILE", help=f"{words}; repeatable"
        )
    parser.add_argument(
        "--select",
        action="append",
        default=[],
        metavar="[TAG=]MODEL",
        help="which of a catalogue's models is submitted; repeatable",
    )
    parser.add_argument("--out", type=Path, metavar="X.xlsx", help="write the workbook")
    parser.add_argument("--json", type=Path, metavar="X.json", help="write the review as JSON")
    return parser.parse_intermixed_args(argv)


def _paths(words: list[str]) -> list[Path]:
    """The files named. A Windows shell leaves `*.pdf` for the program to expand."""
    paths = []
    for word in words:
        pattern = word.replace("[", "[[]")
        matches = sorted(glob.glob(pattern)) if {"*", "?"} & set(word) else []  # noqa: PTH207
        paths += [Path(match) for match in ([word] if word in matches else matches or [word])]
    return paths


def _reports(review: Review, args: Namespace) -> dict[Path, bytes]:
    reports = {}
    if args.json:
        from core.reports.json_file import to_json

        reports[args.json] = to_json(review).encode()
    if args.out and review.outcome == "compared":
        from core.reports.workbook import workbook_bytes

        reports[args.out] = workbook_bytes(review)
    return reports
