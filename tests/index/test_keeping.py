import contextlib
import os
import shutil
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

from core.index import crawl, reconcile, root_keeper, scan, volumes
from core.index.index import FileIndex
from core.index.keeper import Keeper
from core.index.live import LiveIndex
from core.index.query import Request
from utils.errors import SpecdeskError
from utils.processes import module_environment

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's file names or links")


@contextlib.contextmanager
def watched(shelf):
    tickets = shelf.index.folders.add(shelf.root)
    with Keeper(shelf.index.names, contents=False) as keeper:
        assert shelf.index.wait(tickets, 30)
        yield keeper


def test_the_watcher_follows_files_and_folders_without_a_scan(shelf):
    shelf.put("a/b/old.pdf")
    shelf.put("spare/other.pdf")
    with watched(shelf):
        before = shelf.index.status().roots[0]
        shelf.put("a/new/deep/fresh.pdf")
        shelf.settles("file:", {"a/b/old.pdf", "a/new/deep/fresh.pdf", "spare/other.pdf"})
        shelf.put("a/b/old.pdf", "now longer")
        shelf.settles("size:>0", {"a/b/old.pdf"})
        (shelf.root / "a").rename(shelf.root / "c")
        (shelf.root / "spare").rename(shelf.root / "a")
        shelf.settles("file:", {"c/b/old.pdf", "c/new/deep/fresh.pdf", "a/other.pdf"})
        shutil.rmtree(shelf.root / "c")
        shelf.settles("", {"a", "a/other.pdf"})
        after = shelf.index.status().roots[0]
    assert (after.kept_by, after.snapshot) == ("watching", before.snapshot)


def test_a_long_log_is_folded_into_a_new_snapshot(shelf, monkeypatch):
    monkeypatch.setattr(root_keeper, "MOST_CHANGES", 10)
    monkeypatch.setattr(reconcile, "MOST_CHANGES", 10)
    with watched(shelf):
        first = shelf.index.status().roots[0].snapshot
        names = {f"f{number % 7}/{number}.txt" for number in range(60)}
        for name in names:
            shelf.put(name)
        shelf.settles("file:", names)
    assert shelf.index.status().roots[0].snapshot != first


def test_changes_made_while_it_was_off_are_there_for_the_first_search(shelf):
    shelf.put("gone.pdf")
    shelf.scan()
    (shelf.root / "gone.pdf").rename(shelf.root / "come.pdf")
    with LiveIndex(shelf.home, lasting=False, contents=False) as live:
        assert [entry.name for entry in live.search(Request("pdf")).entries] == ["come.pdf"]
    assert len(list((shelf.home / "index").glob("*.names"))) == 1


def test_a_large_folder_is_scanned_by_a_process_to_the_same_effect(shelf, monkeypatch):
    monkeypatch.setattr(scan, "SMALL", 3)
    names = {f"é{number}/{number}.txt" for number in range(9)}
    for name in names:
        shelf.put(name)
    shelf.scan()
    assert shelf.paths("file:") == names


def test_a_slow_first_scan_is_searchable_part_way(shelf, monkeypatch):
    monkeypatch.setattr(scan, "REPORT_SECONDS", -1)
    monkeypatch.setattr(scan, "FIRST_PARTIAL_SECONDS", -1)
    shelf.put("early.pdf")
    shelf.put("slow/late.pdf")
    seen, list_folder = [], crawl.list_folder

    def slowly(folder):
        if "slow" in folder[-6:]:
            shelf.settles("file:", {"early.pdf"})
            seen.extend(shelf.search("").notices)
        return list_folder(folder)

    monkeypatch.setattr(crawl, "list_folder", slowly)
    shelf.scan()
    assert "still being indexed" in seen[0]
    assert shelf.paths("file:") == {"early.pdf", "slow/late.pdf"}


def test_a_share_is_polled(shelf, monkeypatch):
    monkeypatch.setattr(root_keeper, "must_be_polled", lambda folder: True)
    monkeypatch.setattr(root_keeper, "POLL_SECONDS", 0.1)
    with watched(shelf):
        shelf.put("from a colleague.pdf")
        shelf.settles("", {"from a colleague.pdf"})
        assert shelf.index.status().roots[0].kept_by == "polling"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows is asked for the drive's type")
def test_shares_are_told_from_the_mount_table():
    linux = "/dev/sda1 / ext4 rw 0 0\n//files/jobs /mnt/our\\040jobs cifs rw 0 0\n"
    macos = "/dev/disk3 on / (apfs, local)\n//me@files/jobs on /Volumes/our jobs (smbfs, nodev)\n"
    assert volumes.reaches_a_share("/mnt/our jobs/2024/", linux)
    assert volumes.reaches_a_share("/mnt/", linux)
    assert not volumes.reaches_a_share("/home/me/", linux)
    assert volumes.reaches_a_share("/Volumes/our jobs/", macos)
    assert not volumes.reaches_a_share("/Users/me/", macos)


@pytest.mark.parametrize("leaves_mount_point", [False, True])
def test_an_unplugged_drive_is_kept_and_caught_up_on_return(shelf, leaves_mount_point):
    shelf.put("a/kept.pdf")
    with watched(shelf):
        away = shelf.root.rename(shelf.root.with_name("away"))
        if leaves_mount_point:
            shelf.root.mkdir()
        assert shelf.index.wait(shelf.index.folders.ask_again(), 30)
        assert shelf.paths("file:") == {"a/kept.pdf"}
        assert "as it last was" in shelf.search("kept").notices[0]
        (away / "added.pdf").touch()
        if leaves_mount_point:
            shelf.root.rmdir()
        away.rename(shelf.root)
        shelf.settles("file:", {"a/kept.pdf", "added.pdf"})


def test_a_folder_that_was_really_emptied_is_emptied(shelf):
    path = shelf.put("a.pdf")
    shelf.scan()
    path.unlink()
    shelf.scan()
    assert shelf.paths() == set()


def test_an_unreadable_folder_keeps_its_files_and_stops_nothing(shelf, monkeypatch):
    shelf.put("locked/inner/kept.pdf")
    shelf.scan()
    shelf.put("open/new.pdf")
    list_folder = crawl.list_folder

    def refusing(folder):
        if folder.endswith(f"locked{os.sep}"):
            raise PermissionError(13, "Permission denied")
        return list_folder(folder)

    monkeypatch.setattr(crawl, "list_folder", refusing)
    shelf.scan()
    assert shelf.paths("file:") == {"locked/inner/kept.pdf", "open/new.pdf"}
    assert "permission denied" in shelf.index.status().roots[0].unreadable[0]


def test_one_child_that_cannot_be_looked_at_hides_no_other(shelf, monkeypatch):
    def stat(follow_symlinks):
        raise OSError(107, "Transport endpoint is not connected")

    @contextlib.contextmanager
    def with_a_dead_mount(folder):
        dead = SimpleNamespace(name="dead", stat=stat, is_dir=lambda follow_symlinks: True)
        with os.scandir(folder) as found:
            yield [dead, *found]

    shelf.put("sound.pdf")
    monkeypatch.setattr(crawl, "_scan", with_a_dead_mount)
    shelf.scan()
    assert shelf.paths() == {"dead", "sound.pdf"}


@linux_only
def test_links_are_listed_and_never_followed(shelf, tmp_path):
    shelf.put("real/one.pdf")
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/private.pdf").touch()
    links = {"real/loop": shelf.root, "alias": "real", "out": tmp_path / "elsewhere", "me": "me"}
    for name, target in links.items():
        (shelf.root / name).symlink_to(target)
    with watched(shelf):
        shelf.put("real/two.pdf")
        shelf.settles("", {"real", "real/one.pdf", "real/two.pdf", *links})
    with pytest.raises(SpecdeskError, match="outside the indexed folders"):
        shelf.index.folders.admit(shelf.root / "out/private.pdf")


@linux_only
def test_names_that_are_not_text_are_found_and_stop_no_watch(shelf):
    shelf.put(os.fsdecode(b"caf\xe9 menu.pdf"))
    shelf.put("two\nlines.pdf")
    with watched(shelf):
        shelf.put(os.fsdecode(b"d\xfcr/pl\xe4ne.pdf"))
        shelf.settles("ne.pdf", {os.fsdecode(b"d\xfcr/pl\xe4ne.pdf")})
        shelf.put("later.pdf")
        shelf.settles("later", {"later.pdf"})
    assert shelf.names("two?lines*") == ["two\nlines.pdf"]
    assert shelf.search("caf??menu*").as_json()["results"][0]["name"] == "caf\ufffd menu.pdf"


@pytest.mark.parametrize("pattern", ["*.names", "names-1.sqlite", "folders.json", "*-*"])
@pytest.mark.parametrize("damage", ["garbled", "cut", "deleted"])
def test_a_damaged_index_rebuilds_itself(shelf, pattern, damage):
    shelf.put("a/boiler.pdf")
    shelf.scan()
    for path in (shelf.home / "index").glob(pattern):
        content = path.read_bytes()
        path.unlink()
        if damage != "deleted":
            path.write_bytes(content[:50] + b"\x55" * (len(content) - 50) * (damage == "garbled"))
    with LiveIndex(shelf.home, lasting=False, contents=False) as live:
        assert live.search(Request("boiler")).total == 1


WRITER = """
import os, sys, time
from pathlib import Path
from core.index import index, keeper, store, table

def die(*_):
    print("writing", flush=True)
    time.sleep(60)

def half_save(self, path):
    path.write_bytes(table.MAGIC)
    die()

if sys.argv[2] == "snapshot":
    table.Table.save = half_save
else:  # The record is serialised inside the transaction, after the log's rows are written.
    old, asdict = index.FileIndex(Path(sys.argv[1])).status().roots[0], store.asdict
    store.asdict = lambda root: asdict(root) if root.snapshot == old.snapshot else die()
with keeper.Keeper(index.FileIndex(Path(sys.argv[1])).names, watch=False, contents=False):
    time.sleep(60)
"""


@pytest.mark.parametrize("during", ["snapshot", "transaction"])
def test_a_writer_killed_in_a_write_loses_nothing_and_is_taken_over(shelf, during):
    shelf.put("old.pdf")
    shelf.scan()
    shelf.put("new.pdf")
    command = [sys.executable, "-c", WRITER, str(shelf.home), during]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=module_environment()) as writer:
        try:
            assert writer.stdout.readline().strip() == b"writing"
            with Keeper(shelf.index.names, watch=False, contents=False) as heir:
                time.sleep(0.2)
                assert not heir.writing
                assert FileIndex(shelf.home).search(Request("pdf")).total == 1
                writer.kill()
                shelf.settles("pdf", {"old.pdf", "new.pdf"})
                assert heir.writing
        finally:
            writer.kill()
    assert len(list((shelf.home / "index").glob("*.names"))) == 1


def test_nested_folders_are_indexed_once_and_a_removed_one_is_forgotten(shelf):
    shelf.put("a/one.pdf")
    shelf.index.folders.add(shelf.root / "a")
    shelf.index.folders.add(shelf.root)
    shelf.index.folders.add(shelf.root / "a")
    shelf.scan()
    assert shelf.names("one") == ["one.pdf"]
    shelf.index.folders.remove(str(shelf.root))
    assert "No folder" in shelf.search("one").notices[0]


def test_its_own_data_is_not_indexed(shelf):
    shelf.put("a.pdf")
    shelf.index = FileIndex(shelf.root / "data")
    shelf.scan()
    assert shelf.paths() == {"a.pdf", "data"}


def test_what_is_not_a_folder_is_refused(shelf):
    with pytest.raises(SpecdeskError, match="was not found"):
        shelf.index.folders.add(shelf.root / "missing")
    with pytest.raises(SpecdeskError, match="is a file"):
        shelf.index.folders.add(shelf.put("a.pdf"))


def test_cloud_placeholders_are_told_from_their_attributes():
    assert volumes.is_placeholder(SimpleNamespace(st_file_attributes=0x400020))
    assert volumes.is_placeholder(SimpleNamespace(st_flags=0x40000000))
    assert not volumes.is_placeholder(SimpleNamespace(st_file_attributes=0x80020))  # pinned
