"""Reading what a document draws on: attached files, the index, the web, and pictures."""

import contextlib
import json
import re
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import zip_longest
from pathlib import Path
from urllib.parse import urlsplit

from agents.authoring import sources
from agents.authoring.commission import Commission, Means
from agents.authoring.model import Figure, Passage
from agents.authoring.pictures import attached_pictures
from agents.base import Agent, Run, in_parallel
from core.documents.reader import plain_text
from core.documents.source import load
from core.index.contents import PAGE_BREAK
from core.index.folding import printable
from core.relevance import scores
from core.word.pictures import decode
from utils.errors import SpecdeskError, UnreadableFile

PAGES_LAID_OUT = 12
"""Of one file. A longer one is read as plain text, which is quick but loses its tables' rows."""
INDEXED_FILES = 3
WEB_RESULTS = 5
PAGES_OPENED = 3
"""Of each search's results. The others give their snippets."""
PAGE_CHARACTERS = 200_000
PASSAGES_A_PAGE = 6
"""So that a long page does not crowd out the user's own files."""
PICTURES_TRIED = 5
SMALLEST_PICTURE = 200


class Librarian(Agent):
    name = "Librarian"

    def __init__(self, run: Run, commission: Commission, means: Means) -> None:
        super().__init__(run)
        self._commission, self._means = commission, means

    def attached(self, shown: Collection[str]) -> Iterator[Passage]:
        """Raises UnreadableFile: a document written without it would mislead.

        Files that the last version has `shown` as pictures are not scans to read.
        """
        pictures = attached_pictures(self._commission)
        for path, _ in self._commission.files:
            if path in pictures or path.name in shown:
                decode(load(path, path.name), path.name)
            elif (review := _as_review(path)) is not None:
                yield from review
            else:
                yield from self._read(path)
        for name, result in self._commission.reviews:
            yield from sources.review_passages(name, result)

    def indexed(self, searches: Sequence[str]) -> Iterator[Passage]:
        seen = {path.name for path, _ in self._commission.files}
        for words in searches:
            with self._despite(f'The index was not searched for "{words}".'):
                found = [one.entry for one in self._means.search(words).results if one.fits]
                for entry in found[:INDEXED_FILES]:
                    stored = self._means.index.contents.stored(entry)
                    if stored and entry.name not in seen:
                        seen.add(entry.name)
                        pages, paged = (
                            stored.text.split(PAGE_BREAK),
                            entry.extension.lower() == "pdf",
                        )
                        yield from sources.passages_of("index", printable(entry.name), pages, paged)

    def web(self, searches: Sequence[str]) -> Iterator[Passage]:
        """Only addresses that the engine gave are opened, never one from a model or a page."""
        seen: set[str] = set()
        for query in searches:
            with self._despite(f'The web was not searched for "{query}".'):
                found = self._search("web_search", query=query, max_results=WEB_RESULTS)
                hits = [hit for hit in found if hit["url"] not in seen]
                seen.update(hit["url"] for hit in hits)
                read = in_parallel(partial(self._open, query), hits[:PAGES_OPENED], PAGES_OPENED)
                for hit, passages in zip_longest(hits, read):
                    yield from passages or _passages_of(hit, [hit["snippet"]])

    def figures(self, subjects: Sequence[str], earlier: Sequence[Figure]) -> list[Figure]:
        """The user's own pictures, and the web's only if they gave none. None is `earlier`'s."""
        if own := attached_pictures(self._commission):
            given = [
                Figure(
                    subject=re.sub(r"[-_\s]+", " ", path.stem),
                    content=load(path, path.name),
                    credit=path.name,
                    url="",
                )
                for path in own
            ]
            return [one for one in given if all(one["content"] != e["content"] for e in earlier)]
        if subjects and not self._commission.web:
            self.run.notice("No picture was added: attach one, or allow the web.")
            return []
        found: list[Figure] = []
        for subject in subjects:
            with self._despite(f'No picture of "{subject}" was added.'):
                found.append(self._find_picture(subject, [*earlier, *found]))
                self.run.notice(
                    "Check the licence of each picture from the web before you publish."
                )
        return found

    def _open(self, query: str, hit: dict[str, str]) -> list[Passage]:
        """The passages of its page that bear on the search."""
        asked = {"url": hit["url"], "max_characters": PAGE_CHARACTERS}
        try:
            page = self._means.research("fetch_page", asked)
        except SpecdeskError as error:
            self.run.notice(f'Of "{hit["title"][:80]}", only the snippet was read. {error.cause}')
            return []
        self.run.notice(*page["notices"])
        passages = _passages_of(hit, page["text"].split("\f"), bool(page["page"]))
        fit = scores(f"{query} {hit['snippet']}", [one["text"] for one in passages])
        best = sorted(range(len(fit)), key=lambda place: -fit[place])[:PASSAGES_A_PAGE]
        return [passages[place] for place in sorted(best) if fit[place]]

    def _find_picture(self, subject: str, used: Sequence[Figure]) -> Figure:
        failure = SpecdeskError("None was found that could be used.")
        for hit in self._search(
            "image_search", query=subject, max_results=PICTURES_TRIED, reusable=True
        ):
            page = hit["page_url"]
            try:
                saved = self._means.research(
                    "download_image", {"url": hit["image_url"], "page_url": page}
                )
            except SpecdeskError as error:
                failure = error
                continue
            path = Path(saved["path"])
            content = load(path, path.name)
            path.unlink()  # It lives on in the document; a worker's library is nobody's to see.
            fresh = all(content != figure["content"] for figure in used)
            if fresh and max(saved["width"], saved["height"]) >= SMALLEST_PICTURE:
                credit = ", ".join(filter(None, [hit["title"][:120], urlsplit(page).hostname]))
                return Figure(subject=subject, content=content, credit=credit, url=page)
        raise failure

    def _search(self, tool: str, **arguments: object) -> list[dict[str, str]]:
        self.log.info("Asking the web", tool=tool, query=arguments["query"])
        found = self._means.research(tool, arguments)
        self.run.notice(*found["notices"])
        return list(found["results"])

    def _read(self, path: Path) -> Iterator[Passage]:
        reader = self._means.reader()
        with self.log.timed("reading", file=path.name):
            source = reader.open(path)
            skim = reader.skim(source)
            texts, notices = skim.texts, skim.notices
            if len(texts) <= PAGES_LAID_OUT:
                document = reader.read(source)
                texts, notices = [plain_text(page) for page in document.pages], document.notices
            elif skim.unread:
                notices = [
                    *notices,
                    f"{path.name}: {len(skim.unread)} scanned pages were not read.",
                ]
        self.run.notice(*notices)
        return sources.passages_of("file", path.name, texts, source.format in ("pdf", "tiff"))

    @contextlib.contextmanager
    def _despite(self, consequence: str) -> Iterator[None]:
        try:
            yield
        except SpecdeskError as error:
            self.log.warning(consequence, error=str(error))
            self.run.notice(f"{consequence} {error}")


def _passages_of(hit: dict[str, str], pages: Sequence[str], paged: bool = False) -> list[Passage]:
    return list(sources.passages_of("web", hit["title"] or hit["url"], pages, paged, hit["url"]))


def _as_review(path: Path) -> list[Passage] | None:
    if path.suffix.lower() != ".json":
        return None
    try:
        return list(sources.review_passages(path.name, json.loads(load(path, path.name))))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise UnreadableFile(
            f"{path.name} is not a review's JSON.", "Attach what `specdesk compare --json` wrote."
        ) from error
