import pytest

from core.documents.reader import Reader


@pytest.fixture(scope="session")
def reader():
    with Reader(None) as shared:
        yield shared


@pytest.fixture
def read(reader, tmp_path):
    """Reads bytes or text as a file of that name."""

    def read(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return reader.read(reader.open(path))

    return read


@pytest.fixture
def rows():
    """A table's texts, with a merged cell's at every place that it covers."""
    return lambda table: [[cell.text if cell else None for cell in row] for row in table.grid()]


@pytest.fixture
def make_pdf():
    """The bytes of a PDF with one text on each page."""
    import pymupdf

    def make(*texts, **options):
        document = pymupdf.open()
        for text in texts:
            document.new_page().insert_text((72, 72), text)
        return document.tobytes(**options)

    return make
