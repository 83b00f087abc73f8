import json
import time
from dataclasses import replace
from email.utils import formatdate

import pytest
from pydantic import BaseModel

from services.model import Model, ModelError, check_endpoint
from tests.model_server import KEY, hangs_up, raw, refusing, says, slow, status
from utils.logs import Log
from utils.settings import Settings


class Colour(BaseModel):
    name: str


RED = says({"name": "red"})


def ask(model):
    return model.ask("Name a colour as JSON.", "Any.", Colour, Log("Test")).name


def changed(settings, **endpoint):
    return replace(settings, endpoint=replace(settings.endpoint, **endpoint))


@pytest.mark.parametrize("provider", ["openai", "azure"])
def test_both_wire_formats_answer_in_the_schema(model_server, provider):
    model_server.script(RED)
    assert ask(Model(model_server.settings(provider))) == "red"
    (request,) = model_server.requests
    assert request.path.startswith("/openai/deployments/") == (provider == "azure")
    assert request.body["response_format"]["json_schema"]["schema"]["required"] == ["name"]
    assert request.body["temperature"] == 0
    assert request.body["reasoning_effort"] == "low"
    assert request.body["max_completion_tokens"] == 8192


def test_a_call_is_logged_with_its_tokens_and_time(model_server, logged):
    model_server.script(RED)
    ask(Model(model_server.settings()))
    (record,) = logged()
    assert (record.agent, record.message) == ("Test", "Model call")
    assert (record.fields["input_tokens"], record.fields["output_tokens"]) == (100, 20)
    assert record.fields["seconds"] > 0


@pytest.mark.parametrize(
    "text",
    [
        '```json\n{"name": "red"}\n```',
        'Here it is: {"name": "red"} I hope that {this} helps.',
        '<think>Perhaps {"name": "blue"}</think>{"name": "red"}',
    ],
)
def test_an_answer_is_found_among_prose(model_server, text):
    model_server.script(says(text))
    assert ask(Model(model_server.settings())) == "red"


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (says(None, refusal="I cannot."), "declined"),
        (says(None, finish="content_filter"), "declined"),
        (status(400, code="content_filter"), "content filter"),
        (status(400, code="context_length_exceeded"), "too long"),
        (says('{"name": "red"}', finish="length"), "cut off"),
        (says('{"name": "re'), "not in the form"),
        (says({"name": ["red"]}), "not in the form"),
        (says({"colour": "red"}), "not in the form"),
        (says('{"name":' + "[" * 100_000), "not in the form"),
        (says(None), "not in the form"),
        (raw({"choices": []}), "not in the form"),
        (raw([1]), "not in the form"),
        (raw(b"<html>Sign in</html>"), "not a model's reply"),
    ],
)
def test_a_bad_reply_is_named_and_spoils_only_its_own_request(model_server, step, words):
    model_server.script(step, RED)
    model = Model(model_server.settings())
    with pytest.raises(ModelError, match=words):
        ask(model)
    assert ask(model) == "red"


@pytest.mark.parametrize(
    "fault", [status(429), status(500), status(503), status(429, retry_after="soon"), hangs_up]
)
def test_a_passing_fault_is_retried(model_server, fault):
    model_server.script(fault, fault, RED)
    assert ask(Model(model_server.settings())) == "red"


@pytest.mark.parametrize("headers", [{"Retry-After": "0.3"}, {"retry-after-ms": "300"}])
def test_retry_after_is_obeyed(model_server, headers):
    model_server.script(status(429, headers=headers), RED)
    ask(Model(model_server.settings()))
    first, second = model_server.requests
    assert second.time - first.time >= 0.3


@pytest.mark.parametrize(
    ("fault", "words", "requests"),
    [
        (status(429), "limiting requests", 4),
        (status(429, retry_after=3600), "limiting requests", 1),
        (status(429, retry_after=formatdate(time.time() + 9999, usegmt=True)), "limiting", 1),
        (status(429, code="insufficient_quota"), "no credit", 1),
        (status(307, headers={"Location": "/elsewhere"}), "redirects", 1),
        (hangs_up, "could not be reached", 4),
    ],
)
def test_a_lasting_fault_ends_the_run_s_requests(model_server, fault, words, requests):
    model_server.script(fault)
    model = Model(model_server.settings())
    for _ in range(2):
        with pytest.raises(ModelError, match=words):
            ask(model)
    assert len(model_server.requests) == requests


def test_a_stopped_server_is_named(model_server):
    model_server.stop()
    with pytest.raises(ModelError, match=r"127\.0\.0\.1 could not be reached.*is running"):
        ask(Model(model_server.settings()))


@pytest.mark.parametrize("step", [slow(RED, delay=600), slow(RED, seconds_a_byte=0.1)])
def test_a_silent_or_trickling_server_times_out(model_server, step):
    model_server.script(step)
    with pytest.raises(ModelError, match="in time"):
        ask(Model(model_server.settings(model_timeout=0.3)))


def test_a_run_s_requests_share_one_time_limit(model_server):
    model_server.script(slow(RED, delay=600))
    model = Model(model_server.settings(model_time_limit=0.2))
    with pytest.raises(ModelError):
        ask(model)
    with pytest.raises(ModelError, match="used up"):
        ask(model)


def test_time_between_requests_is_not_counted(model_server, monkeypatch):
    model_server.script(RED)
    model = Model(model_server.settings())
    ask(model)
    now = time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: now() + 3600)
    assert ask(model) == "red"


@pytest.mark.parametrize(
    ("refused", "left"),
    [
        (["temperature"], "reasoning_effort max_completion_tokens json_schema"),
        (["reasoning_effort", "max_completion_tokens"], "temperature max_tokens json_schema"),
        (["json_schema"], "reasoning_effort temperature max_completion_tokens json_object"),
        (
            ["json_schema", "json_object", "max_tokens", "max_completion_tokens"],
            "reasoning_effort temperature",
        ),
    ],
)
def test_a_refused_parameter_is_dropped_and_remembered(model_server, refused, left):
    model_server.script(refusing(refused, RED))
    assert ask(Model(model_server.settings())) == "red"
    model_server.requests.clear()
    assert ask(Model(model_server.settings())) == "red"
    (request,) = model_server.requests
    body = request.body
    sent = {body[name]["type"] if name == "response_format" else name for name in body}
    assert sent == {"model", "messages", *left.split()}


def test_a_complaint_that_names_nothing_gets_a_bare_request_and_is_not_remembered(model_server):
    model_server.script(status(400, "Bad request."), RED)
    ask(Model(model_server.settings()))
    ask(Model(model_server.settings()))
    _, bare, next_run = model_server.requests
    assert set(bare.body) == {"model", "messages"}
    assert "temperature" in next_run.body


def test_an_endpoint_that_rejects_everything_is_quoted(model_server):
    model_server.script(status(400, "This model only embeds."))
    with pytest.raises(ModelError, match="only embeds"):
        ask(Model(model_server.settings()))
    assert len(model_server.requests) == 2


def test_a_damaged_memory_of_parameters_is_ignored(model_server, specdesk_home):
    (specdesk_home / "model-parameters.json").write_text('{"format": 1, "refused": [1]}')
    model_server.script(refusing(["temperature"], RED))
    assert ask(Model(model_server.settings())) == "red"


def test_a_key_that_the_server_repeats_is_shown_nowhere(model_server, logged):
    model_server.script(status(400, f"What is {KEY}?"))
    with pytest.raises(ModelError) as failure:
        ask(Model(model_server.settings()))
    assert KEY not in f"{failure.value} {logged()}"


def test_an_endpoint_without_a_key_is_not_sent_another_s(model_server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "key-for-another-service")
    model_server.key = None
    model_server.script(RED)
    ask(Model(changed(model_server.settings(), api_key="")))
    assert "another-service" not in json.dumps(model_server.requests[0].headers)


def test_a_local_server_is_reached_without_the_proxy(model_server, monkeypatch):
    monkeypatch.setenv("http_proxy", model_server.url)
    monkeypatch.setenv("no_proxy", "")
    model_server.script(RED)
    ask(Model(model_server.settings()))
    assert model_server.requests[0].target == "/v1/chat/completions"


@pytest.mark.parametrize(
    ("change", "words"), [({"api_key": "wrong-key"}, "Check the key"), ({"model": "x"}, "name x")]
)
@pytest.mark.parametrize("provider", ["openai", "azure"])
def test_the_check_names_what_is_wrong(model_server, provider, change, words):
    with pytest.raises(ModelError, match=words):
        check_endpoint(changed(model_server.settings(provider), **change))


def test_the_check_learns_the_parameters_anew(model_server):
    ready = says({"ready": True})
    model_server.script(refusing(["temperature"], ready))
    assert "leave out: temperature" in check_endpoint(model_server.settings())
    model_server.script(ready)
    assert "leave out" not in check_endpoint(model_server.settings())


def test_the_check_says_when_no_model_is_set(specdesk_home):
    with pytest.raises(ModelError, match="No model is set"):
        check_endpoint(Settings(specdesk_home))
