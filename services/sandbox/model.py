"""What every sandbox is given, and gives back."""

from dataclasses import dataclass, field

from utils.limits import MEGABYTE

MOST_FILES = 50
INPUT_BYTES = 200 * MEGABYTE


@dataclass(frozen=True, slots=True)
class Limits:
    seconds: float = 30
    memory_bytes: int = 2048 * MEGABYTE
    output_characters: int = 50_000
    file_bytes: int = 50 * MEGABYTE
    """All that one run writes."""

    def out_of_time(self) -> str:
        return f"The code was stopped at the limit of {self.seconds:g} s."

    def too_talkative(self) -> str:
        return f"The code was stopped: it printed more than {self.output_characters:,} characters."

    def too_many_files(self) -> str:
        most = self.file_bytes // MEGABYTE
        return f"Some files were not kept: a run may make {MOST_FILES}, of {most} MB in all."


@dataclass(slots=True)
class Execution:
    stdout: str = ""
    error: str | None = None
    files: dict[str, bytes] = field(default_factory=dict)
    """Those that are new or changed, by name. A folder's name is joined to its files' by `_`."""

    def fail(self, text: str) -> None:
        self.error = f"{self.error}\n{text}" if self.error else text
