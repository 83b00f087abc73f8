"""Writing to a terminal. Text from documents is only ever text: no markup, no escapes."""

import contextlib
import re
import sys
from collections.abc import Callable, Iterator

# Control characters, and those that reorder or break a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# Signs that older code pages lack, and without which a sentence would change its meaning.
_SPELLED = {"≥": ">=", "≤": "<=", "≠": "!=", "≈": "~", "−": "-", "″": '"', "′": "'", "Δ": "delta "}

Piece = str | tuple[str, str]
"""Text, or text and the name of a rich style."""


def printable(text: str) -> str:
    """One line that a terminal shows and does not obey."""
    text = _UNSAFE.sub(" ", text)
    if not (sys.stdout.encoding or "").lower().startswith("utf"):
        return text.translate(str.maketrans(_SPELLED))
    return text


def say(*pieces: Piece) -> None:
    """Print a line, in colour only on a terminal."""
    styled = [(piece, "") if isinstance(piece, str) else piece for piece in pieces]
    styled = [(printable(text), style) for text, style in styled]
    if sys.stdout.isatty() and any(style for _, style in styled):
        from rich.console import Console
        from rich.text import Text

        Console(soft_wrap=True).print(Text.assemble(*styled))
    else:
        print("".join(text for text, _ in styled))


def complain(message: str) -> None:
    print(printable(message), file=sys.stderr)


@contextlib.contextmanager
def show_progress() -> Iterator[Callable[[str, float], None]]:
    """Progress on standard error: a bar on a terminal, and otherwise a line a stage."""
    with contextlib.ExitStack() as stack:
        show: Callable[[str, float], None] | None = None

        def report(stage: str, done: float) -> None:
            # Not before the first report: by then the workers are starting beside rich's import.
            nonlocal show
            show = show or (stack.enter_context(_bar()) if sys.stderr.isatty() else _lines())
            show(printable(stage), done)

        yield report


def _lines() -> Callable[[str, float], None]:
    seen = set()

    def show(stage: str, done: float) -> None:
        if stage not in seen and done < 1:
            seen.add(stage)
            complain(f"{stage}...")

    return show


@contextlib.contextmanager
def _bar() -> Iterator[Callable[[str, float], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(24), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=1)
        yield lambda stage, done: bar.update(task, description=stage, completed=done)
