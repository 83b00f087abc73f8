"""Starting our own modules as subprocesses, the same way on every platform."""

import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


def module_command(module: str, *arguments: str) -> list[str]:
    """`-P` keeps the working folder off the path, so a user's own `utils/` cannot shadow ours."""
    return [sys.executable, "-P", "-m", module, *arguments]


def module_environment(extra: Mapping[str, str] | None = None) -> dict[str, str]:
    """This process's environment, with our root first on the import path."""
    environment = {**os.environ, **(extra or {})}
    # An empty entry would stand for the working folder.
    inherited = [entry for entry in environment.get("PYTHONPATH", "").split(os.pathsep) if entry]
    environment["PYTHONPATH"] = os.pathsep.join(dict.fromkeys([str(ROOT), *inherited]))
    return environment


def start_module(
    module: str, *arguments: str, environment: Mapping[str, str] | None = None, **options: Any
) -> "subprocess.Popen[bytes]":
    """Start `python -P -m module`, with no console window. `options` go to `subprocess.Popen`."""
    options.setdefault("creationflags", getattr(subprocess, "CREATE_NO_WINDOW", 0))
    return subprocess.Popen(
        module_command(module, *arguments), env=module_environment(environment), **options
    )
