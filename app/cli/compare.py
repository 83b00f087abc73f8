"""`specdesk compare`"""

import gc
import glob
from argparse import ArgumentParser, Namespace
from pathlib import Path

from agents.executor import AgentExecutor
from app.cli.outputs import check_outputs, save_reports
from app.cli.terminal import complain, say, show_progress
from core.review.model import Decision, Review, Role

NOT_COMPARED = 1
NOT_SAVED = 3

ROLES: dict[Role, str] = {
    "schedule": "an equipment schedule",
    "submittal": "a shop drawing or data sheet",
    "spec": "a specification",
    "addendum": "an addendum that revises them",
}


def compare(parser: ArgumentParser, argv: list[str]) -> int:
    args = _parse(parser, argv)
    files: list[tuple[Path, Role | None]] = [(path, None) for path in paths_named(args.files)]
    files += [(path, role) for role in ROLES for path in paths_named(getattr(args, role))]
    if not files:
        parser.error("give a submittal, and a schedule or a specification or both")
    paths = [path for path, _ in files]
    outputs = {".xlsx": args.out, ".json": args.json, ".pdf": args.markup, ".docx": args.letter}
    check_outputs(outputs, [*paths, *filter(None, [args.previous])])
    gc.set_threshold(100_000)  # nearly all that a review builds lives until the command ends
    with AgentExecutor() as executor:
        previous = _previous(args.previous)
        decisions = firm_decisions(executor, args.precedence, bool(args.markup or args.letter))
        with show_progress() as progress:
            if executor.settings.endpoint:
                complain(executor.settings.model_status())
            review = executor.compare(
                files, select=args.select, previous=previous, decisions=decisions, progress=progress
            )
        # Files first: a reader that closes the pipe early must not cost the user the review.
        saved = save_reports(executor, review, paths, outputs)
    from app.cli.summary import print_summary

    print_summary(review)
    say()
    for path in filter(None, saved.values()):
        say("Saved ", (str(path), "bold"))
    if review.outcome != "compared":
        for path in filter(None, (args.out, args.markup, args.letter)):
            complain(f"Nothing was compared, so {path} was not written.")
        return NOT_COMPARED
    if not args.out:
        say("Add --out review.xlsx for the whole comparison.")
    return 0 if all(asked == got for asked, got in saved.items()) else NOT_SAVED


def _parse(parser: ArgumentParser, argv: list[str]) -> Namespace:
    parser.add_argument("files", nargs="*", metavar="FILE", help="in any order")
    for role, words in ROLES.items():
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
    parser.add_argument(
        "--markup", type=Path, metavar="X.pdf", help="write the marked-up submittal"
    )
    parser.add_argument("--letter", type=Path, metavar="X.docx", help="write the comment letter")
    parser.add_argument(
        "--previous", type=Path, metavar="X.json", help="the review that this resubmittal follows"
    )
    add_precedence(parser)
    return parser.parse_intermixed_args(argv)


def paths_named(words: list[str]) -> list[Path]:
    """The files named. A Windows shell leaves `*.pdf` for the program to expand."""
    paths = []
    for word in words:
        pattern = word.replace("[", "[[]")
        matches = sorted(glob.glob(pattern)) if {"*", "?"} & set(word) else []  # noqa: PTH207
        paths += [Path(match) for match in ([word] if word in matches else matches or [word])]
    return paths


def add_precedence(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--precedence", choices=("schedule", "spec"), help="which governs where the two conflict"
    )


def firm_decisions(executor: AgentExecutor, precedence: str | None, stamps: bool) -> list[Decision]:
    """The precedence as a decision. A faulty stamp is refused here, before any work."""
    if not precedence and not stamps:
        return []
    from core.reports.firm import load_firm, reviewer_name
    from core.workbench.decisions import now

    name = reviewer_name(load_firm(executor.settings.home))
    return [Decision("precedence", precedence, name, now())] if precedence else []


def _previous(path: Path | None) -> Review | None:
    if path is None:
        return None
    from core.reports.json_file import read_review

    return read_review(path)
