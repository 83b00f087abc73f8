"""Any file to a Document: lazily, in worker processes, and only once for the same content."""

import contextlib
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, Self

from core.documents.cache import Cache
from core.documents.codec import decode, encode
from core.documents.model import Document, Page, Paragraph
from core.documents.pool import Pool, TaskFailed
from core.documents.source import SAVE_AS_PDF, Source, identify, load
from utils import limits
from utils.errors import UnreadableFile

__all__ = ["Reader", "Skim", "Source", "plain_text"]

_WITHOUT_PAGES = ("docx", "xlsx", "csv", "txt")
_SKIM_BATCH = 48
_SNIPPET_CHARACTERS = 2000
_OUT_OF_TIME = "the time ran out"

_Reading = tuple[Page, list[str]]


@dataclass(slots=True)
class Skim:
    texts: list[str]
    """One for each page or worksheet; one in all for DOCX, CSV and TXT."""
    unread: list[int]
    """Pages, from 1, that need OCR or were not reached. Their text is empty, or the part of it
    that OCR had read when the time ran out."""
    notices: list[str]


class Reader:
    """Owns the worker processes and the cache. Safe to share between threads."""

    def __init__(self, cache_dir: Path | None, workers: int = 2) -> None:
        self._cache = Cache(cache_dir)
        self._pool = Pool(workers)
        self._running: dict[str, Future[bytes]] = {}
        self._so_far: dict[str, str] = {}
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._pool.close()
        self._cache.trim()

    def warm(self) -> None:
        """Start the workers without waiting, so that their imports overlap the caller's."""
        self._pool.warm()

    def open(self, path: Path, name: str | None = None) -> Source:
        """Raises UnreadableFile. Damage deep inside a file is raised by `skim` or `read`."""
        name = name or path.name or str(path)
        content = load(path, name)
        source = identify(path.absolute(), name, content)
        if source.format == "pdf" and b"/Encrypt" in content:
            self._count_pages(source)  # only opening it tells whether it asks for a password
        return source

    def skim(self, source: Source, seconds: float = limits.SKIM_SECONDS) -> Skim:
        """Plain text of each page, with only as much OCR as a snippet needs and time allows."""
        deadline = time.monotonic() + seconds
        if source.format in _WITHOUT_PAGES:
            pages, notices = self._read_whole(source, deadline)
            return Skim([plain_text(page) for page in pages], [], _named(source, notices))
        count, texts = self._text_layer(source, deadline)
        numbers = range(1, count + 1)
        missed = [number for number in numbers if number not in texts]
        notices = []
        if missed:
            notices.append(f"{_page_list(missed)} could not be skimmed in {seconds:.0f} s.")
        texts |= self._recognise_snippet(source, texts, deadline)
        unread = [number for number in numbers if texts.get(number) is None]
        for number in unread:
            texts[number] = self._so_far.get(_key(source, "read_page", number))
        return Skim([texts[number] or "" for number in numbers], unread, _named(source, notices))

    def read(
        self,
        source: Source,
        pages: Sequence[int] | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> Document:
        """The layout of `pages` (from 1; worksheets count as pages), or of all of them.

        `progress(done, total)` is called on the caller's thread. A page that fails is left out
        and named in the notices; if all fail, the file is unreadable.
        """
        deadline = time.monotonic() + limits.READ_SECONDS
        if source.format in _WITHOUT_PAGES:
            whole, notices = self._read_whole(source, deadline)
            count = len(whole)
            found = [whole[number - 1] for number in _within(pages, count)]
            if progress:
                progress(1, 1)
        else:
            count = self._count_pages(source)
            found, notices = self._read_pages(source, _within(pages, count), deadline, progress)
        return Document(
            source.name, source.sha256, source.format, found, count, _named(source, notices)
        )

    def _read_whole(self, source: Source, deadline: float) -> tuple[list[Page], list[str]]:
        with _refusing(source):
            return _finish(self._begin(source, "read_whole"), deadline)

    def _count_pages(self, source: Source) -> int:
        key = _key(source, "count_pages")
        count = self._cache.get(key)
        if count is None:
            with _refusing(source):
                count = self._submit(source, "count_pages", seconds=limits.SKIM_SECONDS).result()
            self._cache.put(key, encode(count))
        return count

    def _text_layer(self, source: Source, deadline: float) -> tuple[int, dict[int, str | None]]:
        """The page count, and the text of the pages reached: None for one that needs OCR."""
        key = _key(source, "skim_pages")
        if known := self._cache.get(key):
            return known
        until = time.time() + deadline - time.monotonic()

        def batch(first: int) -> Future[Any]:
            last = first + _SKIM_BATCH - 1
            seconds = max(0, deadline - time.monotonic()) + 5
            return self._submit(source, "skim_pages", first, last, until, seconds=seconds)

        try:
            count, texts = batch(1).result()
        except TaskFailed:
            count, texts = self._count_pages(source), {}
        for future in [batch(first) for first in range(1 + _SKIM_BATCH, count + 1, _SKIM_BATCH)]:
            try:
                texts |= future.result(max(0, deadline - time.monotonic()))[1]
            except (TaskFailed, TimeoutError):
                future.cancel()
        self._cache.put(_key(source, "count_pages"), encode(count))
        if len(texts) == count:
            self._cache.put(key, encode((count, texts)))
        return count, texts

    def _recognise_snippet(
        self, source: Source, texts: dict[int, str | None], deadline: float
    ) -> dict[int, str]:
        """OCR of the first scanned pages, unless the text layer already speaks for the file."""
        scans = sorted(number for number, text in texts.items() if text is None)
        mostly_scans = 2 * len(scans) >= len(texts)
        characters = 0 if mostly_scans else sum(len(text or "") for text in texts.values())
        recognised = {}
        while scans and characters < _SNIPPET_CHARACTERS and time.monotonic() < deadline:
            wave, scans = scans[: self._pool.size], scans[self._pool.size :]
            for number, reading in self._each_page(source, wave, deadline):
                if not isinstance(reading, TaskFailed):
                    recognised[number] = plain_text(reading[0])
                    characters += len(recognised[number])
        return recognised

    def _read_pages(
        self,
        source: Source,
        numbers: list[int],
        deadline: float,
        progress: Callable[[int, int], None] | None,
    ) -> tuple[list[Page], list[str]]:
        pages, notices = [], []
        failures: dict[str, list[int]] = {}
        for done, (number, reading) in enumerate(self._each_page(source, numbers, deadline), 1):
            if isinstance(reading, TaskFailed):
                failures.setdefault(str(reading), []).append(number)
            else:
                pages.append(reading[0])
                notices += reading[1]
            if progress:
                progress(done, len(numbers))
        if failures and not pages:
            raise _refusal(source, next(iter(failures)))
        for cause, failed in failures.items():
            notices.append(f"{_page_list(failed)} could not be read: {cause}.")
        return pages, notices

    def _each_page(
        self, source: Source, numbers: Iterable[int], deadline: float
    ) -> Iterator[tuple[int, _Reading | TaskFailed]]:
        """Pages in order. Few are queued at once, so a long scan cannot starve other files."""
        waiting = deque(numbers)
        begun: deque[tuple[int, Any]] = deque()
        while waiting or begun:
            while waiting and len(begun) <= self._pool.size and time.monotonic() < deadline:
                begun.append((waiting[0], self._begin(source, "read_page", waiting.popleft())))
            if not begun:
                yield waiting.popleft(), TaskFailed(_OUT_OF_TIME)
                continue
            number, work = begun.popleft()
            try:
                yield number, _finish(work, deadline)
            except TaskFailed as failure:
                yield number, failure

    def _begin(self, source: Source, task: str, *arguments: int) -> Any:
        """The cached result, or the future that will give it.

        Work that a skim stopped waiting for goes on, and the read that follows joins it.
        """
        key = _key(source, task, *arguments)

        def keep(future: Future[bytes]) -> None:
            if not future.exception():
                self._cache.put(key, future.result())
            with self._lock:
                del self._running[key]
                self._so_far.pop(key, None)

        with self._lock:
            if work := self._running.get(key) or self._cache.get(key):
                return work
            report = partial(self._so_far.__setitem__, key)
            future = self._submit(
                source, task, *arguments, seconds=limits.PAGE_SECONDS, report=report
            )
            self._running[key] = future
            future.add_done_callback(keep)
            return future

    def _submit(self, source: Source, task: str, *arguments: Any, **options: Any) -> Future[Any]:
        file = (str(source.path), source.name, source.sha256, source.format)
        return self._pool.submit(task, file, *arguments, urgent=task != "read_page", **options)


def plain_text(page: Page) -> str:
    """The page in reading order: a line for each paragraph and for each row of a table."""
    lines = []
    for block in page.blocks():
        if isinstance(block, Paragraph):
            lines.append(block.text)
            continue
        cells = sorted(block.cells, key=lambda cell: (cell.row, cell.column))
        for _, row in groupby(cells, lambda cell: cell.row):
            lines.append("  ".join(" ".join(cell.text.split()) for cell in row if cell.text))
    return "\n".join(line for line in lines if line)


def _finish(work: Any, deadline: float) -> Any:
    if not isinstance(work, Future):
        return work
    try:
        return decode(work.result(max(0, deadline - time.monotonic())))
    except TimeoutError:
        raise TaskFailed(_OUT_OF_TIME) from None


def _key(source: Source, task: str, *arguments: int) -> str:
    return "-".join([source.sha256[:40], source.format, task, *map(str, arguments)])


def _within(pages: Sequence[int] | None, count: int) -> list[int]:
    numbers = range(1, count + 1)
    return list(numbers) if pages is None else sorted(n for n in set(pages) if n in numbers)


def _named(source: Source, notices: list[str]) -> list[str]:
    return [*source.notices, *(f"{source.name}: {notice}" for notice in notices)]


def _page_list(numbers: list[int]) -> str:
    """`page 3`, or `pages 1-4, 9`."""
    spans = []
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [number for _, number in pairs]
        spans.append(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]))
    return f"page{'s' if len(numbers) > 1 else ''} {', '.join(spans)}"


def _refusal(source: Source, cause: str) -> UnreadableFile:
    remedy = "Export it again, or save only the pages that matter."
    return UnreadableFile(
        f"{source.name} could not be read: {cause}.",
        SAVE_AS_PDF if source.format in _WITHOUT_PAGES else remedy,
    )


@contextlib.contextmanager
def _refusing(source: Source) -> Iterator[None]:
    try:
        yield
    except TaskFailed as failure:
        raise _refusal(source, str(failure)) from failure
