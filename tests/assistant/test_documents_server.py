"""The `documents` server, through an MCP client."""

import gzip
import io
import os
import tarfile
import zipfile
from pathlib import Path

import docx
import openpyxl
import pymupdf
import pytest
from PIL import Image

from agents.assistant.texts import pieces
from app.tools.documents import build_whole_server
from core import plots
from core.conversion.figures import figure_rows
from core.documents.reader import Reader
from core.index.folders import Folders
from core.review.catalogue import load_catalogue
from core.review.model import Evidence, Finding, Review
from mcp_servers.documents import shelf_for_calls
from services import office as libreoffice
from services.search_session import OWNER, SESSION
from services.store.workspace import ATTACHMENT, Workspace
from tests.hosting import EXAMPLE
from tests.model_server import says
from tests.tool_client import Refused, caller
from utils.errors import SpecdeskError
from utils.settings import load_settings

SCHEDULE, SUBMITTAL, SPECIFICATION = EXAMPLE
HOSTED = {OWNER: "local", SESSION: "job"}


@pytest.fixture(scope="module")
def reader():
    with Reader(None, workers=1) as opened:
        yield opened


class Session:
    def __init__(self, store, server):
        self.workspace, self.direct = Workspace(store, "local", "job"), caller(server)

    def __call__(self, tool, /, **arguments):
        return self.direct(tool, HOSTED, **arguments)

    def attach(self, name, content):
        return self.workspace.write(name, content, ATTACHMENT).name

    def made(self, tool, /, **arguments):
        (file,) = self(tool, **arguments)["files"]
        return self.workspace.read(self.workspace.get(file["name"]))


@pytest.fixture
def session(store, reader, specdesk_home):
    shelf = shelf_for_calls(specdesk_home, store, None)
    return Session(store, build_whole_server(shelf, reader, load_settings))


def lettered(text):
    page = pymupdf.open().new_page(width=300, height=80)
    page.insert_text((20, 45), text, fontsize=18)
    return page.get_pixmap(dpi=150).tobytes("png")


def presentation():
    def links(**targets):
        each = (
            f'<R Id="{id}" Type="x/{kind}" Target="{to}"/>' for id, (kind, to) in targets.items()
        )
        return f"<Relationships>{''.join(each)}</Relationships>"

    def words(text):
        return f"<a:p><a:r><a:t>{text}</a:t></a:r></a:p>"

    parts = {
        "presentation.xml": '<p><p:sldId id="1" r:id="b"/><p:sldId id="2" r:id="a"/></p>',
        "_rels/presentation.xml.rels": links(a=("slide", "s/1.xml"), b=("slide", "s/2.xml")),
        "s/1.xml": f"<s><a:tr><a:tc>{words('B-1')}</a:tc><a:tc>{words(410)}</a:tc></a:tr></s>",
        "s/2.xml": f"<s>{words('Boilers')}</s>",
        "s/_rels/2.xml.rels": links(n=("notesSlide", "n.xml"), i=("image", "i.png")),
        "s/n.xml": f'<n><p:sp><p:ph type="body"/>{words("Ask Lee")}</p:sp></n>',
        "s/i.png": lettered("Turndown 10 to 1"),
    }
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(f"ppt/{name}", part)
    return content.getvalue()


def test_slides_are_read_in_the_order_shown_with_tables_notes_and_pictures(session):
    found = session("extract_text", file=session.attach("talk.pptx", presentation()))
    assert found["ocr"] and found["text"].split("\n") == [
        *("[Slide 1]", "Boilers", "Notes: Ask Lee", "In a picture: Turndown 10 to 1", ""),
        *("[Slide 2]", "B-1 | 410"),
    ]


def test_text_comes_by_pages_and_in_parts(session):
    name = session.attach("shop.pdf", SUBMITTAL.read_bytes())
    whole = session("extract_text", file=name, pages=[2])["text"]
    first = session("extract_text", file="SHOP.pdf", pages=[2], max_characters=100)
    rest = session("extract_text", file=name, pages=[2], offset=first["next_offset"])
    assert whole.startswith("[Page 2]") and first["text"] + rest["text"] == whole
    with pytest.raises(Refused, match="ends at page"):
        session("extract_text", file=name, pages=[99])


@pytest.mark.parametrize("name", ["bad.pdf", "bad.pptx", "bad.docx", "bad.xlsx", "bad.png"])
def test_a_damaged_file_is_named(session, name):
    with pytest.raises(Refused, match=name):
        session("extract_text", file=session.attach(name, bytes(range(256))))


def test_a_host_reaches_only_the_session_and_the_indexed_folders(session, tmp_path, specdesk_home):
    (path := tmp_path / "note.txt").write_text("Mine.")
    session.attach("here.txt", b"Here.")
    with pytest.raises(Refused, match="outside the indexed folders"):
        session("extract_text", file=str(path))
    with pytest.raises(Refused, match="no file"):
        session.direct("extract_text", HOSTED | {SESSION: "other"}, file="here.txt")
    assert session.direct("extract_text", file=str(path))["text"] == "Mine."
    Folders(specdesk_home / "index").add(tmp_path)
    assert session("extract_text", file=str(path))["text"] == "Mine."


def test_csv_and_xlsx_go_both_ways_and_nothing_becomes_a_formula(session):
    text = "Tag;CFM;Code;Note\r\nRTU-1;4,000;007;=1+1\r\n\r\nRTU-2;;-2.50;55 °F\r\n"
    book = session.made(
        "convert_file", file=session.attach("a.csv", text.encode("cp1252")), to="xlsx"
    )
    sheet = openpyxl.load_workbook(io.BytesIO(book)).active
    assert [cell.value for cell in sheet[2]] == ["RTU-1", 4000, "007", "=1+1"]
    assert sheet["D2"].data_type == "s"
    back = session.made("convert_file", file="a.xlsx", to="csv").decode("utf-8-sig")
    rows = ["Tag,CFM,Code,Note", 'RTU-1,"4,000",007,\'=1+1', ",,,", "RTU-2,,-2.50,55 °F"]
    assert back.splitlines() == rows
    assert {one.name for one in session.workspace.latest()} == {"a.csv", "a.xlsx", "a (2).csv"}


def test_a_pdf_becomes_a_workbook_and_a_word_document(session):
    name = session.attach("M-601.pdf", SCHEDULE.read_bytes())
    book = openpyxl.load_workbook(io.BytesIO(session.made("convert_file", file=name, to="xlsx")))
    assert any(row[0] == "B-1" and 1440 in row for sheet in book for row in sheet.values)
    tables = docx.Document(io.BytesIO(session.made("convert_file", file=name, to="docx"))).tables
    assert any(row.cells[0].text == "B-1" for table in tables for row in table.rows)
    with pytest.raises(Refused, match="cannot be converted to csv"):
        session("convert_file", file=name, to="csv")


def test_word_becomes_a_pdf_when_libreoffice_is_installed(session, monkeypatch):
    name = session.attach("spec.docx", SPECIFICATION.read_bytes())
    with monkeypatch.context() as without, pytest.raises(Refused, match="needs LibreOffice"):
        without.setattr(libreoffice, "find_libreoffice", lambda: None)
        session("convert_file", file=name, to="pdf")
    if not libreoffice.find_libreoffice() and os.environ.get("CI") != "true":
        pytest.skip("LibreOffice is not installed")
    made = pymupdf.open(stream=session.made("convert_file", file=name, to="pdf"))
    assert "CONDENSING BOILERS" in made[0].get_text()


def test_files_are_made_smaller(session):
    Image.effect_noise((900, 900), 40).save(noise := io.BytesIO(), "JPEG", quality=98)
    page = (pdf := pymupdf.open()).new_page()
    page.insert_image((0, 0, 100, 100), stream=noise.getvalue())
    page.insert_text((50, 200), "Kept")
    smaller = session.made("compress_file", file=session.attach("a.pdf", pdf.tobytes()))
    assert len(smaller) < noise.tell() / 4 and "Kept" in pymupdf.open(stream=smaller)[0].get_text()
    photo = session.attach("a.jpg", noise.getvalue())
    assert len(session.made("compress_file", file=photo, quality="low")) < noise.tell() / 2
    tiny = session.attach("a.txt", b"a")
    assert session("compress_file", file=tiny)["files"] == []
    assert gzip.decompress(session.made("compress_file", file=tiny, method="gzip")) == b"a"


def test_files_are_archived(session):
    names = [session.attach("a.txt", b"one"), session.attach("é.txt", b"two")]
    zipped = zipfile.ZipFile(io.BytesIO(session.made("archive_files", files=names)))
    assert [zipped.read(name) for name in names] == [b"one", b"two"]
    content = session.made("archive_files", files=names, format="tar.gz", filename="../set")
    with tarfile.open(fileobj=io.BytesIO(content), mode="r:gz") as tarred:
        assert tarred.getnames() == names and session.workspace.find("set.tar.gz")


@pytest.mark.parametrize("kind", ["line", "bar", "scatter", "histogram", "heatmap", "box"])
def test_each_kind_of_chart_is_drawn(session, kind):
    data = {
        "Tag": ["$a^$", "B", "C"],
        "Scheduled": [400, "1,650 CFM", 3],
        "Submitted": [5, None, 7],
    }
    result = session("generate_plot", kind=kind, data=data, filename="c.svg")
    assert result["notices"] == ["1 of 3 rows have no number under Submitted."]
    drawn = session.workspace.read(session.workspace.get("c.svg")).decode()
    assert "<!-- Scheduled -->" in drawn and "<!-- Submitted -->" in drawn


def test_a_chart_is_drawn_from_chosen_rows_of_a_file_and_gets_versions(session):
    rows = b"Fans\n\nTag,Item,Value\nF-1,Airflow,400 CFM\nF-1,Power,2 HP\nF-2,Airflow,650 CFM\n"
    chart = {"kind": "bar", "file": session.attach("fans.csv", rows), "filename": "c.svg"}
    with pytest.raises(Refused, match="mixes units"):
        session("generate_plot", **chart)
    drawn = session.made("generate_plot", **chart, where={"item": "air"}).decode()
    assert all(f"<!-- {text} -->" in drawn for text in ("F-2", "650", "Value, CFM"))
    assert session("generate_plot", **chart, where={"item": "power"})["files"][0]["version"] == 2


@pytest.mark.parametrize(
    ("columns", "y", "told"),
    [
        ({"a": [1], "b": [1, 2]}, [], "differ in length"),
        ({"a": ["x"], "b": ["n/a"]}, ["b"], "holds no numbers"),
        ({"a": [1]}, ["c"], "no column 'c'"),
        ({"a": [], "b": []}, [], "columns of numbers"),
    ],
)
def test_a_chart_that_would_mislead_is_refused(columns, y, told):
    with pytest.raises(SpecdeskError, match=told):
        plots.draw(plots.Plot("line", y=y), columns)


@pytest.mark.parametrize(
    ("scheduled", "submitted", "status", "figures"),
    [
        ("1,440 MBH", "410 kW", "deviates", ["1440", "", "1399"]),
        ("4,000 CFM", "3,900 CFM", "not_shown", ["4000", "", ""]),
        ("4,000 CFM", "3000 to 5000 CFM", "complies", ["4000", "", ""]),
        ("40 °F", "22 °C", "complies", ["40", "", ""]),
    ],
)
def test_a_reviews_figures_share_a_unit_or_are_left_out(scheduled, submitted, status, figures):
    wanted, given = (Evidence("", value, "", "") for value in (scheduled, submitted))
    finding = Finding("", "B-1", "Size", status, "", schedule=wanted, submitted=given)
    (row,) = figure_rows(Review("compared", findings=[finding]), load_catalogue().units)
    assert row[3:6] == figures


def test_code_sees_the_session_and_cannot_replace_an_attachment(session, sandbox):
    session.attach("n.txt", b"20")
    code = "n = int(open('n.txt').read())\nopen('n.txt', 'w').write(str(n + 1))\nprint(n)"
    done = session("run_python", code=code)
    assert (done["stdout"], done["error"], done["sandbox"]) == ("20\n", None, sandbox)
    kept = {one.name: session.workspace.read(one) for one in session.workspace.latest()}
    assert kept == {"n.txt": b"20", "n (2).txt": b"21"}


def test_with_no_sandbox_the_tool_refuses(session, monkeypatch, tmp_path):
    monkeypatch.setenv("SPECDESK_SANDBOX", "off")
    with pytest.raises(Refused, match="no sandbox"):
        session("run_python", code=f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert not (tmp_path / "ran").exists()


def test_long_texts_are_summarised_and_translated_in_pieces(session, model_server, monkeypatch):
    with pytest.raises(Refused, match="No model is set"):
        session("summarize_text", text="Anything.")
    for name, value in model_server.variables().items():
        monkeypatch.setenv(name, value)
    name = session.attach("long.txt", b"The fan moves 4,000 CFM at 55 F.\n\n" * 700)
    model_server.script(says("It moves 4000 CFM, or 1888 L/s."))
    summary = session("summarize_text", file=name)
    assert len(model_server.requests) == 3
    assert summary["notices"] == ["These figures are not in the text: 1888."]
    model_server.script(says("Le ventilateur: 4.000 CFM."))
    translated = session("translate_text", file=name, target_language="French")
    assert translated["translation"].count("ventilateur") == 5
    assert translated["files"][0]["name"] == "long (French).txt"
    assert translated["notices"] == ["These figures are not in the translation: 55."]
    model_server.script(says("Le", finish="length"))
    with pytest.raises(Refused, match="cut off"):
        session("translate_text", text="The fan.", target_language="French")


@pytest.mark.parametrize("text", ["word " * 99, "x" * 250, "One. Two.\nThree.\n\n" * 30])
def test_pieces_lose_nothing(text):
    cut = pieces(text, 60)
    assert max(map(len, cut)) <= 60 and "".join("".join(cut).split()) == "".join(text.split())


def test_a_long_document_is_read_only_as_far_as_is_asked(session, reader, monkeypatch):
    pdf, read, asked = pymupdf.open(), reader.read, []
    for number in range(1, 6):
        pdf.new_page().insert_text((50, 50), f"This is what page {number} has to say. " * 3)
    monkeypatch.setattr("services.extraction.AT_ONCE", 2)
    monkeypatch.setattr(reader, "read", lambda file, some: asked.extend(some) or read(file, some))
    first = session("extract_text", file=session.attach("a.pdf", pdf.tobytes()), max_characters=100)
    assert (asked, first["page_count"], first["next_offset"]) == ([1, 2], 5, 100)
    rest = session("extract_text", file="a.pdf", offset=100)
    assert (first["text"] + rest["text"]).count("[Page") == 5 and rest["next_offset"] is None


def test_an_arguments_name_may_be_guessed_and_a_wrong_one_is_explained(session):
    session.attach("a.csv", b"a,b\n1,2\n")
    assert session("convert_file", path="a.csv", format="xlsx")["files"][0]["name"] == "a.xlsx"
    assert session("archive_files", paths=["a.csv"], filename="b.tar.gz")["members"] == ["a.csv"]
    assert session.workspace.find("b.tar.gz")
    with pytest.raises(Refused, match=r"no argument 'from' and needs 'to'\. It takes: file, to"):
        session("convert_file", **{"file": "a.csv", "from": "csv"})


@pytest.mark.parametrize(("content", "told"), [(b"", "empty"), (b"PK\x03\x04 cut", "damaged")])
def test_no_pdf_is_made_of_a_file_that_is_not_whole(session, content, told):
    with pytest.raises(Refused, match=told):
        session("convert_file", file=session.attach("a.docx", content), to="pdf")


def test_a_file_on_disk_comes_before_an_earlier_copy_for_the_users_own_client(session):
    Workspace(session.workspace.store, "local", "default").write("a.txt", b"Old.", ATTACHMENT)
    assert session.direct("extract_text", file="a.txt")["text"] == "Old."
    Path("a.txt").write_text("New.")
    assert session.direct("extract_text", file="a.txt")["text"] == "New."


def test_a_client_of_the_users_own_gets_the_path_of_what_was_made(session):
    (made,) = session.direct("run_python", code="open('a.txt', 'w').write('made')")["files"]
    assert Path(made["path"]).read_text() == "made"
