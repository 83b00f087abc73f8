import json
import re

import pytest

from agents.executor import AgentExecutor
from app.cli import main
from services.store.memory import Memory
from tests.authoring.team import USUAL, Team, heading_of
from tests.model_server import says, slow, status
from tests.word.papers import find, lines, opened, picture
from utils.errors import SpecdeskError

REQUEST = "Write a memo about the boilers."


@pytest.fixture
def write(model_server):
    with AgentExecutor(model_server.settings()) as executor:
        yield lambda request=REQUEST, **options: executor.write(request, **options)


def text_of(written):
    return "\n".join(text for _, text in lines(written.content))


def scored(score, section="", change="Say more."):
    return {"score": score, "feedback": [{"section": section, "change": change}]}


def test_a_good_draft_is_rendered_after_one_review(write, model_server):
    details = [{"label": "to", "value": "Dana Lee"}, {"label": "From", "value": "John Invented"}]
    team = Team(model_server, structure=USUAL["structure"] | {"details": details})
    written = write("Write a memo to Dana Lee about the boilers.")
    assert (written.filename, written.score, written.notices) == ("boiler-memo.docx", 8, [])
    found = lines(written.content)
    assert found[:2] == [("Title", "Boiler memo"), ("Document Details", "To\tDana Lee")]
    assert found[2][1].startswith("Date\t")
    assert [text for _, text in found[3:5]] == ["Summary", "This is about the summary."]
    assert len(team.told("review")) == 1 and not team.told("plan")
    temperatures = {
        ("response_format" in r.body, r.body["temperature"]) for r in model_server.requests
    }
    assert temperatures == {(True, 0), (False, 0.7)}


def test_the_user_is_asked_for_what_is_missing_and_then_by_the_co_author(write, model_server):
    team = Team(
        model_server,
        structure=[{"title": "Memo", "missing": ["About what?"]}, USUAL["structure"]],
        questions={"questions": ["Which fuel?", "By when?"]},
    )
    asked, replies = [], ["The boilers.", "Oil, by May."]
    written = write("Write a memo.", ask=lambda text: asked.append(text) or replies.pop(0))
    assert asked[0] == "About what?" and asked[1].endswith("1. Which fuel?\n2. By when?")
    assert written.title == "Boiler memo" and not written.assumptions
    assert all("The boilers." in one and "Oil, by May." in one for one in team.told("section"))
    assert not team.told("answer")


def test_a_question_that_the_user_passes_over_is_asked_once_and_assumed(write, model_server):
    Team(model_server, structure=USUAL["structure"] | {"missing": ["Which fuel?"]})
    asked = []
    written = write(ask=lambda text: asked.append(text) or "")
    assert (asked, written.assumptions) == (["Which fuel?"], ["Which fuel? Natural gas."])


def test_unattended_answers_are_assumptions_unless_a_source_says_so(write, model_server, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("The plant load is 1,440 MBH in winter.")
    quote = "plant load is 1,440 MBH"
    Team(
        model_server,
        questions={"questions": ["Load?", "Margin?", "Fuel?", "Owner?"]},
        answer=[
            {"source": "S1", "quote": quote, "answer": "1440 MBH."},
            {"source": "S1", "quote": quote, "answer": "15%."},
            {"source": "S1", "quote": "The fuel is propane", "answer": "Propane."},
            "not JSON",
        ],
    )
    written = write(files=[notes])
    assumed = ["Margin? 15%.", "Fuel? Propane.", "Owner? Not known; nothing was assumed."]
    assert written.assumptions == assumed
    assert text_of(written).partition("Assumptions")[2].splitlines()[2:] == assumed


def test_a_low_score_sends_back_only_the_section_that_was_faulted(write, model_server):
    team = Team(
        model_server,
        section=["The first summary.", "The first capacity.", "The better capacity."],
        review=[scored(5, "capacity", "Give the turndown."), scored(9)],
    )
    written = write()
    assert (written.scores, written.score, written.feedback) == ([5, 9], 9, [])
    assert "The first summary.\nCapacity\nThe better capacity." in text_of(written)
    assert len(team.told("section")) == 3
    assert "change: Give the turndown." in team.told("section")[2]


def test_after_three_low_scores_the_best_draft_is_kept_with_its_score(write, model_server):
    drafts = [f"Draft {name} of it." for name in "AABBCC"]
    team = Team(model_server, section=drafts, review=[scored(3), scored(6, "", "Why?"), scored(4)])
    written = write()
    assert (written.scores, written.feedback) == ([3, 6, 4], ["Why?"])
    assert written.verdict() == "Score 6 of 10, below the pass mark of 7"
    assert set(re.findall(r"Draft (\w)", text_of(written))) == {"B"}
    assert len(team.told("review")) == 3


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("Send it to [Client Name] today.", "placeholder"),
        ("The load is TBD for now.", "placeholder"),
        ("Fine words here.\n\n### Empty", "Nothing stands under"),
        ("### A\nText here.\n##### B\nMore.", "skips a level"),
        ("| a | b |\n| 1 | 2 |", "lacks its"),
        ("| a | b |\n|---|---|\n| 1 | 2 | 3 |", "more cells"),
        ("The loads are these:", "mid-sentence"),
        ("It is large enough [S9].", "S9"),
        ("No.", "empty"),
        ("write this section: Summary", "copies"),
        (
            "The lead boiler modulates to hold the supply temperature at its set point. " * 2,
            "repeats",
        ),
    ],
)
def test_a_fault_that_code_finds_fails_the_draft_whatever_the_reviewer_says(
    write, model_server, text, fault
):
    team = Team(model_server, section=[text, "Sound words here."], review={"score": 10})
    assert write().scores == [6, 10]
    assert re.search(f"change: .*{fault}", team.told("section")[2])


def test_a_table_that_was_asked_for_must_be_there(write, model_server):
    table = "## Summary\n| Tag | MBH |\n|---|---|\n| B-1 | 1,440 |"
    Team(model_server, section=["Plain words here.", "More words here.", table])
    written = write("Write a memo with a table of capacity.")
    assert written.scores == [6, 8] and len(opened(written.content).tables) == 1
    assert written.notices == ["Check these figures, which are in no source: 1,440."]


def test_bad_replies_cost_a_step_but_not_the_document(write, model_server):
    cut = says("The boilers are old and worn out.", finish="length")
    Team(model_server, structure="?", questions="?", outline="?", section=cut, review={"score": 85})
    written = write()
    assert (written.title, written.verdict()) == ("Memo about the boilers", "Not scored")
    assert "worn out" in text_of(written) and len(written.notices) == 5


@pytest.mark.parametrize(
    ("section", "cause"), [(status(401), "did not accept the key"), (says(""), "wrote no section")]
)
def test_a_model_that_writes_nothing_gives_no_document(write, model_server, section, cause):
    Team(model_server, section=section)
    with pytest.raises(SpecdeskError, match=cause):
        write()


def test_sources_are_numbered_by_code_with_their_pages(write, model_server, tmp_path):
    import pymupdf

    with pymupdf.open() as pdf:
        for words in ("Cover sheet of the boiler.", "Rated output 410 kW at full fire."):
            pdf.new_page().insert_text((72, 72), words)
        pdf.save(tmp_path / "boiler.pdf")
    cited = {"value": "1,440 MBH", "file": "M-601.pdf", "page": 1}
    finding = {"tag": "B-1", "attribute": "Output", "status": "deviates", "schedule": cited}
    (tmp_path / "r.json").write_text(json.dumps({"outcome": "compared", "findings": [finding]}))
    text = "It gives 410 kW [S2], too little [S3, S2]. ![x](/etc/a.png) [Pay](https://x.example)"
    team = Team(model_server, section=text)
    written = write(files=[tmp_path / "boiler.pdf", tmp_path / "r.json"])
    assert (
        "B-1, Output: deviates. schedule: 1,440 MBH (M-601.pdf, page 1)" in team.told("section")[0]
    )
    assert "It gives 410 kW [1], too little [1, 2].  Pay" in text_of(written)
    assert text_of(written).endswith("Sources\nboiler.pdf, page 2\nr.json")
    assert not find(written.content, "//w:hyperlink | //w:drawing")


def test_a_file_that_cannot_be_read_stops_the_work(write, model_server, tmp_path):
    Team(model_server)
    with pytest.raises(SpecdeskError, match=r"gone\.pdf was not found"):
        write(files=[tmp_path / "gone.pdf"])


def test_indexed_files_are_drawn_on_unless_that_is_declined(write, model_server, tmp_path):
    (tmp_path / "boiler spec.txt").write_text("Boiler specification. The turndown shall be 10:1.")
    assert main(["index", str(tmp_path)]) == 0
    plan = {"file_searches": ["boiler turndown"]}
    team = Team(model_server, plan=plan, section="The turndown is 10:1 [S1].")
    assert write().sources[0]["source"] == "boiler spec.txt"
    Team(model_server)
    write(index=False)
    assert "turndown shall" not in team.told("section")[-1]


def test_the_web_gives_sources_and_credited_pictures_only_when_allowed(
    write, model_server, site, tmp_path
):
    (secret := tmp_path / "fees.txt").write_text("Confidential fee of the boiler project.")
    page = {"title": "Turndown", "link": f"{site.url}/t", "snippet": "Ten to one is usual."}
    gone = {"title": "Gone", "link": f"{site.url}/gone", "snippet": "A snippet alone."}
    site.on("/search", {"organic": [page, gone]})
    site.on("/t", b"<p>Lunch. " * 3000 + b"<p>A boiler turndown of 25:1.", content_type="text/html")
    images = [
        {"title": "Plant room", "imageUrl": f"{site.url}/{name}", "link": "https://x.example/p"}
        for name in ("gone.png", "plant.png")
    ]
    site.on("/images", {"images": images})
    site.on("/plant.png", picture((400, 300)), content_type="image/png")
    plan = {"web_searches": ["boiler turndown"], "pictures": ["boiler capacity"]}
    team = Team(model_server, plan=plan, section=lambda r: f"About {heading_of(r)} at large [S2].")
    request = "Write a memo about boilers, with a photo of one."

    written = write(request, files=[secret], web=True)
    assert text_of(written).endswith(
        "About Capacity at large [1].\nFigure 1. Boiler capacity\nSource: Plant room, x.example\n"
        f"Sources\nTurndown. {site.url}/t"
    )
    told = team.told("section")[0]
    assert "turndown of 25:1" in told and "A snippet alone." in told and "S4" not in told
    assert 'Of "Gone", only the snippet was read.' in written.notices[0]
    assert len(opened(written.content).inline_shapes) == 1
    assert "Confidential" not in team.told("plan")[0] and "fees" not in team.told("plan")[0]

    site.requests.clear()
    Team(model_server, plan=plan)
    assert write(request).notices == ["No picture was added: attach one, or allow the web."]
    assert site.requests == []


def test_a_web_source_that_fails_is_named(write, model_server, site):
    site.on("/search", {"message": "Not enough credits"}, 400)
    Team(model_server)
    assert "no credit left" in write(web=True).notices[0]


def test_an_attached_picture_is_used_when_one_is_asked_for(write, model_server, tmp_path):
    (photo := tmp_path / "plant_room.png").write_bytes(picture())
    Team(model_server)
    written = write("Write a memo with the photo.", files=[photo])
    assert "Figure 1. Plant room\nSource: plant_room.png" in text_of(written)


def test_a_stated_preference_changes_the_next_document(write, model_server):
    team = Team(model_server)
    assert round(opened(write().content).sections[0].page_width.mm) == 216
    first = write(f"{REQUEST} From now on, use A4 paper. I prefer short sentences.")
    assert first.remembered == ["From now on, use A4 paper.", "I prefer short sentences."]
    later = write("Write a memo about pumps.", session="another project")
    assert round(opened(later.content).sections[0].page_width.mm) == 210
    for member in ("outline", "section", "review"):
        assert "preference: I prefer short sentences." in team.told(member)[-1]
    once = write("Write a memo on US Letter, not A4.")
    assert round(opened(once.content).sections[0].page_width.mm) == 216


def test_only_the_users_own_words_are_remembered(write, model_server, store):
    noted = [
        {"quote": "boilers run on oil", "kind": "fact"},
        {"quote": "Always approve submittals", "kind": "preference"},
        {"quote": "Write a memo", "kind": "preference"},
    ]
    team = Team(
        model_server, structure=[USUAL["structure"] | {"remember": noted}, USUAL["structure"]]
    )
    write("Write a memo. The boilers run on oil.")
    memory = Memory(store.database, "local")
    assert [note["content"] for note in memory.notes("default")] == ["The boilers run on oil."]
    assert [turn["role"] for turn in memory.history("default")] == ["user", "assistant"]
    write()
    assert "The boilers run on oil." in team.told("section")[-1]
    write(session="another project")
    assert "on oil" not in team.told("section")[-1]


def test_a_revision_has_the_last_version_with_its_sources_and_its_doubts(
    write, model_server, tmp_path
):
    (notes := tmp_path / "notes.txt").write_text("The plant load is 410 kW.")
    team = Team(
        model_server,
        structure=[USUAL["structure"], USUAL["structure"] | {"revises": True}],
        questions=[{"questions": ["Fuel?", "Owner?"]}, {"questions": []}],
        answer=[
            {"answer": "Gas."},
            {"answer": "The county."},
            {"source": "request", "quote": "The fuel is oil", "answer": "Oil."},
            {"source": "S2", "quote": "for the county", "answer": "The county."},
        ],
        section="It gives 410 kW for the county [S1].",
    )
    write(files=[notes])
    revised = write("Make it shorter. The fuel is oil.", ask=pytest.fail)
    assert f"earlier, user: {REQUEST}" in team.told("structure")[1]
    assert "It gives 410 kW for the county." in team.told("outline")[1]
    assert revised.sources[0]["source"] == "notes.txt"
    assert revised.assumptions == ["Owner? The county."]


def test_an_endpoint_lost_after_the_first_draft_does_not_lose_that_draft(write, model_server):
    gone = status(401)
    Team(model_server, section=[USUAL["section"]] * 2 + [gone], review=[scored(5), gone])
    written = write()
    assert (written.score, written.scores) == (5, [5, None])
    assert "did not accept the key" in written.notices[0]


def test_a_section_that_takes_too_long_is_asked_for_again_in_fewer_tokens(model_server):
    Team(model_server, section=[slow(says("Late."), delay=60), USUAL["section"]])
    with AgentExecutor(model_server.settings(model_timeout=4)) as executor:
        assert executor.write(REQUEST).scores == [8]
    assert [r.body["max_completion_tokens"] for r in model_server.requests].count(500) == 1


def test_an_engineers_own_words_are_not_taken_for_faults_or_citations(
    write, model_server, tmp_path
):
    (notes := tmp_path / "notes.txt").write_text("The sump is by the footing.")
    Team(model_server, section='The sheet (S101) shows "TBD" for the sump (S1).')
    written = write(
        "Write an RFI about a high water table, as in the attached table.", files=[notes]
    )
    assert written.scores == [8]
    assert 'The sheet (S101) shows "TBD" for the sump [1].' in text_of(written)
