"""`specdesk project`"""

from argparse import ArgumentParser, Namespace
from datetime import date
from pathlib import Path

from agents.executor import AgentExecutor
from app.cli.compare import NOT_COMPARED, NOT_SAVED, add_precedence, firm_decisions, paths_named
from app.cli.outputs import check_outputs, save, save_reports
from app.cli.terminal import say, show_progress
from app.reports import project_stems
from core.reports import wording
from core.reports.register import register_bytes
from core.review.model import Role
from utils.errors import UnwritableFile

_DOCUMENTS: dict[Role, str] = {
    "schedule": "the drawing set",
    "spec": "the project manual",
    "addendum": "an addendum",
}
_MOST_TAGS = 40


def project(parser: ArgumentParser, argv: list[str]) -> int:
    args = _parse(parser, argv)
    documents = [(path, role) for role in _DOCUMENTS for path in paths_named(getattr(args, role))]
    if args.folder.resolve() in (args.out.resolve(), *args.out.resolve().parents):
        raise UnwritableFile(
            f"{args.out} is inside {args.folder}, where the reviews would be taken for submittals.",
            "Give --out a folder outside it.",
        )
    register, given = args.out / "register.xlsx", [path for path, _ in documents]
    check_outputs({".xlsx": register}, given)
    with AgentExecutor() as executor:
        decisions = firm_decisions(executor, args.precedence, stamps=True)
        with show_progress() as progress:
            result = executor.project(
                args.folder, documents, decisions=decisions, progress=progress
            )
        saved = {register: save(register, register_bytes(result, date.today().isoformat()))}
        for entry, stem in zip(result.entries, project_stems(result), strict=True):
            outputs = {
                own: args.out / f"{stem}{own}" for own in (".json", ".xlsx", ".pdf", ".docx")
            }
            check_outputs(outputs, given)
            saved |= save_reports(executor, entry.review, entry.files, outputs)
    for entry in result.entries:
        later = f" (superseded by {entry.superseded_by})" if entry.superseded_by else ""
        say((entry.name, "bold"), f": {wording.verdict(entry.review).words}{later}")
    tags = [own.tag for own in result.outstanding]
    more = f" and {len(tags) - _MOST_TAGS} more" if len(tags) > _MOST_TAGS else ""
    say(f"Scheduled, and not submitted yet: {', '.join(tags[:_MOST_TAGS]) or 'nothing'}{more}.")
    for notice in result.notices:
        say(notice)
    say("Saved the register and the reviews in ", (str(args.out), "bold"))
    if any(asked != got for asked, got in saved.items()):
        return NOT_SAVED
    return 0 if all(e.review.outcome == "compared" for e in result.entries) else NOT_COMPARED


def _parse(parser: ArgumentParser, argv: list[str]) -> Namespace:
    parser.add_argument(
        "folder",
        type=Path,
        metavar="FOLDER",
        help="a file, or a folder of files, for each submittal",
    )
    for role, words in _DOCUMENTS.items():
        parser.add_argument(
            f"--{role}", action="append", default=[], metavar="FILE", help=f"{words}; repeatable"
        )
    parser.add_argument(
        "--out", type=Path, required=True, metavar="FOLDER", help="for the register and the reviews"
    )
    add_precedence(parser)
    return parser.parse_args(argv)
