"""The loop with a real model, however poor: `pytest -m live`."""

import pytest

from tests.hosting import Server

pytestmark = pytest.mark.live


def test_a_real_model_holds_a_conversation_within_its_budget(ambient_model_variables, tmp_path):
    if not any(ambient_model_variables.values()):
        pytest.skip("no model is set")
    patient = {"model_timeout": 900, "model_time_limit": 900, "max_output_tokens": 100}
    server = Server(tmp_path, environment=ambient_model_variables, assistant_steps=2, **patient)
    with server, server.client() as api:
        api.timeout = 1800
        for query in ("Use run_python to print 6 * 7.", "Thank you. What did I ask?"):
            reply = api.post("/chat", json={"query": query}).raise_for_status().json()
            print(reply)
            assert reply["status"] in ("completed", "needs_input") and reply["response"]
            assert reply["usage"]["output_tokens"] and reply["usage"]["steps"] <= 2
        text = {"text": "The boiler B-1 gives 410 kW. It burns gas, and stands in the basement."}
        said = api.post("/call", json={"tool": "summarize_text", "arguments": text})
        assert "cut off" in said.text or said.json()["result"]["summary"]
