"""The `search` tool's contract, and the binding to Everything's SDK."""

import asyncio
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from fastmcp import Client

from core.index.index import FileIndex
from core.index.query import Request, Sort, Switches
from core.index.results import Entry
from mcp_servers.everything import build_server
from services import search_engine
from services.search_sdk import EverythingSdk
from utils.errors import SpecdeskError
from utils.settings import Settings


@pytest.fixture(scope="module")
def call(home):
    server = build_server(FileIndex(home).search)

    async def ask(arguments):
        async with Client(server) as client:
            return await client.call_tool("search", arguments, raise_on_error=False)

    return lambda **arguments: asyncio.run(ask(arguments))


def names(result):
    return [hit["name"] for hit in result.structured_content["results"]]


def test_the_text_is_six_lines_a_hit(call, office):
    (text,) = call(base={"query": "scan004"}).content
    first, second = text.text.split("\n\n")
    path, time = office / "Oakwood/In/scan0042.pdf", r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d"
    head = f"Path: {path}\nFilename: scan0042.pdf (pdf)\nSize: {path.stat().st_size:,} bytes\n"
    assert re.fullmatch(
        f"{re.escape(head)}Created: {time}\nModified: {time}\nAccessed: {time}", first
    )
    assert len(second.splitlines()) == 6


def test_no_hits_is_empty_text_and_no_error(call):
    result = call(base={"query": "zeppelin"})
    assert (result.content[0].text, result.structured_content["total"]) == ("", 0)


def test_pages_add_up_to_the_total(call):
    seen, offset = [], 0
    while offset is not None:
        page = call(base={"query": "file:", "max_results": 4, "offset": offset}).structured_content
        seen += [hit["path"] for hit in page["results"]]
        offset = page["next_offset"]
    assert len(set(seen)) == len(seen) == page["total"] == 11


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"base": "*.csv"}, ["a2.csv", "c2.csv"]),
        ({"base": '{"query": "*.csv", "max_results": 1}'}, ["a2.csv"]),
        ({"base": {"query": "*.csv", "sort_by": 2}}, ["c2.csv", "a2.csv"]),
        ({"base": "harbor csv", "windows_params": {"match_path": True}}, ["c2.csv"]),
        ({"base": "*.csv", "windows_params": '{"sort_by": 2}'}, ["c2.csv", "a2.csv"]),
        ({"base": r"^a\d\.c", "linux_params": {"regex_search": True}}, ["a2.csv"]),
        ({"base": "CSV", "linux_params": {"ignore_case": False, "existing_files": True}}, []),
    ],
)
def test_the_arguments_of_mcp_everything_search_are_honoured(call, arguments, expected):
    assert names(call(**arguments)) == expected


def test_a_search_can_keep_to_a_folder(call, office):
    folder = {"search_directory": str(office / "Harbor"), "live_updates": False}
    assert names(call(base="*.csv", mac_params=folder)) == ["c2.csv"]


def test_bad_calls_are_errors_that_say_why(call):
    result = call(base={"query": "a <b"})
    assert result.is_error
    assert result.content[0].text.startswith("Search failed: At column 3")
    assert "max_results" in call(base={"query": "a", "max_results": 1001}).content[0].text
    assert "sort_by" in call(base={"query": "a", "sort_by": 19}).content[0].text


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    if sys.platform == "win32" or not shutil.which("cc"):
        pytest.skip("needs a POSIX C compiler")
    path = tmp_path_factory.mktemp("sdk") / "Everything64.dll"
    source = Path(__file__).with_name("everything_sdk.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", path, source], check=True)
    return path


def test_the_sdk_gets_the_query_unchanged_and_its_rows_are_read(library):
    switches = Switches(path=True, whole_word=True)
    with EverythingSdk(library.parent) as sdk:
        hits = sdk.search(Request("type:é a|b", sort=Sort.SIZE_DESCENDING, switches=switches))
        page = sdk.search(Request("", limit=1, offset=3))
    echo, big, deep, _ = hits.entries
    assert echo.name == "6 1010 type:é a|b"
    assert big == Entry("C:\\Müller\\", "big.pdf", 5_000_000_000, 1609459200, 1609372800, None)
    assert (deep.name, len(deep.path)) == ("deep.pdf", 312)
    assert (page.total, [entry.is_folder for entry in page.entries]) == (4, [True])


def test_sdk_queries_from_many_threads_do_not_mix(library):
    with EverythingSdk(library) as sdk, ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda n: sdk.search(Request(f"q{n}")).entries[0].name, range(40))
        assert list(answers) == [f"1 0000 q{n}" for n in range(40)]


def test_sdk_faults_name_their_remedy_and_the_next_query_works(library, tmp_path):
    with EverythingSdk(library) as sdk:
        with pytest.raises(SpecdeskError, match="not running"):
            sdk.search(Request("stopped"))
        sdk._seconds = 0.3
        with pytest.raises(SpecdeskError, match="no answer"):
            sdk.search(Request("hang"))
        sdk._seconds = 30
        assert sdk.search(Request("a")).total == 4
    with EverythingSdk(tmp_path / "no.dll") as sdk, pytest.raises(SpecdeskError, match="loaded"):
        sdk.search(Request("a"))


def test_on_windows_names_go_to_everything_and_text_to_our_index(library, home, monkeypatch):
    monkeypatch.setattr(search_engine, "ON_WINDOWS", True)
    with search_engine.open_engine(Settings(home, everything_sdk_path=library), False) as engine:
        assert engine(Request("attrib:h")).entries[0].folder == "C:\\echo\\"
        assert engine(Request("content:norvik")).entries[0].name == "scan0043.pdf"
