"""Monty, on any platform: an interpreter for a subset of Python that has no sockets, processes or
environment, and no files but those of the folder that it is given."""

from pathlib import Path

from services.sandbox.model import MOST_FILES, Execution, Limits

MOST_FILE_OPERATIONS = 50_000


def works() -> bool:
    try:
        import pydantic_monty  # noqa: F401
    except ImportError:
        return False
    return True


def run(code: str, folder: Path, limits: Limits) -> Execution:
    import pydantic_monty as monty

    done, before = Execution(), _stamps(folder)

    def hear(_stream: str, text: str) -> None:
        done.stdout += text
        if len(done.stdout) > limits.output_characters:
            done.stdout = done.stdout[: limits.output_characters]
            done.error = limits.too_talkative()
            raise RuntimeError(done.error)

    allowed = monty.ResourceLimits(
        max_feed_duration_secs=limits.seconds,
        max_total_sleep_secs=limits.seconds,
        max_memory=limits.memory_bytes,
        max_suspensions=MOST_FILE_OPERATIONS,
    )
    mount = monty.MountDir(
        host_path=folder,
        virtual_path="/work",
        mode="read-write",
        write_bytes_limit=limits.file_bytes,
    )
    try:
        with (
            mount,
            monty.Monty(max_processes=1, request_timeout=limits.seconds + 2) as pool,
            pool.checkout(limits=allowed) as session,
        ):
            if (value := session.feed_run(code, print_callback=hear, mount=mount)) is not None:
                hear("stdout", f"{value!r}\n")
    except monty.MontyCrashedError as error:
        done.error = limits.out_of_time() if error.timed_out else "The interpreter crashed."
    except (monty.MontyRuntimeError, monty.MontySyntaxError) as error:
        late = isinstance(error.exception(), TimeoutError)
        done.error = done.error or (limits.out_of_time() if late else error.display()[-4000:])
    except (monty.MontyError, RuntimeError) as error:
        done.error = done.error or str(error)[-4000:]
    made = [path for path, stamp in _stamps(folder).items() if before.get(path) != stamp]
    for path in made[:MOST_FILES]:
        done.files["_".join(path.relative_to(folder).parts)] = path.read_bytes()
    if len(made) > MOST_FILES:
        done.fail(limits.too_many_files())
    return done


def _stamps(folder: Path) -> dict[Path, tuple[int, int]]:
    found = (path for path in sorted(folder.rglob("*")) if path.is_file() and not path.is_symlink())
    return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in found}
