"""Asking Everything itself, through its SDK's DLL.

The DLL keeps one query for the whole process and waits without limit, so it is loaded in a
process of its own, which answers one JSON line with another.
"""

import contextlib
import ctypes
import json
import subprocess
import sys
import threading
from ctypes import POINTER, byref, c_int32, c_uint32, c_uint64, c_wchar_p
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

from core.index.query import Request, Sort
from core.index.results import Entry, Hits
from utils.errors import SpecdeskError
from utils.processes import start_module

QUERY_SECONDS = 30

_FULL_PATH, _SIZE, _CREATED, _MODIFIED, _ACCESSED = 0x4, 0x10, 0x20, 0x40, 0x80
_UNKNOWN = 2**64 - 1
_SECONDS_FROM_1601 = 11_644_473_600
_LONGEST_PATH = 32768
_SWITCHES = {
    "path": "SetMatchPath",
    "case": "SetMatchCase",
    "whole_word": "SetMatchWholeWord",
    "regex": "SetRegex",
}
_TIMES = ("GetResultDateModified", "GetResultDateCreated", "GetResultDateAccessed")
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "SetSearchW": (None, c_wchar_p),
    **dict.fromkeys(_SWITCHES.values(), (None, c_int32)),
    **dict.fromkeys(("SetMax", "SetOffset", "SetSort", "SetRequestFlags"), (None, c_uint32)),
    **dict.fromkeys(("Reset", "CleanUp"), (None,)),
    **dict.fromkeys(("GetLastError", "GetNumResults", "GetTotResults"), (c_uint32,)),
    "GetResultListSort": (c_uint32,),
    "IsDBLoaded": (c_int32,),
    "QueryW": (c_int32, c_int32),
    "IsFolderResult": (c_int32, c_uint32),
    "GetResultFullPathNameW": (c_uint32, c_uint32, c_wchar_p, c_uint32),
    **dict.fromkeys(("GetResultSize", *_TIMES), (c_int32, c_uint32, POINTER(c_uint64))),
}
_ERRORS = {
    1: "Everything ran out of memory.",
    2: "Everything is not running, or is the Lite edition or a 1.5 alpha, which the SDK misses.",
}
_REMEDY = "Start Everything, or unset EVERYTHING_SDK_PATH to use Specdesk's own index."


class EverythingSdk:
    def __init__(self, library: Path, seconds: float = QUERY_SECONDS) -> None:
        self._library = library / "Everything64.dll" if library.is_dir() else library
        self._seconds = seconds
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._end_process()

    def search(self, request: Request) -> Hits:
        with self._lock:
            reply = self._exchange(asdict(request))
        if "error" in reply:
            raise SpecdeskError(*reply["error"])
        entries = [Entry(*row) for row in reply["entries"]]
        return Hits(reply["total"], entries, request.offset, reply["notices"])

    def _exchange(self, request: dict[str, Any]) -> Any:
        process = self._process = self._process or start_module(
            __name__, str(self._library.absolute()), stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert process.stdin and process.stdout
        alarm = threading.Timer(self._seconds, process.kill)
        alarm.start()
        try:
            process.stdin.write(json.dumps(request).encode() + b"\n")
            process.stdin.flush()
            return json.loads(process.stdout.readline())
        except (OSError, ValueError) as error:
            self._end_process()
            raise SpecdeskError(
                f"Everything gave no answer within {self._seconds:g} s.", _REMEDY
            ) from error
        finally:
            alarm.cancel()

    def _end_process(self) -> None:
        process, self._process = self._process, None
        if process:
            with contextlib.suppress(OSError, subprocess.TimeoutExpired):
                process.communicate(timeout=1)
            process.kill()
            process.wait()


def _bind(library: str) -> dict[str, Any]:
    try:
        dll = getattr(ctypes, "WinDLL", ctypes.CDLL)(library)
        calls = {name: getattr(dll, f"Everything_{name}") for name in _SIGNATURES}
    except (OSError, AttributeError) as error:
        raise SpecdeskError(
            f"{library} could not be loaded as Everything's SDK: {error}.",
            "Set EVERYTHING_SDK_PATH to Everything64.dll, or unset it.",
        ) from error
    for name, (result, *arguments) in _SIGNATURES.items():
        calls[name].restype, calls[name].argtypes = result, arguments
    return calls


def _query(sdk: dict[str, Any], request: dict[str, Any]) -> dict[str, Any]:
    sort = request["sort"] or Sort.MODIFIED_DESCENDING  # Everything has no best match.
    sdk["Reset"]()
    sdk["SetSearchW"](request["query"])
    for switch, call in _SWITCHES.items():
        sdk[call](request["switches"][switch])
    sdk["SetMax"](request["limit"])
    sdk["SetOffset"](request["offset"])
    sdk["SetSort"](sort)
    sdk["SetRequestFlags"](_FULL_PATH | _SIZE | _CREATED | _MODIFIED | _ACCESSED)
    if not sdk["QueryW"](True):
        code = sdk["GetLastError"]()
        raise SpecdeskError(_ERRORS.get(code, f"Everything reported error {code}."), _REMEDY)
    entries = [_entry(sdk, row) for row in range(sdk["GetNumResults"]())]
    total, notices = sdk["GetTotResults"](), []
    if sdk["GetResultListSort"]() != sort:
        notices.append("Everything could not sort these as asked.")
    if not total and not sdk["IsDBLoaded"]():
        notices.append("Everything is still loading its index, so files may be missing.")
    return {"total": total, "entries": entries, "notices": notices}


def _entry(sdk: dict[str, Any], row: int) -> Entry:
    def number(call: str) -> int | None:
        value = c_uint64()
        return value.value if sdk[call](row, byref(value)) and value.value != _UNKNOWN else None

    buffer = ctypes.create_unicode_buffer(_LONGEST_PATH)
    sdk["GetResultFullPathNameW"](row, buffer, _LONGEST_PATH)
    path = buffer.value
    cut = max(path.rfind("\\"), path.rfind("/")) + 1
    size = -1 if sdk["IsFolderResult"](row) else number("GetResultSize") or 0
    times = (ticks / 1e7 - _SECONDS_FROM_1601 if ticks else None for ticks in map(number, _TIMES))
    return Entry(path[:cut], path[cut:], size, *times)


def _main(library: str) -> None:
    sdk = None
    for line in sys.stdin:
        try:
            sdk = sdk or _bind(library)
            reply = _query(sdk, json.loads(line))
        except SpecdeskError as error:
            reply = {"error": [error.cause, error.remedy]}
        print(json.dumps(reply), flush=True)
    if sdk:
        sdk["CleanUp"]()


if __name__ == "__main__":
    _main(sys.argv[1])
