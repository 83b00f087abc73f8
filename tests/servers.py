"""A PostgreSQL and a Redis of our own, on loopback, from the programs that are installed.

Without them a test is skipped, unless CI=true.
"""

import importlib.util
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

import pytest

PATIENCE_SECONDS = 120


def wait_for(condition, what="the condition", seconds=PATIENCE_SECONDS):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _need(program, package):
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{program}"))
    path = shutil.which(program) or (debian and str(debian[-1]))
    if not path or not importlib.util.find_spec(package):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"needs {program} and the extra `distributed`")
    return path


class Postgres:
    def __enter__(self):
        self.programs = Path(_need("initdb", "psycopg")).resolve().parent
        self.port = free_port()
        self._folder = tempfile.mkdtemp(prefix="specdesk-postgres-")
        self._options = {"cwd": self._folder, "stdout": subprocess.DEVNULL}
        if hasattr(os, "geteuid") and os.geteuid() == 0:  # It refuses to run as root.
            shutil.chown(self._folder, "nobody")
            self._options["user"] = "nobody"
        initdb = [self.programs / "initdb", "-D", "data", "-U", "specdesk", "-A", "trust"]
        subprocess.run([*initdb, "-E", "UTF8", "--no-sync"], check=True, **self._options)
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        command = [self.programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-k", ""]
        self._process = subprocess.Popen(
            [*command, "-p", str(self.port)], stderr=subprocess.DEVNULL, **self._options
        )
        ready = [self.programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(self.port)]
        wait_for(lambda: subprocess.call(ready) == 0, "PostgreSQL")

    def stop(self):
        self._process.send_signal(signal.SIGINT)
        self._process.wait()

    def new_database(self):
        """The address of an empty database."""
        import psycopg

        server, name = f"postgresql://specdesk@127.0.0.1:{self.port}", f"test_{uuid.uuid4().hex}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"


class Redis:
    """It saves nothing, so a restart loses every message."""

    def __enter__(self):
        self._program = _need("redis-server", "celery")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        command = [self._program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_for(self._listening, "Redis")

    def kill(self):
        self._process.kill()
        self._process.wait()

    def _listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
