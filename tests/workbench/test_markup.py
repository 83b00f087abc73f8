import hashlib
import io
from dataclasses import replace

import pdfplumber
import pymupdf
import pytest
from PIL import Image, ImageChops

from agents.executor import AgentExecutor
from core.reports.comments import comments_of
from core.reports.firm import Firm, load_firm, save_firm
from core.reports.markup import markup_plan
from core.reports.press.annotating import mark_up
from core.review.model import Evidence
from core.workbench.conclusion import conclude
from tests.review.builders import pdf, save
from tests.workbench.reviews import SCHEDULE, reviewed, reviewer, submittal
from utils.errors import SpecdeskError

DATA = submittal(output=("1,400", "1,310"))


def turned(rotation, cropped=False):
    """A page that is stored sideways, and that its /Rotate shows upright."""
    document = pymupdf.open()
    size = (792, 612) if rotation % 180 else (612, 792)
    page = document.new_page(width=size[0], height=size[1])
    page.show_pdf_page(page.rect, pdf(DATA), 0, rotate=rotation)
    if cropped:
        page.set_cropbox(page.rect + (20, 30, -25, -15))  # noqa: RUF005
    page.set_rotation(rotation)
    return document.tobytes()


def marked(path, review, firm=None):
    kind = path.suffix[1:]
    file = (str(path), path.name, hashlib.sha256(path.read_bytes()).hexdigest(), kind)
    return pymupdf.open(stream=mark_up([file], markup_plan(review, firm or Firm(), [path.name])))


def annotations(page, kind):
    """Each with its rectangle as displayed."""
    own = [annotation for annotation in page.annots() if annotation.type[1] == kind]
    return [(annotation.info, annotation.rect * page.rotation_matrix) for annotation in own]


def drawn(page, **options):
    pixels = page.get_pixmap(dpi=72, **options)
    return Image.frombytes("RGB", (pixels.width, pixels.height), pixels.samples)


@pytest.mark.parametrize("cropped", [False, True])
@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_each_annotation_covers_its_quoted_value(tmp_path, rotation, cropped):
    (path := tmp_path / "data.pdf").write_bytes(turned(rotation, cropped))
    review = reviewed(path)
    page = marked(path, review)[0]
    boxes, labels = annotations(page, "Square"), annotations(page, "FreeText")
    deviations = [finding for finding in review.findings if finding.status == "deviates"]
    assert len(boxes) == len(labels) == len(deviations) == 5
    for finding in deviations:
        own = [rect for info, rect in boxes if info["content"].startswith(f"{finding.number}. ")]
        covered = [page.get_textbox(rect * page.derotation_matrix).strip() for rect in own]
        assert finding.submitted.quote in covered
        numbers = [rect for info, rect in labels if info["content"] == str(finding.number)]
        assert any((rect + (-2, -2, 2, 2)).intersects(n) for rect in own for n in numbers)  # noqa: RUF005


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_numbers_and_the_stamp_stand_upright_on_a_rotated_page(tmp_path, rotation):
    pictures = []
    for own in (0, rotation):
        (path := tmp_path / f"{own}.pdf").write_bytes(turned(own))
        pictures.append(drawn(marked(path, reviewed(path))[0]).convert("L"))
    differing = ImageChops.difference(*pictures).point(lambda grey: grey > 110).histogram()[1]
    assert differing < 150


@pytest.mark.parametrize("suffix", [".pdf", ".png"])
def test_marks_cover_the_values_on_a_scan(tmp_path, suffix):
    source = pdf("Condensing Boiler B-1\nOutput: 1,400 MBH\nInput: 1,500 MBH")[0]
    clip = pymupdf.Rect(0, 0, 300, 140)
    picture = source.get_pixmap(dpi=250, clip=clip)
    if suffix == ".png":
        picture.save(path := tmp_path / "scan.png")
    else:
        scan = pymupdf.open()
        page = scan.new_page(width=clip.height, height=clip.width)
        page.insert_image(page.rect, pixmap=picture, rotate=90)
        page.set_rotation(90)
        scan.save(path := tmp_path / "scan.pdf")
    files = [(path, "submittal"), (save(tmp_path / "s.csv", SCHEDULE), "schedule")]
    with AgentExecutor() as executor:
        result = pymupdf.open(stream=executor.markup(executor.compare(files), [path]))
    ((_, box),) = annotations(result[0], "Square")
    (printed,) = source.search_for("1,400")
    assert box.contains(printed + (1, 3, -1, -3)) and box.height < 2 * printed.height  # noqa: RUF005


def test_the_pages_are_untouched_and_another_reader_sees_editable_annotations(tmp_path):
    (path := tmp_path / "data.pdf").write_bytes(original := turned(0))
    review = reviewed(path)
    result = marked(path, review)
    assert path.read_bytes() == original
    before = pymupdf.open(stream=original)[0]
    assert result[0].read_contents() == before.read_contents()
    # A page with a tinted annotation is composited, which rounds its greys a little differently.
    change = ImageChops.difference(drawn(result[0], annots=False), drawn(before))
    assert change.convert("L").getextrema()[1] <= 3
    with pdfplumber.open(io.BytesIO(result.tobytes())) as other:
        found = [annotation["data"] for annotation in other.pages[0].annots]
        text = other.pages[1].extract_text()
    assert {own["Subtype"].name for own in found} == {"Square", "FreeText", "Stamp"}
    assert all(own["F"] == 4 and own["AP"] and own["T"] for own in found)  # printed, not locked
    assert all(f"{own.number}. {own.heading}" in text for own in comments_of(review))


def test_the_stamp_has_the_firms_words_hides_nothing_and_is_signed_only_by_a_choice(tmp_path):
    (path := tmp_path / "data.pdf").write_bytes(turned(0))
    save_firm(
        tmp_path,
        Firm('Vale & Żółć "MEP"', wording="<No> liability.", actions={"rejected": "Refused"}),
    )
    review, firm = reviewed(path), load_firm(tmp_path)
    assert "Not valid until signed" in marked(path, review, firm)[0].get_text()
    page = marked(path, conclude(review, [reviewer(review).choose_action("rejected")]), firm)[0]
    ((info, rect),) = annotations(page, "Stamp")
    for words in ('Vale & Żółć "MEP"', "<No> liability.", "Refused", "R. Vale", "2026-03-02"):
        assert words in info["content"] and words.lower() in page.get_text().lower()
    assert drawn(page, annots=False, clip=rect).convert("L").getextrema() == (255, 255)


def test_an_added_finding_without_a_box_gets_a_note_on_its_page(tmp_path):
    (path := tmp_path / "data.pdf").write_bytes(turned(0))
    review = reviewed(path)
    added = reviewer(review).add("Flue", "Wrong side.", place=Evidence("", "", "", path.name, 1))
    ((info, _),) = annotations(marked(path, conclude(review, [added]))[0], "Text")
    assert "Wrong side." in info["content"]


def test_several_files_are_joined_and_one_without_pages_is_named(tmp_path):
    files = [
        (save(tmp_path / "cover.pdf", "Condensing Boiler B-1\nInput: 1,500 MBH"), "submittal"),
        (save(tmp_path / "data.pdf", "Condensing Boiler B-1\nOutput: 1,400 MBH"), "submittal"),
        (save(tmp_path / "more.docx", "Condensing Boiler B-1\nMOCP: 25 A"), "submittal"),
        (save(tmp_path / "s.csv", SCHEDULE), "schedule"),
    ]
    paths = [path for path, _ in files]
    with AgentExecutor() as executor:
        review = executor.compare(files)
        result = pymupdf.open(stream=executor.markup(review, paths))
        assert [len(annotations(page, "Square")) for page in result] == [0, 1, 0]
        assert "more.docx (it has no pages to mark)" in result[2].get_text()
        only = replace(review, inputs=review.inputs[2:])
        assert len(pymupdf.open(stream=executor.markup(only, paths))) == 1
        save(paths[1], "Another revision")
        with pytest.raises(SpecdeskError, match="has changed since"):
            executor.markup(review, paths)


@pytest.mark.parametrize("text", ["name = ", "nmae = 'x'", "name = 3", "[actions]\nfine = 'x'"])
def test_a_faulty_firm_file_is_named(tmp_path, text):
    (tmp_path / "firm").mkdir()
    (tmp_path / "firm" / "firm.toml").write_text(text)
    with pytest.raises(SpecdeskError, match=r"firm\.toml cannot be used"):
        load_firm(tmp_path)
