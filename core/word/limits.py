"""How large a document we write or edit."""

from utils.limits import MEGABYTE

MARKDOWN_CHARACTERS = 2_000_000
NESTING = 20
"""Lists and quotations inside each other. Word indents nine levels."""
COLUMNS = 63
"""Word's own limit."""
CELLS = 100_000
PICTURE_BYTES = 25 * MEGABYTE
PICTURE_PIXELS = 60_000_000
DOCUMENT_BYTES = 200 * MEGABYTE
