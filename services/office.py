"""Office files to PDF, by LibreOffice when it is installed."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from services.sandbox import bubblewrap
from utils.errors import SpecdeskError

SUFFIXES = frozenset(
    {".docx", ".doc", ".dotx", ".odt", ".rtf", ".xlsx", ".xlsm", ".xls", ".ods"}
    | {".pptx", ".ppt", ".odp"}
)
SECONDS = 180

_USUAL_PLACES = (
    r"C:\Program Files\LibreOffice\program\soffice.exe",
    r"C:\Program Files (x86)\LibreOffice\program\soffice.exe",
    "/Applications/LibreOffice.app/Contents/MacOS/soffice",
)
_SYSTEM = (
    *("/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache", "/etc/fonts"),
    *("/etc/libreoffice", "/etc/passwd", "/var/cache/fontconfig", "/var/lib/libreoffice"),
)
# A document can link to a file or an address, whose content would then be printed into the PDF.
_SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
<prop oor:name="DisableMacrosExecution"><value>true</value></prop></item>
<item oor:path="/org.openoffice.Office.Writer/Content/Update">
<prop oor:name="Link"><value>2</value></prop></item>
<item oor:path="/org.openoffice.Office.Calc/Content/Update">
<prop oor:name="Link"><value>1</value></prop></item>
</oor:items>"""

_seats = threading.Semaphore(2)


def find_libreoffice() -> Path | None:
    found = map(shutil.which, ("soffice", "libreoffice", *_USUAL_PLACES))
    return next((Path(program).resolve() for program in found if program), None)


def to_pdf(name: str, content: bytes) -> bytes:
    if not (program := find_libreoffice()):
        raise SpecdeskError(
            "Converting to PDF needs LibreOffice, which is not installed.",
            "Install it, or save the file as a PDF in Office.",
        )
    with _seats, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch).resolve()
        (source := folder / f"document{Path(name).suffix.lower()}").write_bytes(content)
        # A profile of its own, or a LibreOffice that the user has open would take the job.
        (folder / "profile" / "user").mkdir(parents=True)
        (folder / "profile" / "user" / "registrymodifications.xcu").write_text(_SETTINGS)
        command = [str(program), f"-env:UserInstallation={(folder / 'profile').as_uri()}"]
        command += ["--headless", "--convert-to", "pdf", "--outdir", str(folder), str(source)]
        _run([*_confinement(program, folder), *command], name)
        if (made := source.with_suffix(".pdf")).is_file() and not made.is_symlink():
            return made.read_bytes()
    raise SpecdeskError(
        f"LibreOffice could not convert {name}.", "It may be damaged, or have a password."
    )


def _confinement(program: Path, folder: Path) -> list[str]:
    if not bubblewrap.works() or program.name != "soffice":  # A snap brings its own.
        return []
    variables = {"PATH": "/usr/bin:/bin", "HOME": str(folder), "TMPDIR": str(folder)}
    return [
        *bubblewrap.isolated([*_SYSTEM, program.parents[1]]),
        *("--proc", "/proc", "--bind", str(folder), str(folder)),
        *(word for pair in variables.items() for word in ("--setenv", *pair)),
    ]


def _run(command: list[str], name: str) -> None:
    nowhere = subprocess.DEVNULL
    with subprocess.Popen(
        command, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True
    ) as process:
        try:
            process.wait(SECONDS)
        except subprocess.TimeoutExpired:
            with contextlib.suppress(OSError):  # The launcher's child does the work.
                if sys.platform == "win32":
                    subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], check=False)
                else:
                    os.killpg(process.pid, signal.SIGKILL)
            raise SpecdeskError(
                f"LibreOffice had not converted {name} after {SECONDS} s.", "Try a smaller file."
            ) from None
