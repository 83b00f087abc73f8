"""Each sandbox, against a file and a loopback server that the test sets up outside it."""

import socket

import pytest

from services.sandbox import Limits, choose_sandbox, run_python
from services.sandbox.model import MOST_FILES
from utils.errors import SpecdeskError
from utils.limits import MEGABYTE


@pytest.fixture
def run(sandbox, tmp_path):
    (folder := tmp_path / "session").mkdir()
    (folder / "given.txt").write_text("410")
    return lambda code, **limits: run_python(code, folder, choose_sandbox(), Limits(**limits))


def test_code_reads_the_sessions_files_and_gives_back_what_it_made(run):
    done = run("n = int(open('given.txt').read())\nopen('made.txt', 'w').write('é')\nn * 2")
    assert (done.stdout, done.error, done.files) == ("820\n", None, {"made.txt": "é".encode()})


@pytest.mark.parametrize(("code", "told"), [("1 / 0", "ZeroDivision"), ("def (", "SyntaxError")])
def test_an_error_is_told(run, code, told):
    assert told in run(code).error


def test_a_file_outside_can_be_neither_read_nor_written(run, tmp_path):
    (outside := tmp_path / "outside.txt").write_text("private")
    for code in (f"print(open({str(outside)!r}).read())", "print(open('../outside.txt').read())"):
        done = run(code)
        assert done.error and "private" not in done.stdout
    run(f"open({str(outside)!r}, 'w').write('changed')")
    assert not run(f"import os\nos.symlink({str(outside)!r}, 'link.txt')").files
    assert outside.read_text() == "private"


def test_a_loopback_server_cannot_be_reached(run):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = server.getsockname()
        assert run(f"import socket\nsocket.create_connection({address!r}, 2)").error
        server.settimeout(0.1)
        with pytest.raises(TimeoutError):
            server.accept()
        with socket.create_connection(address), server.accept()[0]:
            pass  # It was listening all along.


def test_there_is_no_environment(run, monkeypatch):
    monkeypatch.setenv("TEST_VALUE", "private")
    done = run("import os\nprint(dict(os.environ))")
    assert done.stdout == "{}\n" or "not supported" in done.error


def test_time_is_limited_and_what_was_printed_is_kept(run):
    done = run("print('begun')\nwhile True: pass", seconds=2)
    assert (done.stdout, done.error) == ("begun\n", "The code was stopped at the limit of 2 s.")


def test_memory_is_limited(run):
    assert "MemoryError" in run("x = 'a' * 400_000_000", memory_bytes=200 * MEGABYTE).error


def test_output_is_limited(run):
    done = run("for n in range(9999): print(n)", output_characters=100)
    assert len(done.stdout) == 100 and "printed more than 100" in done.error


def test_files_are_limited_in_size_and_number(run):
    assert "OSError" in run("open('big', 'w').write('a' * 3_000_000)", file_bytes=MEGABYTE).error
    done = run(f"for n in range({MOST_FILES + 1}): open(f'{{n}}.txt', 'w').close()")
    assert len(done.files) == MOST_FILES and "not kept" in done.error


def test_no_second_process_can_share_the_limits(run):
    assert run("import os\nos.fork()").error


@pytest.mark.parametrize("sandbox", ["bubblewrap"], indirect=True)
def test_bubblewrap_has_threads_and_our_packages(run):
    code = "import numpy, threading\nt = threading.Thread(target=print, args=[numpy.ones(3).sum()])"
    assert run(f"{code}\nt.start()\nt.join()").stdout == "3.0\n"


@pytest.mark.slow
@pytest.mark.parametrize("sandbox", ["bubblewrap"], indirect=True)
def test_a_chart_that_is_only_shown_is_kept(run):
    done = run("import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()")
    assert done.files["figure 1.png"].startswith(b"\x89PNG") and not done.error


@pytest.mark.parametrize("setting", ["off", "auto", "bubblewrap", "bare"])
def test_with_no_sandbox_nothing_is_run(setting, monkeypatch):
    monkeypatch.setenv("SPECDESK_SANDBOX", setting)
    for name in ("bubblewrap", "monty"):
        monkeypatch.setattr(f"services.sandbox.{name}.works", lambda: setting in ("off", "bare"))
    with pytest.raises(SpecdeskError, match="no sandbox"):
        choose_sandbox()
