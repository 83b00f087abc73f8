import io
import random
import struct
import zipfile
import zlib
from pathlib import Path

import pymupdf
import pytest
from PIL import Image

from utils import limits
from utils.errors import UnreadableFile

CONTAINER = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)
JUNK = random.Random(1).randbytes(4000)


def archive(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name, content in parts.items():
            packed.writestr(name, content)
    return buffer.getvalue()


def png(claimed_side=None):
    buffer = io.BytesIO()
    Image.frombytes("L", (50, 80), JUNK).save(buffer, "PNG")
    content = buffer.getvalue()
    if not claimed_side:
        return content
    header = b"IHDR" + struct.pack(">II", claimed_side, claimed_side) + content[24:29]
    return content[:12] + header + zlib.crc32(header).to_bytes(4) + content[33:]


BAD_FILES = {
    "empty.pdf": (b"", "is empty"),
    "blank.txt": (b" \r\n\r\n", "is empty"),
    "junk.txt": (JUNK, "binary data"),
    "junk.pdf": (JUNK, "not a PDF"),
    "zeros.csv": (bytes(500), "binary data"),
    "junk.bin": (JUNK, "not a PDF, DOCX"),
    "hollow.pdf": (b"%PDF-1.7\nnothing\n%%EOF", "damaged"),
    "old.doc": (CONTAINER + "WordDocument".encode("utf-16-le"), "old .doc"),
    "old.xlsx": (CONTAINER + "Workbook".encode("utf-16-le"), "old .xls"),
    "secret.docx": (CONTAINER + "EncryptedPackage".encode("utf-16-le"), "password"),
    "plan.dwg": (b"AC1032\0\0\0\0" + JUNK, "AutoCAD"),
    "login.pdf": (b"<!DOCTYPE html><html>Sign in</html>", "web page"),
    "spec.doc": (rb"{\rtf1\ansi Boilers}", "RTF"),
    "bundle.zip": (archive({"a.pdf": "%PDF-1.4"}), "ZIP archive"),
    "bundle.7z": (b"7z\xbc\xaf'\x1c" + JUNK, "an archive"),
    "cut.docx": (archive({"word/document.xml": JUNK})[:2000], "cut short"),
    "torn.docx": (archive({"word/document.xml": "<document><body>"}), "damaged"),
    "entities.docx": (
        archive({"word/document.xml": '<!DOCTYPE d [<!ENTITY a "aa">]><d>&a;</d>'}),
        "XML entities",
    ),
    "deep.docx": (archive({"word/document.xml": "<a>" * 5000 + "</a>" * 5000}), "nested"),
    "~$spec.docx": (b"\x05Owner" + b" " * 150, "lock"),
    "cut.png": (png()[:1500], "cut short"),
    "vast.png": (png(60_000), "60,000 x 60,000 pixels"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_refused_with_its_name_the_cause_and_a_remedy(read, name):
    content, cause = BAD_FILES[name]
    with pytest.raises(UnreadableFile) as refusal:
        read(name, content)
    assert name in refusal.value.cause
    assert cause in refusal.value.cause
    assert refusal.value.remedy


def test_an_archive_that_unpacks_past_the_limit_is_refused_unopened(read):
    with pytest.raises(UnreadableFile, match="unpacks to"):
        read("bomb.xlsx", archive({"xl/workbook.xml": bytes(limits.XML_BYTES + 1)}))


def test_a_flood_of_tags_is_refused_unparsed(read):
    with pytest.raises(UnreadableFile, match="XML tags"):
        read("flood.docx", archive({"word/document.xml": "<a/>" * (limits.XML_TAGS + 1)}))


def test_too_many_cells_are_refused(read):
    with pytest.raises(UnreadableFile, match="500,000 cells"):
        read("big.csv", ("1," * 999 + "1\n") * 501)


def test_too_many_pages_are_refused(read):
    document = pymupdf.open()
    document.new_page()
    tree = int(document.xref_get_key(document.pdf_catalog(), "Pages")[1].split()[0])
    count = limits.PAGES + 1
    for _ in range(count):
        document.update_object(document.get_new_xref(), "0")
    document.xref_set_key(tree, "Kids", f"[{f'{document[0].xref} 0 R ' * count}]")
    document.xref_set_key(tree, "Count", str(count))
    with pytest.raises(UnreadableFile, match="5,000 pages"):
        read("long.pdf", document.tobytes())


def test_a_missing_file_and_a_folder_are_told_apart(reader, tmp_path):
    with pytest.raises(UnreadableFile, match="was not found"):
        reader.open(tmp_path / "gone.pdf")
    with pytest.raises(UnreadableFile, match="is a folder"):
        reader.open(tmp_path)


def test_a_locked_file_says_to_close_it(read, monkeypatch):
    def locked(_):
        raise PermissionError(13, "used by another process")

    monkeypatch.setattr(Path, "read_bytes", locked)
    with pytest.raises(UnreadableFile, match=r"locked by another program.*Close it"):
        read("open.csv", "a,b")


def test_a_pdf_that_breaks_off_is_refused_rather_than_read_in_part(read, make_pdf):
    content = make_pdf("one", "two", "three")
    with pytest.raises(UnreadableFile, match="cut short"):
        read("cut.pdf", content[: len(content) * 2 // 3])
    assert read("padded.pdf", content + bytes(5000)).page_count == 3


def test_a_pdf_opens_unless_it_asks_for_a_password(read, make_pdf):
    locked = {"encryption": pymupdf.PDF_ENCRYPT_AES_128, "owner_pw": "owner"}
    assert read("no-copy.pdf", make_pdf("Boiler", **locked)).pages[0].lines[0].text == "Boiler"
    with pytest.raises(UnreadableFile, match="password"):
        read("secret.pdf", make_pdf("Boiler", user_pw="user", **locked))


def test_a_mislabelled_file_is_read_as_what_it_is_with_a_notice(read, make_pdf):
    document = read("spec.docx", make_pdf("Boiler"))
    assert document.format == "pdf"
    assert document.notices == ["spec.docx is named .docx but holds PDF, and was read as such."]
