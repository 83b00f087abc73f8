"""The program inside bubblewrap. It imports nothing of ours, and nothing that it sends is trusted.

It takes its task as JSON on standard input, and writes a ZIP file to the descriptor named there:
the error under `error`, and each new file under `files/`.
"""

import ast
import json
import linecache
import os
import shutil
import sys
import traceback
import zipfile
from pathlib import Path
from typing import Any

WORK = Path("/work")
SCRIPT = "main.py"


def confine(memory_bytes: int) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (memory_bytes, memory_bytes))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
        # OpenBLAS reserves memory for each core that it sees.
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
        os.nice(10)
    os.environ.clear()


def execute(code: str) -> str:
    """As in a notebook, the value of a last expression is printed. Returns the error, if any."""
    linecache.cache[SCRIPT] = (len(code), None, code.splitlines(True), SCRIPT)
    names = {"__name__": "__main__"}
    try:
        tree: Any = compile(code, SCRIPT, "exec", ast.PyCF_ONLY_AST)
        last = [tree.body.pop()] if tree.body and isinstance(tree.body[-1], ast.Expr) else []
        exec(compile(tree, SCRIPT, "exec"), names)
        if last:
            exec(compile(ast.Interactive(last), SCRIPT, "single"), names)
        keep_figures(code)
    except SystemExit as leaving:
        return f"SystemExit: {leaving.code}" if leaving.code else ""
    except BaseException as error:
        names.clear()  # After a MemoryError, this makes room to report it.
        frames = error.__traceback__ and error.__traceback__.tb_next
        return "".join(traceback.format_exception(type(error), error, frames))
    finally:
        names.clear()  # Closes the files that the code left open.
    return ""


def keep_figures(code: str) -> None:
    """There is no window for `show()`, so a chart that the code does not save becomes a file."""
    if (pyplot := sys.modules.get("matplotlib.pyplot")) and "savefig" not in code:
        for number in pyplot.get_fignums():
            pyplot.figure(number).savefig(WORK / f"figure {number}.png", dpi=150)


def stamps() -> dict[Path, tuple[int, int]]:
    found = (path for path in sorted(WORK.rglob("*")) if path.is_file() and not path.is_symlink())
    return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in found}


def main() -> None:
    task = json.load(sys.stdin)
    for path in Path("/inputs").iterdir():
        shutil.copy2(path, WORK)
    before = stamps()
    sys.path += task["packages"]
    confine(task["memory_bytes"])
    error = execute(task["code"])
    with os.fdopen(task["reply"], "wb") as pipe, zipfile.ZipFile(pipe, "w") as archive:
        archive.writestr("error", error[-4000:].encode(errors="replace"))
        for path, stamp in stamps().items():
            if before.get(path) != stamp:
                name = "_".join(path.relative_to(WORK).parts).encode(errors="replace").decode()
                archive.writestr(f"files/{name}", path.read_bytes())
    os._exit(0)  # A thread that the code started must not keep the run going.


if __name__ == "__main__":
    main()
