"""The press's process."""

import pymupdf

from core.documents.worker import serve
from core.reports.press.annotating import mark_up
from core.reports.press.pictures import picture

if __name__ == "__main__":
    pymupdf.TOOLS.mupdf_display_errors(False)
    serve(
        {
            "markup": lambda _, *arguments: mark_up(*arguments),
            "picture": lambda _, *arguments: picture(*arguments),
        }
    )
