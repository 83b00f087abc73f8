"""`pytest -m live`: a real model, however small, through the real graph."""

import json
import re

import pytest

from agents.executor import AgentExecutor
from tests.research.team import FILES, QUESTION

pytestmark = pytest.mark.live


def test_a_real_model_invents_no_reference(ambient_model_variables, indexed_home, monkeypatch):
    if not any(ambient_model_variables.values()):
        pytest.skip("no model is set")
    variables = ambient_model_variables | {"SPECDESK_HOME": str(indexed_home)}
    if variables["OPENAI_BASE_URL"].startswith("http://"):  # small and slow
        variables |= {"SPECDESK_MAX_OUTPUT_TOKENS": "300", "SPECDESK_MODEL_TIMEOUT": "900"}
        variables |= {"SPECDESK_MODEL_TIME_LIMIT": "1800"}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with AgentExecutor() as executor:
        report = executor.research(QUESTION)
    text = report.markdown()
    print(text, json.dumps(report.as_json(), indent=1))
    assert report.tokens > 0 and 1 <= report.iterations <= 4
    for one in report.evidence:
        assert one["quote"] in " ".join(FILES[one["title"]].split())
    known = {one["id"]: one for one in report.evidence}
    assert set(re.findall(r"\bE\d+\b", text)) <= known.keys() and "http" not in text
    for sentence in report.sentences:
        quotes = " ".join(known[one]["quote"] for one in sentence["evidence"])
        assert set(re.findall(r"\d+:\d+|\d{3,}", sentence["text"])) <= set(quotes.split())
