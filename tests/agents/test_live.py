"""Against a real model, however weak: see docs/models.md. Run with `pytest -m live`."""

from dataclasses import replace
from pathlib import Path

import pytest

from agents.executor import AgentExecutor
from agents.quotes import find_quote
from services.model import check_endpoint
from tests.agents.papers import BROCHURE, SUBMITTAL, VAGUE, write_project
from utils.settings import load_settings

pytestmark = pytest.mark.live


@pytest.fixture
def settings(ambient_model_variables, monkeypatch):
    for name, value in ambient_model_variables.items():
        monkeypatch.setenv(name, value)
    settings = load_settings()
    if settings.endpoint is None:
        pytest.fail(f"{settings.model_status()} See docs/models.md.")
    return replace(settings, model_timeout=600, model_time_limit=900, max_output_tokens=1500)


def calls(records, agent):
    return [r.fields for r in records if (r.agent, r.message) == (agent, "Model call")]


def test_the_endpoint_answers_in_a_schema(settings):
    assert "answered" in check_endpoint(settings)


def test_the_receptionist_asks_and_keeps_the_user_s_roles(settings, logged):
    schedule, vague, spec = write_project(Path.cwd(), VAGUE)
    with AgentExecutor(settings) as executor:
        inputs = executor.identify([(schedule, "schedule"), vague, (spec, "spec")])
    assert calls(logged(), "Receptionist")
    assert [given.role for given in inputs] == ["schedule", "submittal", "spec"]


def test_the_expert_saves_tokens_and_shows_only_what_is_on_the_page(settings, logged):
    submittal = SUBMITTAL + BROCHURE
    files = write_project(Path.cwd(), submittal)
    with AgentExecutor(replace(settings, endpoint=None)) as executor:
        by_rule = executor.compare(files)
        executor.settings = settings
        review = executor.compare(files)

    (measured,) = [record.fields for record in logged() if "saved_percent" in record.fields]
    counted = sum(call["input_tokens"] for call in calls(logged(), "Expert"))
    assert 0 < counted <= 0.3 * measured["document_tokens"]
    for before, after in zip(by_rule.findings, review.findings, strict=True):
        if before.status not in ("review", "not_shown"):
            assert after == before
        if after.decided_by == "model":
            assert find_quote(after.submitted.quote, submittal)
            assert after.submitted.value in after.submitted.quote
