import io
import os

import pymupdf
import pytest
from PIL import Image

from core.index import extract
from core.index.live import LiveIndex
from core.index.query import Request, Sort

SPEC = """SECTION 23 52 16 - CONDENSING BOILERS
PART 1 - GENERAL
A. Submittals shall include product data.
PART 2 - PRODUCTS
A. The heat exchanger shall be stainless steel.
PART 3 - EXECUTION
"""


def pdf(*pages):
    with pymupdf.open() as document:
        for text in pages:
            document.new_page().insert_text((72, 72), text)
        return document.tobytes()


@pytest.fixture(scope="module")
def read(shared_shelf):
    photo = io.BytesIO()
    Image.new("RGB", (200, 150), (70, 110, 60)).save(photo, "JPEG")
    shared_shelf.put("a.txt", SPEC)
    shared_shelf.put("b.pdf", pdf("Site notes for the north wing", "The heat pump model is XK-900"))
    shared_shelf.put("c.txt", "Réunion: the exchanger gives no heat. Boiler off.".encode("utf-16"))
    shared_shelf.put("broken.pdf", b"%PDF-1.7 and nothing more")
    shared_shelf.put("hollow.pdf", bytes(4000))
    shared_shelf.put("site.jpg", photo.getvalue())
    shared_shelf.scan(contents=True)
    return shared_shelf


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("content:boiler", ["a.txt", "c.txt"]),
        ("ww:content:boiler", ["c.txt"]),
        ("case:content:BOILER", ["a.txt"]),
        ('content:"heat exchanger"', ["a.txt"]),
        ("content:<heat exchanger>", ["a.txt", "c.txt"]),
        ("content:xk-900 ext:pdf", ["b.pdf"]),
        ("content:reunion", ["c.txt"]),
        ("content:heat !content:boiler", ["b.pdf"]),
        ("content:pump|site", ["b.pdf", "site.jpg"]),
        (r"regex:content:XK-\d{3}", ["b.pdf"]),
        ('content:"heat OR NEAR(x)"', []),
        ("role:spec", ["a.txt"]),
    ],
)
def test_text_is_found(read, query, expected):
    assert read.names(query) == expected


def test_best_match_puts_a_title_before_a_mention(read):
    assert read.names("content:<condensing|heat>", sort=Sort.BEST_MATCH)[0] == "a.txt"


def test_files_without_text_count_as_done_and_keep_their_names(read):
    progress = read.index.status().contents
    assert (progress.done, progress.total) == (6, 6)
    assert read.index.contents.tally() == {"read": 3, "skipped": 3}
    assert read.search("content:heat").notices == []


def test_edits_renames_and_deletions_reach_the_text(shelf):
    shelf.put("a.txt", "first draft")
    shelf.put("b.txt", "moving target")
    shelf.put("c.txt", "private matter")
    shelf.scan(contents=True)
    shelf.put("a.txt", "second version")
    (shelf.root / "b.txt").rename(shelf.root / "d.txt")
    (shelf.root / "c.txt").unlink()
    shelf.scan(contents=True)
    assert shelf.names("content:<draft|private>") == []
    assert shelf.names("content:<second|moving>") == ["a.txt", "d.txt"]
    assert shelf.index.contents.tally() == {"read": 2}


def test_an_addendum_is_not_taken_for_a_submittal(shelf):
    shelf.put("a.txt", "ADDENDUM NO. 2\nBoilers\n1. Change B-1 output from 1,440 to 1,380 MBH.")
    shelf.put("b.txt", "Boiler data sheet\nOutput: 1,380 MBH")
    shelf.scan(contents=True)
    assert shelf.names("role:submittal") == ["b.txt"]


def test_names_answer_while_the_text_is_still_to_come(shelf):
    shelf.put("a.txt", "boiler")
    shelf.scan()
    assert shelf.search("a.txt").notices == []
    assert "not indexed yet" in shelf.search("content:boiler").notices[0]


def test_a_cloud_placeholder_is_not_opened_until_it_is_here(shelf, monkeypatch):
    path = shelf.put("cloud.txt", "boiler")
    with monkeypatch.context() as patch:
        patch.setattr(extract, "is_placeholder", lambda status: True)
        patch.setattr(extract, "open", lambda *_, **__: pytest.fail("opened"), raising=False)
        shelf.scan(contents=True)
    assert shelf.names("cloud !content:boiler") == [path.name]
    shelf.scan(contents=True)
    assert shelf.names("content:boiler") == [path.name]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs links and pipes")
def test_a_link_or_a_pipe_is_not_read(shelf, tmp_path):
    (tmp_path / "outside.txt").write_text("private")
    (shelf.root / "link.txt").symlink_to(tmp_path / "outside.txt")
    os.mkfifo(shelf.root / "pipe.txt")
    shelf.scan(contents=True)
    assert shelf.index.contents.tally() == {"skipped": 2}


def test_a_damaged_text_index_rebuilds_itself(shelf):
    shelf.put("a.txt", "boiler")
    shelf.scan(contents=True)
    path = shelf.index.contents.database.path
    path.write_bytes(path.read_bytes()[:4096] + b"\x55" * (path.stat().st_size - 4096))
    with LiveIndex(shelf.home, lasting=False) as live:
        assert live.search(Request("content:boiler")).total == 1
