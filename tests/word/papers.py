"""Small documents and pictures, and readers that share no code with ours."""

import io
import zipfile

import docx
from docx.oxml import parse_xml
from lxml import etree
from PIL import Image

from core.word.markdown import parse
from core.word.render import render

NAMES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
    "wp": "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing",
    "v": "urn:schemas-microsoft-com:vml",
}


def picture(size=(60, 40), kind="PNG", **options):
    saved = io.BytesIO()
    Image.new("RGB", size, "steelblue").save(saved, kind, **options)
    return saved.getvalue()


def made(markdown, template=None):
    return render(parse(markdown, lambda name: (picture(), "")), template).content


def opened(content):
    return docx.Document(io.BytesIO(content))


def saved(document):
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def with_xml(*blocks):
    """A small document whose body is these elements."""
    document = opened(made(""))
    document.element.body[:-1] = []
    declared = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in NAMES.items())
    for block in list(parse_xml(f"<w:body {declared}>{''.join(blocks)}</w:body>")):
        document.element.body[-1].addprevious(block)
    return saved(document)


def parts(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def find(content, path, part="word/document.xml"):
    return etree.fromstring(parts(content)[part]).xpath(path, namespaces=NAMES)


def lines(content):
    return [(one.style.name, one.text) for one in opened(content).paragraphs if one.text]
