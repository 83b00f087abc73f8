"""Asking a model for an answer in a schema, within limits of time and retries."""

import contextlib
import json
import random
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import BaseModel

from prompts import load_prompt
from services.model.errors import ModelError, Rejected, Transient, Unavailable
from services.model.parameters import EVERY_FORM, forms_blamed, parameters, recall, remember
from services.model.replies import Reply, parse_prose, parse_reply, strict_schema
from services.model.tokens import count_tokens
from utils.logs import Log, seconds_since
from utils.settings import Settings

RETRIES = 3
FIRST_PAUSE = 0.5
CHECK_SECONDS = 30

T = TypeVar("T")


class Model:
    """The model for one run: its requests share one time limit and one tally. Thread-safe."""

    def __init__(self, settings: Settings) -> None:
        if settings.endpoint is None:
            raise Unavailable(
                "No model is set.",
                settings.model_problem or "Enter an endpoint under Settings, or in .env.",
            )
        self.endpoint = settings.endpoint
        self.usage: Counter[str] = Counter()
        """`calls`, and `input_tokens` and `output_tokens` as the endpoint reported them."""
        self.refused = recall(settings.home, self.endpoint)
        self._settings = settings
        self._clock = _Clock(settings.model_time_limit)
        self._given_up: ModelError | None = None
        self._lock = threading.Lock()

    def ask(self, instructions: str, material: str, shape: type[Reply], log: Log) -> Reply:
        """The model's answer about `material`. Every failure is a ModelError."""
        schema = strict_schema(shape)
        return self._call(instructions, material, schema, lambda c: parse_reply(c, shape), log)

    def write(self, instructions: str, material: str, log: Log) -> tuple[str, bool]:
        """Free text, at the temperature for writing, and whether the model reached its end."""
        return self._call(instructions, material, None, parse_prose, log)

    def _call(
        self,
        instructions: str,
        material: str,
        schema: dict[str, Any] | None,
        parse: Callable[[Any], T],
        log: Log,
    ) -> T:
        messages = [
            {"role": "system", "content": instructions},
            {"role": "user", "content": material},
        ]
        call: dict[str, object] = {
            "model": self.endpoint.model,
            "estimated_input_tokens": _tokens(instructions, material, schema),
        }
        start = time.perf_counter()
        try:
            with self._clock.running():
                completion = self._complete(messages, schema, log)
            call |= self._tally(completion)
            reply = parse(completion)
        except ModelError as error:
            log.warning("Model call failed", **call, error=str(error), seconds=seconds_since(start))
            raise
        log.info("Model call", **call, seconds=seconds_since(start))
        return reply

    def _complete(
        self, messages: list[dict[str, str]], schema: dict[str, Any] | None, log: Log
    ) -> Any:
        refused, guessed, retries = self.refused, False, 0
        while True:
            request = {"messages": messages, **parameters(self._settings, schema, refused)}
            try:
                completion = self._send(request)
            except Rejected as error:
                if refused == EVERY_FORM:
                    raise
                blamed = forms_blamed(error.complaint, refused)
                guessed = not blamed
                log.debug("Asking again with less", without=sorted(blamed or EVERY_FORM - refused))
                refused |= blamed or EVERY_FORM
            except Transient as error:
                self._pause(error, retries, log)
                retries += 1
            except Unavailable as error:
                self._given_up = error
                raise
            else:
                self._learn(refused, lasting=not guessed)
                return completion

    def _send(self, request: dict[str, Any]) -> Any:
        from services.model.transport import send

        return send(self.endpoint, request, self._seconds_for_a_request())

    def _seconds_for_a_request(self) -> float:
        if self._given_up:
            raise Unavailable(self._given_up.cause, self._given_up.remedy)
        if (left := self._clock.left()) <= 0:
            raise Unavailable(
                f"The model's {self._settings.model_time_limit:g} s for one run were used up.",
                "Raise SPECDESK_MODEL_TIME_LIMIT.",
            )
        return min(left, self._settings.model_timeout)

    def _pause(self, error: Transient, retries: int, log: Log) -> None:
        """Wait before the next try, or give the endpoint up for the rest of the run."""
        backoff = FIRST_PAUSE * 2**retries * random.uniform(0.75, 1)
        seconds = backoff if error.retry_after is None else error.retry_after
        if retries >= RETRIES or seconds >= self._clock.left():
            self._given_up = error
            raise error
        log.warning("Waiting to ask again", cause=error.cause, seconds=round(seconds, 1))
        time.sleep(seconds)

    def _learn(self, refused: frozenset[str], lasting: bool) -> None:
        """Keep what made a request succeed. A guess is kept for this run alone."""
        with self._lock:
            if refused <= self.refused:
                return
            self.refused |= refused
            if lasting:
                remember(self._settings.home, self.endpoint, refused)

    def _tally(self, completion: Any) -> dict[str, int]:
        counts = {}
        with contextlib.suppress(LookupError, TypeError, ValueError, OverflowError):
            counts["input_tokens"] = int(completion["usage"]["prompt_tokens"])
            counts["output_tokens"] = int(completion["usage"]["completion_tokens"])
        with self._lock:
            self.usage.update(counts, calls=1)
        return counts


class _Clock:
    """Counts down while any request is under way, so that reading a scan uses none of it."""

    def __init__(self, seconds: float) -> None:
        self._left = seconds
        self._requests = 0
        self._last = time.monotonic()
        self._lock = threading.Lock()

    def left(self) -> float:
        return self._advance(0)

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        self._advance(+1)
        try:
            yield
        finally:
            self._advance(-1)

    def _advance(self, requests: int) -> float:
        with self._lock:
            now = time.monotonic()
            if self._requests:
                self._left -= now - self._last
            self._last = now
            self._requests += requests
            return self._left


def request_tokens(instructions: str, material: str, shape: type[BaseModel]) -> int:
    """An estimate of all that a request sends, its schema included."""
    return _tokens(instructions, material, strict_schema(shape))


def _tokens(instructions: str, material: str, schema: dict[str, Any] | None) -> int:
    written = json.dumps(schema, separators=(",", ":")) if schema else ""
    return sum(map(count_tokens, (instructions, material, written)))


class _Ready(BaseModel):
    ready: bool


def check_endpoint(settings: Settings) -> str:
    """Send one request that holds no document. Returns what was learned, or raises ModelError."""
    if settings.endpoint:
        remember(settings.home, settings.endpoint, frozenset())  # the model may have changed
    model = Model(replace(settings, model_time_limit=min(settings.model_time_limit, CHECK_SECONDS)))
    start = time.perf_counter()
    model.ask(load_prompt("check"), "{}", _Ready, Log("Model"))
    answered = f"{model.endpoint.model} answered in {time.perf_counter() - start:.1f} s."
    if model.refused:
        return f"{answered} Requests leave out: {', '.join(sorted(model.refused))}."
    return answered
