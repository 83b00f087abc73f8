"""`specdesk user` and `specdesk token`: who may use a shared desk."""

import contextlib
import getpass
import shutil
import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from datetime import datetime, timedelta

from app.cli.terminal import complain, say
from services.store import Store, open_store
from utils.errors import SpecdeskError
from utils.limits import MEGABYTE
from utils.settings import load_settings


def user(parser: ArgumentParser, argv: list[str]) -> int:
    add, _, change, _, remove = _actions(
        parser,
        add=(_add_user, "Make an account. Its password is asked for, or read from a pipe."),
        list=(_list_users, "Show the users."),
        set=(_set_user, "Change what a user may do."),
        password=(_set_password, "Set a new password, and sign the user out everywhere."),
        remove=(_remove_user, "Delete a user, with all their jobs and files."),
    )
    add.add_argument("--admin", action="store_true", help="may change settings and indexed folders")
    add.add_argument("--no-password", action="store_true", help="for a program: tokens only")
    change.add_argument("--admin", action=BooleanOptionalAction)
    change.add_argument(
        "--enabled", action=BooleanOptionalAction, help="may sign in and use tokens"
    )
    remove.add_argument("--yes", action="store_true", help="confirm that it cannot be undone")
    return _run(parser.parse_args(argv))


def token(parser: ArgumentParser, argv: list[str]) -> int:
    add, _, remove = _actions(
        parser,
        named=True,
        add=(_add_token, "Make a token that acts as the user, and print it once."),
        list=(_list_tokens, "Show a user's tokens."),
        remove=(_remove_token, "Revoke a token."),
    )
    for action in (add, remove):
        action.add_argument("name", metavar="NAME", help="what the token is for")
    add.add_argument("--days", type=int, metavar="N", help="default: it does not expire")
    return _run(parser.parse_args(argv))


def _actions(parser: ArgumentParser, named: bool = False, **actions: tuple) -> list[ArgumentParser]:
    """A parser for each action. All take a user, but for the list of users."""
    commands = parser.add_subparsers(required=True, metavar="ACTION")
    made = []
    for name, (function, words) in actions.items():
        made.append(commands.add_parser(name, help=words, description=words, allow_abbrev=False))
        made[-1].set_defaults(action=function)
        if named or name != "list":
            made[-1].add_argument("user", metavar="USER")
    return made


def _run(args: Namespace) -> int:
    with open_store(load_settings()) as store:
        args.action(store, args)
    return 0


def _add_user(store: Store, args: Namespace) -> None:
    made = store.accounts.add(args.user, None if args.no_password else _password(), args.admin)
    say(f"Added {made.name}{', an administrator' * made.admin}, to {store.database}.")


def _list_users(store: Store, _: Namespace) -> None:
    everyone = store.accounts.everyone()
    for one in everyone:
        marks = {"administrator": one.admin, "disabled": one.disabled, "password": one.has_password}
        megabytes = store.files.used_bytes(one.id) / MEGABYTE
        say(f"{one.name:<32} {megabytes:>10,.1f} MB  ", ", ".join(filter(marks.get, marks)))
    if not everyone:
        complain(f"{store.database} has no users. `specdesk user add NAME --admin` makes one.")


def _set_user(store: Store, args: Namespace) -> None:
    found = store.accounts.named(args.user)
    if args.admin is None and args.enabled is None:
        raise SpecdeskError("Nothing to change.", "Give --admin, --enabled, or one with `no-`.")
    admin = found.admin if args.admin is None else args.admin
    disabled = found.disabled if args.enabled is None else not args.enabled
    store.accounts.set_flags(found.id, admin=admin, disabled=disabled)
    state = "disabled" if disabled else "enabled"
    say(f"{found.name} is {state}, and is {'an' if admin else 'no'} administrator.")


def _set_password(store: Store, args: Namespace) -> None:
    found = store.accounts.named(args.user)
    store.accounts.set_password(found.id, _password())
    say(f"{found.name} has a new password, and is signed out. Their tokens still work.")


def _remove_user(store: Store, args: Namespace) -> None:
    from services.library import library_folder

    found = store.accounts.named(args.user)
    if not args.yes:
        raise SpecdeskError(
            f"This would delete all the jobs and files of {found.name}, for good.",
            f"Add --yes, or keep them: specdesk user set {found.name} --no-enabled",
        )
    store.accounts.set_flags(found.id, disabled=True)
    while jobs := store.jobs.recent(found.id):
        for job in jobs:
            store.jobs.delete(found.id, job.id)
    documents = library_folder(load_settings().home, found.id)
    try:
        if documents.exists():
            shutil.rmtree(documents)
    except OSError as error:
        raise SpecdeskError(
            f"{documents} could not be deleted: {error.strerror}.", "Close its files, and repeat."
        ) from error
    store.accounts.remove(found.id)
    say(f"Removed {found.name}.")


def _add_token(store: Store, args: Namespace) -> None:
    if args.days is not None and not 1 <= args.days <= 36500:
        raise SpecdeskError("--days takes a number from 1 to 36500.")
    life = timedelta(days=args.days) if args.days else None
    print(store.accounts.issue(store.accounts.named(args.user).id, "token", args.name, life))
    complain("Copy it now: it is not stored, and cannot be shown again.")


def _list_tokens(store: Store, args: Namespace) -> None:
    for one in store.accounts.tokens(store.accounts.named(args.user).id):
        days = (_day(time) for time in (one.created_at, one.used_at, one.expires_at))
        say("{:<32} made {}, last used {}, expires {}".format(one.name, *days))


def _remove_token(store: Store, args: Namespace) -> None:
    store.accounts.revoke(store.accounts.named(args.user).id, args.name)
    say(f"Revoked {args.name}.")


def _day(time: datetime | None) -> str:
    return f"{time.astimezone():%Y-%m-%d}" if time else "never"


def _password() -> str:
    """Never a flag: the shell's history and the list of processes would show it."""
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n").removeprefix("\ufeff")
    with contextlib.suppress(EOFError):
        if (password := getpass.getpass("Password: ")) == getpass.getpass("Again: "):
            return password
    raise SpecdeskError("The two passwords differ.", "Nothing was changed.")
