"""A kind of job that waits, asks, fails or crashes on demand. Only tests register it."""

import operator
import os
import time
from pathlib import Path
from typing import Annotated, Literal, TypedDict

from app.jobs.kind import Artifact, Kind, Options, Outcome
from tests.servers import wait_for
from utils.errors import SpecdeskError


class ProbeOptions(Options):
    act: Literal["", "deaf", "ask", "graph", "refuse", "raise", "die", "kill worker"] = ""
    index: bool = False
    gate: str = ""
    """A folder. The job notes its process there, and waits until a file `open` appears."""


class Gate:
    """The test's side of a job that waits."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.folder.mkdir(exist_ok=True)

    def __str__(self):
        return str(self.folder)

    def arrivals(self, count=1):
        """The processes that have reached it, once there are so many."""

        def pids():
            found = sorted(self.folder.glob("*.pid"))
            return len(found) >= count and [int(path.stem.partition("-")[2]) for path in found]

        return wait_for(pids, "a job at the gate")

    def open(self):
        (self.folder / "open").touch()


def hold(job):
    if job.options.gate:
        Path(job.options.gate, f"{time.time_ns()}-{os.getpid()}.pid").touch()
        while not Path(job.options.gate, "open").exists():
            if job.options.act != "deaf":
                job.progress("Waiting at the gate", 0.5)
            time.sleep(0.05)


class State(TypedDict):
    trail: Annotated[list, operator.add]


def run_graph(job):
    from langgraph.graph import START, StateGraph
    from langgraph.types import interrupt

    def first(_):
        return {"trail": [os.getpid()]}

    def ask(_):
        return {"trail": [interrupt("Who?"), interrupt({"question": "Tone?", "choices": ["dry"]})]}

    def last(_):
        hold(job)
        return {"trail": [os.getpid()]}

    builder = StateGraph(State).add_sequence([first, ask, last]).add_edge(START, "first")
    return job.run_graph(builder.compile(checkpointer=job.checkpointer()), {"trail": []})["trail"]


def run(job):
    act = job.options.act
    job.step("Begin")
    if act == "refuse":
        raise SpecdeskError("It cannot be done.", "Ask for less.")
    if act == "raise":
        raise ZeroDivisionError("an unforeseen fault")
    if act == "kill worker":
        import psutil

        psutil.Process().parent().kill()
        time.sleep(60)
    if act == "die":
        os._exit(9)
    trail = run_graph(job) if act == "graph" else hold(job)
    answer = job.ask("Which boiler?", ["B-1", "B-2"]) if act == "ask" else None
    job.step("End")
    endpoint = job.settings.endpoint
    result = {
        "pid": os.getpid(),
        "trail": trail,
        "answer": answer,
        "model": endpoint and [endpoint.model, endpoint.api_key],
        "families": sorted(path.name for path in (job.settings.home / "families").glob("*")),
    }
    joined = b"".join(path.read_bytes() for path, _ in job.inputs())
    return Outcome(result, [Artifact("txt", "Résumé 锅炉.txt", joined)], "Probed")


KIND = Kind(
    name="probe",
    label="Probe",
    options=ProbeOptions,
    plan=("Begin", "End"),
    uses_index=lambda options: options.index,
    accept=lambda submission: submission.request or "A probe",
    run=run,
)
