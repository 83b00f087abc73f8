"""Against a real model, however weak: see docs/models.md. Run with `pytest -m live`."""

from dataclasses import replace

import pytest

from agents.executor import AgentExecutor
from utils.settings import load_settings

pytestmark = pytest.mark.live


def test_a_real_model_is_asked_and_no_invented_quote_is_shown(
    home, ambient_model_variables, monkeypatch, logged
):
    for name, value in ambient_model_variables.items():
        monkeypatch.setenv(name, value)
    settings = replace(load_settings(), home=home, model_timeout=600, max_output_tokens=200)
    with AgentExecutor(settings) as executor:
        found = executor.search("the Halden boiler shop drawing", verify=1)
        executor.settings = replace(settings, endpoint=None)
        for candidate in found.results:
            words = candidate.verdict.quote.replace('"', " ")
            holders = executor.search(f'content:"{words}"').results
            assert candidate.entry.path in [holder.entry.path for holder in holders]
    asked = {record.agent for record in logged() if record.message.startswith("Model call")}
    assert asked == {"Search", "Verifier"}
