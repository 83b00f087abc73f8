"""The readable text of a web page, a text file or a PDF on the web."""

import contextlib
import re
import tempfile
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from lxml import etree, html

from core.documents.plain.decoding import decode_text
from core.documents.reader import Reader
from services.web.fetching import Download, Fetcher
from services.web.settings import WebError
from utils.limits import MEGABYTE

MOST_BYTES = 20 * MEGABYTE
PDF_SECONDS = 20
_HTML = ("text/html", "application/xhtml+xml")
_TEXT = ("text/plain", "text/markdown")
_PDF = ("application/pdf", "application/octet-stream")

# What a reader does not see, or passes over. Hidden text is also where orders to a model are put.
_UNREAD = etree.XPath(
    "//head | //script | //style | //noscript | //template | //svg | //iframe | //nav | //aside"
    " | //footer | //button | //select | //dialog | //body//*[@hidden or @aria-hidden='true'"
    " or @role='navigation' or contains(translate(@style, ' ', ''), 'display:none')"
    " or contains(translate(@style, ' ', ''), 'visibility:hidden')]"
)
_BLOCKS = "p div li tr dt dd pre blockquote section article header figcaption h1 h2 h3 h4 h5 h6"
_AFTER = dict.fromkeys(_BLOCKS.split(), "\n\n") | {"br": "\n", "td": " ", "th": " "}
_CHARSET = re.compile(rb"(?i)<meta[^>]{0,200}charset=[\"']?([\w-]+)")


@dataclass(frozen=True, slots=True)
class WebPage:
    url: str
    title: str
    pages: list[str]
    """One in all, unless it is a PDF."""
    paged: bool = False
    notices: list[str] = field(default_factory=list)


def read_page(fetcher: Fetcher, address: str) -> WebPage:
    download = fetcher.fetch(address, (*_HTML, *_TEXT, *_PDF), MOST_BYTES)
    parts = urlsplit(download.url)
    name = unquote(PurePosixPath(parts.path).name) or parts.netloc
    if b"%PDF-" in download.content[:1024]:
        page = _read_pdf(download, name)
    elif download.content_type in _HTML:
        page = _read_html(download, name)
    elif download.content_type in _TEXT:
        page = WebPage(download.url, name, [decode_text(name, download.content)])
    else:
        raise WebError(f"{parts.hostname} sent a file that is not a page, a text or a PDF.")
    if not any(map(str.strip, page.pages)):
        raise WebError(f"The page at {parts.hostname} has no text.", "It may need a browser.")
    return page


def _read_pdf(download: Download, name: str) -> WebPage:
    """In the Reader's process, which a hostile file can crash or stall alone."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        (path := Path(folder, "page.pdf")).write_bytes(download.content)
        with Reader(None, workers=1) as reader:
            skim = reader.skim(reader.open(path, name), PDF_SECONDS)
    unread = [f"{name}: {len(skim.unread)} of its pages were not read."] if skim.unread else []
    return WebPage(download.url, name, skim.texts, True, unread)


def _read_html(download: Download, name: str) -> WebPage:
    text = _decoded(download.content, name)
    try:
        root = html.document_fromstring(text.encode(), html.HTMLParser(encoding="utf-8"))
    except (etree.ParserError, ValueError):
        return WebPage(download.url, name, [])
    title = " ".join((root.findtext(".//title") or "").split())[:300]
    for element in _UNREAD(root):
        element.drop_tree()
    bodies = root.xpath("//main | //*[@role='main']") or [root]
    pieces = []
    for event, element in etree.iterwalk(bodies[0], ("start", "end", "comment", "pi")):
        gap = _AFTER.get(element.tag, "")
        if event == "start":
            # 10<sup>3</sup> is not 103.
            raised = "^" if element.tag == "sup" else ""
            pieces += [gap, raised, re.sub(r"\s+", " ", element.text or "")]
        elif element is not bodies[0]:
            pieces += [gap * (element.tag != "br"), re.sub(r"\s+", " ", element.tail or "")]
    lines = "\n".join(" ".join(line.split()) for line in "".join(pieces).split("\n"))
    return WebPage(download.url, title or name, [re.sub(r"\n{3,}", "\n\n", lines).strip()])


def _decoded(content: bytes, name: str) -> str:
    """UTF-8 cannot be mistaken, whatever is declared. Otherwise the page's own word is taken."""
    declared = _CHARSET.search(content[:4096])
    named = declared[1].decode().lower() if declared else "utf-8"
    for encoding in ("utf-8", "cp1252" if named == "iso-8859-1" else named):
        with contextlib.suppress(LookupError, ValueError):
            content = content.decode(encoding).encode()
            break
    return decode_text(name, content)
