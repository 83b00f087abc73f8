import asyncio
import os
import sys
from pathlib import Path

import pytest
from fastmcp import Client

from mcp_servers.word import build_server
from services.library import Library, safe_name, set_firm_template
from services.search_session import OWNER
from tests.tool_client import Refused, caller
from tests.word.papers import lines, made, opened, picture
from utils.errors import TooLarge
from utils.processes import start_module


@pytest.fixture
def call(specdesk_home):
    return caller(build_server(specdesk_home))


@pytest.fixture
def memo(call):
    return Path(call("create_document", filename="memo", content="# Memo\nAcme pumps.")["path"])


def test_every_change_can_be_undone_to_the_byte(call, memo):
    (memo.parent / "plant.png").write_bytes(picture())
    changes = [
        ("update_document", {"content": "## Cost\nLow."}),
        ("add_table", {"headers": ["Tag", "gpm"], "rows": [["**P-1**", 120], ["P-2", None]]}),
        ("insert_image", {"image": "plant.png", "caption": "Plant", "anchor": "Low."}),
        ("add_comment", {"anchor": "pumps", "comment": "Which?"}),
        ("search_replace", {"search": "Acme", "replace": "Zed", "track_changes": True}),
    ]
    versions = [memo.read_bytes()]
    for tool, arguments in changes:
        call(tool, filename="memo.docx", **arguments)
        versions.append(memo.read_bytes())
    read = call("read_document", filename=str(memo))
    for text in ("Zed pumps.", "## Cost", "Figure 1. Plant", "| \\*\\*P-1\\*\\* | 120 |"):
        assert text in read["content"]
    assert (read["tracked_changes"], read["comments"][0]["text"]) == (2, "Which?")

    call("delete_document", filename="MEMO.docx")
    assert call("list_documents") == {"total": 0, "documents": [], "deleted": ["memo.docx"]}
    for version in reversed(versions):
        call("undo_edit", filename="memo")
        assert memo.read_bytes() == version
    assert call("undo_edit", filename="memo")["exists"] is False
    with pytest.raises(Refused, match="no change to undo"):
        call("undo_edit", filename="memo")


def test_a_name_that_is_taken_is_not_overwritten(call, memo):
    assert call("create_document", filename="Memo.docx", content="B")["filename"] == "memo (2).docx"
    assert "Acme" in call("read_document", filename="memo")["content"]


def test_a_search_that_finds_nothing_is_no_change(call, memo):
    assert call("search_replace", filename="memo", search="Zed", replace="x")["replacements"] == 0
    assert call("undo_edit", filename="memo")["undone"] == "create"


def test_undo_keeps_what_was_since_saved_from_word(call, memo):
    call("update_document", filename="memo", content="More.")
    memo.write_bytes(theirs := made("Typed in Word."))
    copy = call("undo_edit", filename="memo")["outside_changes_saved_as"]
    assert (memo.parent / copy).read_bytes() == theirs
    assert lines(memo.read_bytes())[-1][1] == "Acme pumps."


def test_a_file_that_is_open_in_word_is_left_whole_with_its_history(call, memo, monkeypatch):
    before, replace = memo.read_bytes(), os.replace

    def locked(source, target):
        if Path(target) == memo:
            raise PermissionError
        replace(source, target)

    with monkeypatch.context() as patch, pytest.raises(Refused, match="open in another program"):
        patch.setattr(os, "replace", locked)
        call("update_document", filename="memo", content="More.")
    assert memo.read_bytes() == before
    assert call("undo_edit", filename="memo")["undone"] == "create"


def test_only_the_latest_changes_are_kept(specdesk_home, monkeypatch):
    monkeypatch.setattr("services.library.STEPS", 3)
    library = Library(specdesk_home, "local")
    library.create("a", b"0")
    for _ in range(5):
        library.change("a", "add", lambda content: content + b"+")
    for _ in range(3):
        library.undo("a")
    assert (library.read("a"), library.last_action("a")) == (b"0++", None)


def test_edits_from_threads_and_processes_at_once_lose_nothing(memo, tmp_path):
    (tmp_path / "appender.py").write_text(
        "import sys\nfrom pathlib import Path\nfrom core.word import blocks, edits\n"
        "from services.library import Library\n"
        "for n in range(8):\n"
        "    add = lambda editor: editor.append([blocks.Paragraph(f'{sys.argv[2]}{n}')])\n"
        "    edit = lambda content: edits.edited(content, 'memo', add)\n"
        "    Library(Path(sys.argv[1]), 'local').change('memo', 'append', edit)\n"
    )
    home, path = str(memo.parents[2]), {"PYTHONPATH": str(tmp_path)}
    others = [start_module("appender", home, name, environment=path) for name in "ab"]

    async def append_together():
        async with Client(build_server(memo.parents[2])) as client:
            edits = ({"filename": "memo", "content": f"c{n}"} for n in range(8))
            await asyncio.gather(*(client.call_tool("update_document", one) for one in edits))

    asyncio.run(append_together())
    assert [process.wait(120) for process in others] == [0, 0]
    added = sorted(text for _, text in lines(memo.read_bytes())[2:])
    assert added == [f"{name}{n}" for name in "abc" for n in range(8)]


@pytest.mark.parametrize(
    "name",
    ["../out", "..\\out", "{tmp}/out.docx", "C:out", "a/b", "memo.docx:x", "NUL", ".history", ""],
)
def test_no_name_leads_out_of_the_library(call, memo, tmp_path, name):
    (tmp_path / "out.docx").write_bytes(made("Private"))
    name = name.format(tmp=tmp_path)
    for tool, arguments in [
        ("create_document", {"filename": name, "content": "x"}),
        ("read_document", {"filename": name}),
        ("delete_document", {"filename": name}),
        ("insert_image", {"filename": "memo", "image": name}),
    ]:
        with pytest.raises(Refused, match="not a name in the library"):
            call(tool, **arguments)


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_no_link_leads_out_of_the_library(call, memo, tmp_path):
    (tmp_path / "out.docx").write_bytes(private := made("Private"))
    (tmp_path / "out.png").write_bytes(picture())
    (memo.parent / "link.docx").symlink_to(tmp_path / "out.docx")
    (memo.parent / "pictures").symlink_to(tmp_path)
    for tool, arguments in [
        ("read_document", {"filename": "link"}),
        ("update_document", {"filename": "link", "content": "x"}),
        ("create_document", {"filename": "new", "content": "x", "template": "link"}),
        ("insert_image", {"filename": "memo", "image": "out.png"}),
    ]:
        with pytest.raises(Refused, match="links are not followed"):
            call(tool, **arguments)
    content = f"![a]({tmp_path / 'out.png'}) ![b](out.png)"
    made_here = call("create_document", filename="new", content=content)
    assert len(made_here["notices"]) == 2
    assert not opened(Path(made_here["path"]).read_bytes()).inline_shapes
    assert (tmp_path / "out.docx").read_bytes() == private
    assert "link.docx" not in str(call("list_documents"))


def test_the_host_says_whose_library_it_is(call, memo):
    assert call("list_documents", {OWNER: "dana"})["documents"] == []
    with pytest.raises(Refused, match="not a name"):
        call("read_document", {OWNER: "dana"}, filename=str(memo))
    with pytest.raises(Refused, match="not valid"):
        call("list_documents", {OWNER: "../local"})


def test_the_firms_template_starts_every_document(call, specdesk_home):
    set_firm_template(specdesk_home, made("---\nheader: Acme Engineers\n---\nSample"))
    call("create_document", filename="a", content="Text")
    read = call("read_document", filename="a")
    assert (read["headers"], read["content"]) == (["Acme Engineers"], "Text")


def test_a_damaged_document_is_named_and_left_alone(call, memo):
    memo.write_bytes(cut := memo.read_bytes()[:500])
    with pytest.raises(Refused, match=r"memo\S* is damaged"):
        call("update_document", filename="memo", content="x")
    assert memo.read_bytes() == cut


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("RFI 7: gas/air?", "RFI 7 gas air.docx"),
        ("../con", "Document con.docx"),
        ("", "Document.docx"),
    ],
)
def test_any_title_makes_a_file_name(text, name):
    assert safe_name(text) == name


def test_what_was_read_can_be_written_back_with_its_pictures_and_captions(call, memo):
    memo.write_bytes(made("# Memo\n![Plant](x)\n\nTable: Pumps\n\n| A |\n|---|\n| old |"))
    text = call("read_document", filename="memo")["content"].replace("old", "new")
    assert not call("update_document", filename="memo", content=text, mode="replace")["notices"]
    assert lines(memo.read_bytes())[1:] == [
        ("Caption", "Figure 1. Plant"),
        ("Caption", "Table 1. Pumps"),
    ]
    assert len(opened(memo.read_bytes()).inline_shapes) == 1


def test_a_table_needs_no_header_and_keeps_its_values(call, memo):
    call("add_table", filename="memo", rows=[["Lead", True, 1.5]])
    assert "| Lead | True | 1.5 |" in call("read_document", filename="memo")["content"]


def test_a_full_library_takes_nothing_more_but_can_be_emptied(call, memo, monkeypatch):
    monkeypatch.setenv("SPECDESK_STORAGE_MB", "1")
    (memo.parent / "big.docx").write_bytes(bytes(2**20))
    library, before = Library(memo.parents[2], "local"), memo.read_bytes()
    for tool in ("create_document", "update_document"):
        with pytest.raises(Refused, match="limit of 1 MB"):
            call(tool, filename="memo", content="More.")
    with pytest.raises(TooLarge):
        library.add_picture("a", ".png", picture(), "")
    assert memo.read_bytes() == before
    library.purge(call("delete_document", filename="big")["deleted"])
    call("update_document", filename="memo", content="More.")
