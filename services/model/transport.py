"""One request through the `openai` client, with its failures turned into ours."""

import contextlib
import json
import threading
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from email.utils import parsedate_to_datetime
from itertools import chain
from typing import Any

import openai

from services.model.errors import ModelError, Rejected, TimedOut, Transient, Unavailable
from utils.logs import redact
from utils.settings import Endpoint

CONNECT_SECONDS = 10
LONGEST_COMPLAINT = 200


def send(endpoint: Endpoint, request: dict[str, Any], seconds: float) -> Any:
    """The completion as plain JSON, within `seconds` whatever the server does."""
    # The client's time-out starts anew with each byte, so a server that trickles would never
    # meet it. The request runs in a thread that can be left behind.
    outcome: Future[bytes] = Future()

    def post() -> None:
        try:
            response = client.chat.completions.with_raw_response.create(
                model=endpoint.model, **request
            )
            outcome.set_result(response.content)
        except Exception as error:
            outcome.set_exception(error)

    with _explained(endpoint), _client(endpoint, seconds) as client:
        threading.Thread(target=post, name="model request", daemon=True).start()
        body = outcome.result(seconds)
    return _parsed(endpoint, body)


def stream(
    endpoint: Endpoint, request: dict[str, Any], quiet_seconds: float, seconds: float
) -> Iterator[Any]:
    """Each chunk as plain JSON. A server that does not stream gives its whole completion as one."""
    deadline = time.monotonic() + seconds
    with _explained(endpoint), _client(endpoint, quiet_seconds) as client:
        create = client.chat.completions.with_streaming_response.create
        with create(model=endpoint.model, stream=True, **request) as response:
            if "event-stream" not in response.headers.get("content-type", ""):
                yield _parsed(endpoint, response.read())
                return
            # Split as bytes: as text, a line would also end at a U+2028 inside the JSON.
            rest = b""
            for piece in chain(response.iter_bytes(), [b"\n"]):
                if time.monotonic() > deadline:
                    raise TimeoutError
                *lines, rest = (rest + piece).split(b"\n")
                for line in lines:
                    field, _, value = line.partition(b":")
                    if field == b"data" and value.strip() not in (b"", b"[DONE]"):
                        yield _parsed(endpoint, value)


@contextlib.contextmanager
def _explained(endpoint: Endpoint) -> Iterator[None]:
    try:
        yield
    except ModelError:
        raise
    except (TimeoutError, openai.APITimeoutError) as error:
        raise TimedOut(
            f"{endpoint.host} did not answer in time.",
            "Try again, or raise SPECDESK_MODEL_TIMEOUT and SPECDESK_MODEL_TIME_LIMIT.",
        ) from error
    except openai.APIStatusError as error:
        raise _from_status(endpoint, error) from error
    except Exception as error:  # beside the client's own: a bad proxy, certificate or host name
        raise Transient(
            f"{endpoint.host} could not be reached ({_brief(str(error.__cause__ or error))}).",
            "Check the address, the network and that the server is running.",
        ) from error


def _parsed(endpoint: Endpoint, body: bytes) -> Any:
    try:
        return json.loads(body)
    except (ValueError, RecursionError) as error:
        raise ModelError(
            f"What {endpoint.host} sent is not a model's reply.",
            "Check the address: most compatible servers need /v1 at its end.",
        ) from error


def _client(endpoint: Endpoint, seconds: float) -> openai.OpenAI:
    options: dict[str, Any] = {
        # Without a key the client would take OPENAI_API_KEY, which is for another endpoint.
        "api_key": endpoint.api_key or "none",
        "max_retries": 0,
        "timeout": openai.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS)),
        # A redirect, or a proxy before a local server, would take documents where nobody agreed.
        "http_client": openai.DefaultHttpxClient(
            follow_redirects=False, trust_env=not endpoint.local
        ),
    }
    if endpoint.provider == "azure":
        return openai.AzureOpenAI(
            azure_endpoint=endpoint.url, api_version=endpoint.api_version, **options
        )
    return openai.OpenAI(base_url=endpoint.url, **options)


def _from_status(endpoint: Endpoint, error: openai.APIStatusError) -> ModelError:
    status, host = error.status_code, endpoint.host
    said = error.body.get("message") if isinstance(error.body, dict) else None
    complaint = str(said or error.body or "")
    answered = f"{host} answered {status}" + (f" ({_brief(complaint)})." if complaint else ".")
    if status in (401, 403):
        return Unavailable(f"{host} did not accept the key ({status}).", "Check the key.")
    if status in (404, 405):
        return Unavailable(answered, f"Check the address and the name {endpoint.model}.")
    if status < 400:
        return Unavailable(f"{host} redirects to another address.", "Set the final address.")
    if status == 402 or error.code == "insufficient_quota":
        return Unavailable(f"The account at {host} has no credit left.", "Check its billing.")
    if error.code == "content_filter":
        return ModelError("The endpoint's content filter declined the request.")
    if status == 413 or "context_length" in str(error.code) or "context_size" in str(error.type):
        return ModelError("The request is too long for this model.", "Give it a larger context.")
    wait = _retry_after(error.response.headers)
    if status == 429:
        return Transient(f"{host} is limiting requests (429).", "Try again later.", wait)
    if status >= 500 or status in (408, 409):
        return Transient(answered, "Try again later.", wait)
    return Rejected(answered, "Check the model's settings.", f"{error.param or ''} {complaint}")


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """Seconds, from any of the three ways in which servers state them."""
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with contextlib.suppress(KeyError, ValueError):
            return max(0.0, float(headers[name]) / per_second)
    with contextlib.suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None


def _brief(text: str) -> str:
    return " ".join(redact(text).split())[:LONGEST_COMPLAINT].rstrip(".")
