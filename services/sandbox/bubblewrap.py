"""Bubblewrap, on Linux: our own Python and its packages, in namespaces that hold nothing else."""

import io
import json
import os
import shutil
import site
import subprocess
import sys
import tempfile
import threading
import zipfile
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import IO

from services.sandbox.model import MOST_FILES, Execution, Limits
from services.sandbox.seccomp import one_process_filter
from utils.limits import MEGABYTE

TMP_BYTES = 64 * MEGABYTE

_LIBRARIES = ("/usr/lib", "/usr/lib64", "/lib", "/lib64", "/etc/ld.so.cache", "/usr/share/zoneinfo")
_ACCOUNT = "nobody:x:65534:65534::/tmp:/none\n"


def isolated(readable: Iterable[str | Path]) -> list[str]:
    """The start of a command that has no network, privilege or variable, and sees only these."""
    command = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--unshare-user"]
    command += ["--uid", "65534", "--gid", "65534", "--cap-drop", "ALL", "--hostname", "sandbox"]
    command += ["--die-with-parent", "--new-session", "--clearenv"]
    command += ["--dev", "/dev", "--remount-ro", "/dev"]
    command += ["--size", str(TMP_BYTES), "--tmpfs", "/tmp"]
    for path in dict.fromkeys(map(str, readable)):
        command += ["--ro-bind-try", path, path]
    return command


@cache
def works() -> bool:
    """Installed is not enough: many containers and some distributions forbid its namespaces."""
    if sys.platform != "linux" or not shutil.which("bwrap") or not one_process_filter():
        return False
    with tempfile.TemporaryDirectory() as folder:
        return run("6 * 7", Path(folder), Limits()).stdout == "42\n"


def run(code: str, folder: Path, limits: Limits) -> Execution:
    reading, writing = os.pipe()
    with (
        os.fdopen(reading, "rb") as replies,
        os.fdopen(writing, "wb") as their_end,
        _holding(one_process_filter() or b"") as rules,
        _holding(_ACCOUNT.encode()) as account,
    ):
        task = {"code": code, "reply": writing, "memory_bytes": limits.memory_bytes}
        with _holding(json.dumps(task | {"packages": _packages()}).encode()) as given:
            process = subprocess.Popen(
                _command(folder, limits, rules.fileno(), account.fileno()),
                stdin=given,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                pass_fds=(writing, rules.fileno(), account.fileno()),
                env={},
            )
        their_end.close()
        with process:
            assert process.stdout
            printed = _Drain(process.stdout, limits.output_characters, process.kill)
            reply = _Drain(replies, limits.file_bytes + MEGABYTE, process.kill)
            try:
                status: int | None = process.wait(limits.seconds)
            except subprocess.TimeoutExpired:
                status = None
            finally:
                process.kill()
            done = Execution(printed.content().decode(errors="replace"))
            archive = reply.content()
    if printed.overflowed:
        done.error = limits.too_talkative()
    elif reply.overflowed:
        done.error = limits.too_many_files()
    elif status is None:
        done.error = limits.out_of_time()
    else:
        try:
            _unpack(archive, done, limits)
        except Exception:  # The code could write anything here, and zipfile fails in many ways.
            done.error = f"Python ended abruptly, with status {status}. It may be out of memory."
    return done


def _packages() -> list[str]:
    return [folder for folder in site.getsitepackages() if Path(folder).is_dir()]


def _command(folder: Path, limits: Limits, rules: int, account: int) -> list[str]:
    python = Path(sys.executable).resolve()
    own: list[str | Path] = [python, Path(sys.base_prefix).resolve() / "lib", *_packages()]
    room = limits.file_bytes + sum(path.stat().st_size + 4096 for path in folder.iterdir())
    return [
        *isolated([*_LIBRARIES, *own]),
        *("--disable-userns", "--seccomp", str(rules)),
        # With no variable HOME, libraries look here for a folder to keep their caches in.
        *("--ro-bind-data", str(account), "/etc/passwd"),
        *("--ro-bind", str(Path(__file__).with_name("guest.py")), "/sandbox/guest.py"),
        # The code writes to memory of a fixed size, never to the host's disk.
        *("--ro-bind", str(folder), "/inputs", "--size", str(room), "--tmpfs", "/work"),
        # With no /proc, the loader cannot follow a path that is relative to the program.
        *("--setenv", "LD_ORIGIN_PATH", str(python.parent)),
        *("--remount-ro", "/", "--chdir", "/work"),
        *(str(python), "-I", "-S", "-u", "-X", "utf8", "/sandbox/guest.py"),
    ]


def _holding(content: bytes) -> IO[bytes]:
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the caller closes it
    file.write(content)
    file.seek(0)
    return file


def _unpack(content: bytes, done: Execution, limits: Limits) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        room = limits.file_bytes
        with archive.open("error") as error:
            done.error = error.read(16_000).decode(errors="replace").strip() or None
        for member in archive.infolist()[1:]:
            room -= member.file_size
            if room < 0 or len(done.files) == MOST_FILES:
                return done.fail(limits.too_many_files())
            with archive.open(member) as file:
                done.files[member.filename.removeprefix("files/")] = file.read(member.file_size)


class _Drain(threading.Thread):
    """Reads a pipe to its end, or until it has given too much."""

    def __init__(self, pipe: IO[bytes], most: int, stop: Callable[[], None]) -> None:
        super().__init__(daemon=True)
        self._pipe, self._most, self._halt = pipe, most, stop
        self._read = b""
        self.overflowed = False
        self.start()

    def run(self) -> None:
        self._read = self._pipe.read(self._most + 1)
        if len(self._read) > self._most:
            self.overflowed = True
            self._halt()

    def content(self) -> bytes:
        self.join()
        return self._read[: self._most]
