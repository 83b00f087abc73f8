"""A model's Markdown, and code, as HTML that can run nothing and load nothing."""

from typing import Any

from markdown_it import MarkdownIt
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound

COLOURED_CHARACTERS = 30_000


def code_html(code: str, language: str, _attributes: str = "") -> str:
    try:
        lexer = get_lexer_by_name(language if len(code) <= COLOURED_CHARACTERS else "text")
    except ClassNotFound:
        lexer = TextLexer()
    spans = highlight(code, lexer, HtmlFormatter(nowrap=True, classprefix="syntax-"))
    return f"<pre><code>{spans}</code></pre>"


def _open_link(renderer: Any, tokens: Any, place: int, *rest: Any) -> str:
    link = tokens[place]
    link.attrs |= {"target": "_blank", "rel": "noopener noreferrer", "title": link.attrs["href"]}
    return renderer.renderToken(tokens, place, *rest)


# No pictures: to load one would send whatever its address holds.
_parser = MarkdownIt("commonmark", {"html": False, "breaks": True, "highlight": code_html})
_parser.enable(["table", "strikethrough"]).disable("image")
_parser.add_render_rule("link_open", _open_link)


def markdown_html(text: str) -> str:
    return _parser.render(text)
