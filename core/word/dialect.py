"""The Markdown that is read: CommonMark, with some of its surprises taken out."""

from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.rules_inline import StateInline, emphasis
from mdit_py_plugins.footnote import footnote_plugin

from core.word.inline import east_asian_language


@cache
def parser() -> MarkdownIt:
    made = MarkdownIt("js-default", {"html": True}).use(footnote_plugin, inline=False)
    made.block.ruler.at("html_block", _comment)
    made.inline.ruler.at("emphasis", _emphasis)
    # Every address is let through here, to be judged where it is used.
    made.validateLink = lambda url: True  # type: ignore[method-assign]
    return made


def _comment(state: StateBlock, line: int, last: int, silent: bool) -> bool:
    """Of HTML's blocks, only a comment on lines of its own, which may hold blank ones."""
    start = state.bMarks[line] + state.tShift[line]
    if not state.src.startswith("<!--", start) or (end := state.src.find("-->", start)) < 0:
        return False
    alone = not state.src[end + 3 : end + 200].partition("\n")[0].strip()
    return alone and end > state.eMarks[line] and html_block(state, line, last, silent)


def _emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space beside a mark that touches punctuation. CJK text has no spaces."""
    start, known = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[max(start - 1, 0) : start], state.src[state.pos : state.pos + 1]
    if state.src[start] == "*" and east_asian_language(before + after):
        for mark in state.delimiters[known:]:
            mark.open, mark.close = bool(after.strip()), bool(before.strip())
    return True
