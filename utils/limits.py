"""How much of a file we take on. Each limit is well above what engineers bring."""

MEGABYTE = 1024 * 1024

FILE_BYTES = 500 * MEGABYTE
TEXT_BYTES = 20 * MEGABYTE
"""A CSV or TXT file."""
UNPACKED_BYTES = 1024 * MEGABYTE
"""Everything inside a DOCX or XLSX file, pictures included."""
XML_BYTES = 100 * MEGABYTE
"""One XML part of a DOCX or XLSX file, unpacked."""
XML_TAGS = 6_000_000
ARCHIVE_MEMBERS = 10_000
PAGES = 5_000
CELLS = 500_000
"""Filled cells in one workbook or CSV file, and places in one table's grid."""
IMAGE_PIXELS = 160_000_000
"""One picture. A 36 x 48 inch sheet scanned at 300 dpi has 156 million."""

SKIM_SECONDS = 30
PAGE_SECONDS = 240
"""One page, with its OCR; or one whole file of a format without pages."""
READ_SECONDS = 900
"""All the pages that are asked for at once."""

CACHE_BYTES = 512 * MEGABYTE
MEMORY_CACHE_BYTES = 64 * MEGABYTE
