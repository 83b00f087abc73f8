"""Python runs this in each process that has this folder on its path."""

from app.jobs.registry import KINDS

KINDS["probe"] = "tests.jobs.probe:KIND"
