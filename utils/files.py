"""Writing files so that a reader sees the old content or the new, never a part."""

import contextlib
import os
import uuid
from pathlib import Path

from utils.errors import UnwritableFile


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` with `content`, creating its folder. A failure leaves the old file whole."""
    draft = path.with_name(f".{uuid.uuid4().hex[:12]}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        os.replace(draft, path)  # noqa: PTH105 - tests stand in for Windows locks here
    except PermissionError as error:
        raise UnwritableFile(
            f"{path.name} could not be saved: it is open in another program, or read-only.",
            "Close it, or choose another name or folder.",
        ) from error
    except OSError as error:
        raise UnwritableFile(
            f"{path.name} could not be saved: {error.strerror or error}.",
            "Check the folder and the free space, or choose another name.",
        ) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
