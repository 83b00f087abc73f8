import os
import pickle
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.documents.cache import Cache
from core.documents.codec import decode, encode
from core.documents.pool import Pool, TaskFailed
from core.documents.reader import Reader
from utils import limits
from utils.errors import UnreadableFile
from utils.processes import module_environment, start_module


@pytest.fixture
def manual(tmp_path, make_pdf):
    path = tmp_path / "manual.pdf"
    path.write_bytes(make_pdf(*(f"Section {number}" for number in range(1, 121))))
    return path


def test_a_skim_gives_every_page_in_order(reader, manual):
    skim = reader.skim(reader.open(manual))
    assert [text.strip() for text in skim.texts] == [f"Section {n}" for n in range(1, 121)]
    assert (skim.unread, skim.notices) == ([], [])


def test_a_skim_without_time_names_the_pages_that_it_left(reader, manual):
    source = reader.open(manual)
    hurried = reader.skim(source, seconds=0)
    assert hurried.unread == list(range(1, 121))
    assert "pages 1-120" in hurried.notices[0]
    assert reader.skim(source).unread == []


def test_only_the_pages_asked_for_are_read(reader, manual):
    steps = []
    document = reader.read(reader.open(manual), [90, 3, 3, 500], lambda *step: steps.append(step))
    assert [page.lines[0].text for page in document.pages] == ["Section 3", "Section 90"]
    assert (document.page_count, steps) == (120, [(1, 2), (2, 2)])


def test_pages_past_the_time_limit_are_named(reader, manual, monkeypatch):
    source = reader.open(manual)
    reader.read(source, range(1, 4))
    monkeypatch.setattr(limits, "READ_SECONDS", 0.5)
    document = reader.read(source, range(1, 11), lambda done, _: time.sleep(0.5 * (done == 1)))
    assert [page.number for page in document.pages] == [1, 2, 3]
    assert document.notices == ["manual.pdf: pages 4-10 could not be read: the time ran out."]


def test_threads_share_a_reader_but_never_a_page(reader, manual):
    source = reader.open(manual)
    with ThreadPoolExecutor(4) as threads:
        documents = list(threads.map(lambda _: reader.read(source, [1, 2]), range(4)))
    assert all(document == documents[0] for document in documents)
    assert len({id(document.pages[0]) for document in documents}) == 4


def test_a_file_that_changes_after_it_was_opened_is_refused(reader, tmp_path):
    path = tmp_path / "live.txt"
    path.write_text("before it was saved")
    source = reader.open(path)
    path.write_text("after")
    with pytest.raises(UnreadableFile, match="changed while"):
        reader.read(source)


def test_the_cache_serves_the_same_content_under_another_name(manual, tmp_path):
    with Reader(tmp_path / "cache") as first:
        before = first.read(first.open(manual), [7])
    with Reader(tmp_path / "cache") as second:
        source = second.open(manual, "renamed.pdf")
        manual.unlink()
        after = second.read(source, [7])
    assert (after.name, after.pages) == ("renamed.pdf", before.pages)


def test_a_damaged_cache_entry_is_ignored(tmp_path):
    Cache(tmp_path).put("key", encode("1,500"))
    assert Cache(tmp_path).get("key") == "1,500"
    (entry,) = tmp_path.iterdir()
    entry.write_bytes(entry.read_bytes().replace(b"1,500", b"7,500"))
    assert Cache(tmp_path).get("key") is None


def test_the_cache_drops_what_was_longest_unused(tmp_path):
    cache = Cache(tmp_path, size=3500)
    for age, key in enumerate("abcde"):
        cache.put(key, encode(key * 1000))
        os.utime(next(tmp_path.glob(f"{key}-*")), (age, age))
    assert sorted(path.name[0] for path in tmp_path.iterdir()) == ["c", "d", "e"]


def test_a_cache_that_cannot_be_written_costs_nothing(tmp_path):
    (tmp_path / "file").touch()
    cache = Cache(tmp_path / "file" / "cache")
    cache.put("key", encode(5))
    assert cache.get("key") == 5


def test_stored_bytes_can_name_nothing_but_the_document_model():
    with pytest.raises(pickle.UnpicklingError):
        decode(pickle.dumps(os.getcwd))


@pytest.fixture
def rehearsal(tmp_path, monkeypatch):
    """A worker module whose tasks misbehave."""
    (tmp_path / "rehearsal.py").write_text(
        "import os, time\n"
        "from core.documents.worker import serve\n"
        "serve({'pid': lambda _: print('noise') or os.getpid(), 'crash': lambda _: os._exit(9),\n"
        "       'hang': lambda report: report(os.getpid()) or time.sleep(60)})\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    pool = Pool(1, "rehearsal")
    yield pool
    pool.close()


@pytest.mark.parametrize(
    ("task", "seconds", "cause"), [("crash", 30, "crashed"), ("hang", 0.2, "took more")]
)
def test_a_worker_that_crashes_or_hangs_is_replaced(rehearsal, task, seconds, cause):
    first = rehearsal.submit("pid", seconds=30).result()
    with pytest.raises(TaskFailed, match=cause):
        rehearsal.submit(task, seconds=seconds).result()
    assert rehearsal.submit("pid", seconds=30).result() != first


def test_an_urgent_task_does_not_wait_for_a_long_one(rehearsal):
    rehearsal.submit("pid", seconds=30).result()
    long = rehearsal.submit("hang", seconds=60)
    time.sleep(0.1)
    assert rehearsal.submit("pid", seconds=30, urgent=True).result()
    assert not long.done()


def test_a_busy_worker_ends_when_its_parent_is_gone(rehearsal):
    from core.documents.codec import receive, send

    with start_module("rehearsal", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker:
        send(worker.stdin, ("hang", (), 60))
        assert receive(worker.stdout)[0] == "so far"
        worker.stdin.close()  # as the system does for a parent that dies
        assert worker.wait(20) == 0


def test_the_caller_imports_no_parser_and_its_folder_shadows_nothing(manual, tmp_path):
    (tmp_path / "utils").mkdir()
    (tmp_path / "utils" / "__init__.py").write_text("raise SystemExit('shadowed')")
    script = (
        "import sys, pathlib; from core.documents.reader import Reader\n"
        "with Reader(None) as r: r.read(r.open(pathlib.Path('manual.pdf')), [1])\n"
        "print(sorted({'pymupdf', 'numpy', 'PIL'} & set(sys.modules)))"
    )
    command = [sys.executable, "-P", "-c", script]
    result = subprocess.run(command, cwd=tmp_path, env=module_environment(), capture_output=True)
    assert result.stdout.strip() == b"[]"
