"""Going on from earlier work: a finished document, or a run that was cut short."""

import pytest

from agents.authoring.pictures import pictures_asked, still_wanted
from agents.executor import AgentExecutor
from services.store.memory import Memory
from tests.authoring.team import USUAL, Team
from tests.model_server import status
from tests.word.papers import lines, opened, picture
from utils.errors import SpecdeskError


@pytest.fixture
def write(model_server):
    with AgentExecutor(model_server.settings()) as executor:
        yield executor.write


def test_a_revision_keeps_the_pictures_title_block_and_paper(
    write, model_server, tmp_path, store, monkeypatch
):
    (photo := tmp_path / "plant_room.png").write_bytes(picture())
    first = USUAL["structure"] | {"details": [{"label": "To", "value": "Dana"}]}
    Team(model_server, structure=[first, USUAL["structure"] | {"revises": True}])
    write("Write a memo to Dana on A4, with the photo.", files=[photo])
    monkeypatch.setattr("agents.authoring.gathering.Librarian._read", pytest.fail)
    for request, files in [("Shorter.", [photo]), ("Keep the photo.", [])]:
        revised = write(request, files=files)
        texts = [text for _, text in lines(revised.content)]
        assert {"To\tDana", "Figure 1. Plant room", "Source: plant_room.png"} <= set(texts)
        assert round(opened(revised.content).sections[0].page_width.mm) == 210
        assert not revised.notices
    assert store.files.used_bytes("local") == len(picture())
    assert not opened(write("Remove the photo.").content).inline_shapes
    assert store.files.used_bytes("local") == 0


@pytest.mark.parametrize(
    ("said", "kept", "asked"),
    [
        ("Make it shorter.", [True, True], None),
        ("Do not remove the photos.", [True, True], None),
        ("Say more about the photo of the pump.", [True, True], None),
        ("Shorter, with no pictures.", [False, False], None),
        ("Drop the pump photo.", [True, False], None),
        ("Add another photo of a chiller.", [True, True], ["chiller"]),
        ("Replace the photo of the boiler with a photo of a flue.", [False, True], ["flue"]),
        ("Use a different picture of the pump.", [True, False], []),
    ],
)
def test_a_revision_says_which_pictures_go_and_come(said, kept, asked):
    assert still_wanted(said, ["boiler room", "pump"]) == kept
    assert pictures_asked(said, illustrated=True) == asked


@pytest.mark.parametrize("changed", [False, True])
def test_the_same_request_goes_on_where_it_was_cut_short(
    write, model_server, store, tmp_path, specdesk_home, changed
):
    (photo := tmp_path / "plant.png").write_bytes(picture())
    team = Team(
        model_server,
        questions={"questions": ["Fuel?"]},
        section=["The first summary.", status(401), "Later words here."],
    )
    replies = iter([KeyboardInterrupt, "Oil.", "Gas."])

    def ask(_):
        if (reply := next(replies)) is KeyboardInterrupt:
            raise reply
        return reply

    def again():
        return write("A memo with the photo.", files=[photo], ask=ask)

    for failure in (KeyboardInterrupt, SpecdeskError):
        with pytest.raises(failure):
            again()
    if changed:
        photo.write_bytes(picture((80, 80)))
    assert ("The first summary." in again().markdown) != changed
    assert len(team.told("structure")) == len(team.told("outline")) == 1 + changed
    assert changed or len(Memory(store.database, "local").history("default")) == 4
    assert len(list(specdesk_home.glob("cache/writing/*.db"))) == changed
