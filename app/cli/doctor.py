"""`specdesk doctor`: tries each part for real, and says what to do about one that fails."""

import contextlib
import platform
import re
import sys
import tempfile
import tomllib
from argparse import ArgumentParser
from collections.abc import Callable
from importlib import metadata
from pathlib import Path

from app.cli.terminal import say
from utils.errors import SpecdeskError
from utils.settings import Settings, load_settings

SAMPLE = "Boiler output 1440 MBH"
REINSTALL = "Install Specdesk again."


def doctor(parser: ArgumentParser, argv: list[str]) -> int:
    parser.parse_args(argv)
    settings = load_settings()
    failures = 0
    for name, check in CHECKS.items():
        try:
            state, words = ("ok     ", "green"), check(settings)
        except Exception as error:  # a broken installation fails in ways that nobody foresaw
            failures += 1
            known = isinstance(error, SpecdeskError)
            state, words = (
                ("FAILED ", "bold red"),
                str(error) if known else f"{error!r}. {REINSTALL}",
            )
        say(state, f"{name:<13}", words)
    return 1 if failures else 0


def _python(_: Settings) -> str:
    return f"{platform.python_version()} on {platform.system()}, {sys.executable}"


def _packages(_: Settings) -> str:
    installed, missing = [], []
    for requirement in _requirements():
        if ";" in requirement:  # for an extra, or for another system
            continue
        name = re.split(r"[^\w.-]", requirement)[0]
        try:
            installed.append(f"{name} {metadata.version(name)}")
        except metadata.PackageNotFoundError:
            missing.append(name)
    if missing:
        raise SpecdeskError(f"Missing: {', '.join(missing)}.", REINSTALL)
    return ", ".join(installed)


def _requirements() -> list[str]:
    """From the checkout when there is one, since it may be run without being installed."""
    checkout = Path(__file__).parents[2]
    if (checkout / "gradio_demo.py").is_file() and (checkout / "pyproject.toml").is_file():
        project = tomllib.loads((checkout / "pyproject.toml").read_text(encoding="utf-8"))
        return project["project"]["dependencies"]
    return metadata.requires("specdesk") or []


def _home(settings: Settings) -> str:
    try:
        settings.home.mkdir(parents=True, exist_ok=True)
        # Not tempfile: on Windows it tries thousands of names in a folder that refuses them all.
        probe = settings.home / ".doctor"
        probe.write_bytes(b"")
        probe.unlink()
    except OSError as error:
        raise SpecdeskError(
            f"{settings.home} cannot be written to: {error.strerror}.",
            "Set SPECDESK_HOME to a folder that you may write to.",
        ) from error
    return str(settings.home)


def _families(settings: Settings) -> str:
    from core.review.catalogue import load_catalogue

    folder = settings.home / "families"
    return f"{len(load_catalogue(folder).families)} kinds of equipment. Add yours in {folder}"


def _read_back(suffix: str) -> str:
    """Make a small file of this kind, and read it as a review would."""
    import pymupdf

    from core.documents.reader import Reader

    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        Reader(None, 1) as reader,
    ):
        path = Path(folder, f"sample{suffix}")
        with pymupdf.open() as sample:
            page = sample.new_page(width=300, height=100)
            page.insert_text((20, 50), SAMPLE, fontsize=14)
            picture = suffix == ".png"
            path.write_bytes(page.get_pixmap(dpi=200).tobytes() if picture else sample.tobytes())
        pages = reader.read(reader.open(path)).pages
    text = " ".join(line.text for page in pages for line in page.lines)
    if text != SAMPLE:
        raise SpecdeskError(f"A sample that says {SAMPLE!r} was read as {text!r}.", REINSTALL)
    return "A sample was read correctly."


def _model(settings: Settings) -> str:
    if settings.endpoint is None and not settings.model_problem:
        return f"{settings.model_status()} A model is optional."
    from services.model import check_endpoint

    answered = check_endpoint(settings)
    assert settings.endpoint
    return f"{answered} {settings.model_status()} Set in: {settings.endpoint.source}."


def _database(settings: Settings) -> str:
    from services.store import migrations, open_store

    with open_store(settings) as store:
        users = len(store.accounts.everyone())
        return f"{store.database}, schema {migrations.head()}. Accounts: {users}."


def _workers(settings: Settings) -> str:
    from app.jobs.broker import Broker
    from services.store import open_store
    from utils.hosting import load_hosting

    hosting = load_hosting()
    if not hosting.broker_url:
        return f"The desk runs its jobs itself, {hosting.workers} at once."
    with contextlib.closing(Broker(hosting.broker_url)) as broker, open_store(settings) as store:
        broker.wake(0)
        load = store.queue.load()
    if not load.workers:
        raise SpecdeskError("Redis answers, but no worker is running.", "Start `specdesk worker`.")
    return f"{', '.join(load.workers)}. Jobs running: {load.running}; waiting: {load.queued}."


def _assistant(_: Settings) -> str:
    from services.office import find_libreoffice
    from services.sandbox import choose_sandbox

    try:
        python = f"Python runs in {choose_sandbox()}."
    except SpecdeskError as error:
        python = str(error)
    return f"{python} LibreOffice, for Office files to PDF: {find_libreoffice() or 'absent'}."


# A check returns what it found, or raises a SpecdeskError that names the remedy.
CHECKS: dict[str, Callable[[Settings], str]] = {
    "Python": _python,
    "Packages": _packages,
    "Data folder": _home,
    "Database": _database,
    "Workers": _workers,
    "Families": _families,
    "PDF": lambda _: _read_back(".pdf"),
    "Scans (OCR)": lambda _: _read_back(".png"),
    "Assistant": _assistant,
    "Model": _model,
}
