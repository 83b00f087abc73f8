"""Every branch of the graph, with a scripted model."""

import json
import threading

import pytest
from markdown_it import MarkdownIt

from agents.research.model import Report
from tests.model_server import status
from tests.research.outside import ARXIV, HTML, SCHOLAR, asked, entry, feed, paper
from tests.research.team import QUESTION, TOPICS, TURNDOWN, USUAL, Team, draft, marks, plan
from tests.word.papers import lines
from utils.errors import SpecdeskError

EVERYWHERE = ("local", "web", "arxiv", "scholar")
ONE_TOPIC = plan({"Turndown": "boiler turndown"})


def searches(*queries):
    return {"searches": [{"topic": topic, "query": query} for topic, query in queries]}


def test_a_report_cites_what_researchers_gathered_side_by_side(ask, model_server):
    together = threading.Barrier(3, timeout=30)
    team = Team(model_server, sift=lambda request: (together.wait(), USUAL["sift"](request))[1])
    report = ask()

    assert (report.outcome, report.iterations, report.score, report.notices) == ("report", 1, 4, [])
    assert [section["title"] for section in report.sections] == list(TOPICS)
    assert [(one["id"], one["title"], one["page"]) for one in report.cited] == [
        ("E1", "mill.pdf", 1),
        ("E2", "harbor.txt", None),
        ("E3", "harbor.txt", None),
    ]
    assert report.evidence[0]["quote"].endswith(TURNDOWN)
    assert report.tokens == 120 * len(model_server.requests) and report.seconds > 0
    assert "ten years" in team.told("critique")[0] and not team.told("revise")
    assert Report.from_json(json.loads(json.dumps(report.as_json()))) == report

    text = report.markdown()
    assert "## Executive summary\n\nThe burner needs a turndown of at least 10:1. [E1]" in text
    assert f"**[E1]** mill.pdf, page 1. `{report.evidence[0]['source']}`" in text
    assert "<img" not in MarkdownIt().render(text)
    assert ("Heading 1", "References") in lines(report.docx())


def test_what_is_invented_never_reaches_the_reader(ask, model_server):
    lies = [
        ("The burner shall have a turndown of at least 25:1.", "E1"),
        ("Whitlock et al. (2019) found that the burner shall have a turndown.", "E1"),
        ("The burner turndown is at https://invented.example/paper.", "E1"),
        ("The burner turndown must be “as high as possible”.", "E1"),
        ("The burner shall have a generous turndown.", "E77"),
        ("Turndown saves fuel.",),
    ]
    doubtful = ("The burner shall have a turndown of at most 10:1.", "E1")
    topics = plan(TOPICS | {"Whitlock et al. on turndown": "boiler turndown"})
    written = [draft(*lies, doubtful), draft(*lies), USUAL["section"]]
    Team(model_server, plan=topics, section=written, summary=draft(*lies))
    report = ask()

    shown = report.markdown() + json.dumps(report.as_json()) + str(lines(report.docx()))
    for invented in ("25:1", "Whitlock", "invented.example", "as possible", "E77", "saves fuel"):
        assert invented not in shown
    assert len(report.removed) == 18
    assert "at most 10:1. [E1] **(unconfirmed)**" in shown
    assert report.sections[1] == {"title": "Venting", "sentences": [], "passages": ["E2"]}
    assert report.summary[0]["text"] == doubtful[0] and "No summary passed" in report.notices[0]


def test_a_low_score_sends_feedback_back_for_the_weak_topic_alone(ask, model_server):
    team = Team(
        model_server,
        critique=[marks(2, (3, "Compare with pumps.")), marks(3)],
        revise=searches((3, "pump warranty"), (3, "boiler warranties"), (1, "burner")),
    )
    report = ask()
    assert (report.iterations, [one["score"] for one in report.critiques]) == (2, [2, 3])
    assert "Compare with pumps." in team.told("revise")[0]
    assert [one["query"] for one in report.searches[4:]] == ["pump warranty"]
    assert report.sections[2]["sentences"][-1]["evidence"] == ["E4"]


def test_feedback_goes_back_three_times_at_most(ask, model_server):
    words = [searches((1, word)) for word in ("burner", "slope", "steel", "exchanger")]
    team = Team(model_server, critique=marks(1), revise=words)
    report = ask()
    assert (report.iterations, len(team.told("revise")), report.score) == (4, 3, 1)
    assert "scored the evidence 1 of 5" in report.markdown()


def test_with_nothing_new_to_try_the_report_is_written(ask, model_server):
    Team(model_server, critique=marks(0), revise=searches((1, "boiler turndown")))
    assert (ask().iterations, ask().outcome) == (1, "report")


@pytest.mark.parametrize(("given", "planned"), [(1, 3), (9, 5)])
def test_a_plan_has_three_to_five_topics(ask, model_server, given, planned):
    team = Team(model_server, plan=plan({f"Part {n}": "boiler turndown" for n in range(given)}))
    ask()
    assert team.told("critique")[0].count("\nTopic ") == planned


@pytest.mark.parametrize(("keep", "notices"), [([], 0), (["P99"], 1)])
def test_a_researcher_cannot_invent_or_hide_a_passage(ask, model_server, keep, notices):
    Team(model_server, sift={"keep": keep})
    report = ask()
    assert TURNDOWN in report.evidence[0]["quote"] and len(report.notices) == notices


def test_with_no_evidence_other_words_are_tried_and_nothing_is_written(ask, model_server):
    team = Team(model_server, plan=plan({"Owls": "owl"}), revise=searches((1, "barn bird")))
    report = ask("Where do owls nest?")
    assert (report.outcome, report.iterations, report.evidence) == ("no_evidence", 2, [])
    assert not team.told("section") and not team.told("critique")
    with pytest.raises(SpecdeskError, match="no report was written"):
        report.markdown()


def test_when_the_model_fails_the_evidence_is_still_given(ask, model_server):
    model_server.script(status(401))
    report = ask()
    assert (report.outcome, report.score, len(report.cited)) == ("digest", None, 1)
    assert len(report.notices) == 4


def test_evidence_that_the_writer_passes_over_is_still_given(ask, model_server):
    Team(model_server, section=draft())
    report = ask()
    assert (report.outcome, len(report.cited)) == ("digest", 3)


def test_without_a_model_there_is_a_digest_and_follow_ups_keep_the_subject(ask, model_server):
    first = ask(model=False)
    assert first.markdown().startswith("# Digest of cited passages")
    assert "no model is set" in first.message and TURNDOWN in first.markdown()
    second = ask("And the warranty, or venting?", model=False, previous=first)
    assert [(one["id"], one["title"]) for one in second.cited] == [
        ("E2", "harbor.txt"),
        ("E3", "harbor.txt"),
    ]
    assert second.earlier == [QUESTION] and second.evidence[0] == first.evidence[0]
    assert ask("Do boilers disturb nesting owls?", model=False).outcome == "no_evidence"
    assert not model_server.requests


def test_a_follow_up_is_written_from_the_threads_evidence_too(ask, model_server):
    team = Team(model_server, plan=[plan(TOPICS), plan({"The burner": "flame size"})])
    second = ask("Why so?", previous=ask())
    assert QUESTION in team.told("plan")[1] and "needs a turndown" in team.told("plan")[1]
    assert second.sections[0]["sentences"][0] == {"text": TURNDOWN, "evidence": ["E1"], "doubt": ""}


def test_outside_sources_are_read_and_one_that_fails_is_named(ask, model_server, site):
    hits = [
        {"title": name, "link": f"{site.url}/{name}", "snippet": f"Boiler turndown is {name}."}
        for name in ("open", "gone")
    ]
    site.on("/search", {"organic": hits})
    site.on("/open", b"<title>Guide</title><p>High boiler turndown adds excess air.</p>", **HTML)
    site.on(ARXIV, feed(entry(1, "Boiler turndown of 5:1 cut cycling by 40%."), entry(2, "Owls.")))
    site.on(SCHOLAR, {"message": "Forbidden"}, 403)
    Team(model_server, plan=ONE_TOPIC)
    report = ask("Boiler turndown?", EVERYWHERE)

    assert {(one["origin"], one["part"], one["title"]) for one in report.evidence} == {
        ("local", "text", "mill.pdf"),
        ("web", "text", "Guide"),
        ("web", "snippet", "gone"),
        ("arxiv", "abstract", "Paper 1"),
    }
    text = report.markdown()
    assert "Ada Verne, Bo Lind (2024), Paper 1, abstract. <http://arxiv.example/abs/" in text
    assert (
        "A source failed. Semantic Scholar did not" in text and "only the snippet was read" in text
    )
    assert len(asked(site, SCHOLAR)) == 1


def test_when_every_source_fails_that_is_the_reason_given(ask, model_server, monkeypatch):
    monkeypatch.setenv("SPECDESK_WEB", "off")
    team = Team(model_server)
    report = ask(sources=("arxiv",))
    assert "Every source failed" in report.message and "turned off" in report.failures[0]
    assert not team.told("revise")


@pytest.mark.parametrize("allowed", [False, True])
def test_local_text_leaves_only_if_the_user_allows_it(ask, model_server, site, allowed):
    def leaky(request):
        return "Kestrel burner" if "Kestrel" in request.material else "modulating burner"

    site.on(SCHOLAR, {"total": 1, "data": [paper(1, "Boiler turndown matters.")]})
    Team(
        model_server,
        plan=lambda request: plan({"Turndown": "boiler turndown", "More": f"{leaky(request)} gas"}),
        critique=[marks(1, (1, "Look up Kestrel.")), marks(4)],
        revise=lambda request: searches((1, leaky(request))),
        summary=USUAL["section"],
    )
    options = {"sources": ("local", "scholar"), "share_local": allowed}
    first = ask(**options)
    ask("And why?", previous=first, **options)
    sent = {one["query"] for one in asked(site, SCHOLAR) if "Kestrel" in one["query"]}
    assert sent == ({"Kestrel burner", "Kestrel burner gas"} if allowed else set())
    assert ("local", "Kestrel burner") in [(one["source"], one["query"]) for one in first.searches]


def test_an_interrupted_run_goes_on_where_it_stopped(ask, model_server, specdesk_home):
    def interrupt(stage, _):
        if stage.startswith("Writing section 2"):
            raise KeyboardInterrupt

    team = Team(model_server)
    with pytest.raises(KeyboardInterrupt):
        ask(progress=interrupt)
    report = ask()
    assert [len(team.told(part)) for part in ("plan", "sift", "critique", "section")] == [
        1,
        3,
        1,
        3,
    ]
    assert report.tokens == 120 * len(model_server.requests)
    assert not list((specdesk_home / "cache" / "research").glob("*.db*"))
