"""Handing freed memory back to the system."""

import contextlib
import ctypes
import sys


def release_freed_memory() -> None:
    """glibc keeps freed arrays of up to 32 MB for later, in each thread; other systems do not."""
    if sys.platform == "linux":
        with contextlib.suppress(AttributeError):  # musl has no such call.
            ctypes.CDLL(None).malloc_trim(0)
