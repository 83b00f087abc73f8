"""What differs between platforms and drives: shares, junctions and cloud placeholders."""

import os
import re
import subprocess
import sys
from pathlib import Path

from core.index.folders import is_inside

_OFFLINE, _RECALL_ON_OPEN, _RECALL_ON_DATA_ACCESS = 0x1000, 0x40000, 0x400000
_MACOS_DATALESS = 0x40000000
_JUNCTION_TAG = 0xA0000003
_FIXED_DRIVE = 3
_REMOTE = re.compile(r"nfs\d?|cifs|smb\w*|afpfs|afs|9p|drvfs|ceph|webdav|davfs|vboxsf|\w*fuse\b.*")


def is_placeholder(status: os.stat_result) -> bool:
    """Whether opening the file would download it, from OneDrive, iCloud or the like."""
    attributes = getattr(status, "st_file_attributes", 0)
    return bool(
        attributes & (_OFFLINE | _RECALL_ON_OPEN | _RECALL_ON_DATA_ACCESS)
        or getattr(status, "st_flags", 0) & _MACOS_DATALESS
    )


def is_junction(status: os.stat_result) -> bool:
    return getattr(status, "st_reparse_tag", 0) == _JUNCTION_TAG


def must_be_polled(folder: str) -> bool:
    """A share does not report others' changes, and Windows cannot eject a watched drive."""
    if sys.platform == "win32":
        import ctypes

        drive = os.path.splitdrive(folder)[0]
        return ctypes.windll.kernel32.GetDriveTypeW(f"{drive}\\") != _FIXED_DRIVE
    return reaches_a_share(folder, _mount_table())


def reaches_a_share(folder: str, table: str) -> bool:
    """`table` is Linux's /proc/mounts, or what `mount` prints on macOS."""
    mounts = {}
    for line in table.splitlines():
        if match := re.match(r".+? on (/.*) \((\w+)", line) or re.match(r"\S+ (\S+) (\S+)", line):
            mounts[re.sub(r"\\(\d{3})", lambda code: chr(int(code[1], 8)), match[1])] = match[2]
    own = max((point for point in mounts if is_inside(folder, point)), key=len, default="")
    return any(
        _REMOTE.fullmatch(kind) and (point == own or is_inside(point, folder))
        for point, kind in mounts.items()
    )


def long_path(path: str) -> str:
    """The spelling with which Windows takes over 260 characters, and names that end in a dot."""
    if sys.platform != "win32" or path.startswith("\\\\?\\"):
        return path
    return f"\\\\?\\UNC{path[1:]}" if path.startswith("\\\\") else f"\\\\?\\{path}"


def _mount_table() -> str:
    try:
        if sys.platform == "linux":
            return os.fsdecode(Path("/proc/mounts").read_bytes())
        return os.fsdecode(subprocess.run("/sbin/mount", capture_output=True, timeout=5).stdout)
    except (OSError, subprocess.SubprocessError):
        return ""
