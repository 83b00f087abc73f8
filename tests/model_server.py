"""A scripted model on loopback that speaks the OpenAI and Azure wire formats, faults included.

    def test_it(model_server):
        model_server.script(status(429, retry_after=0), says({"ready": True}))
        check_endpoint(model_server.settings())
        assert len(model_server.requests) == 2

A step is a function from a Request to a Response. The last one repeats.
"""

import contextlib
import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from utils.settings import Endpoint, Settings

KEY = "test-key-0123456789"
MODEL = "test-model"


@dataclass
class Request:
    target: str
    headers: dict
    body: dict
    time: float

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def instructions(self):
        return self.body["messages"][0]["content"]

    @property
    def material(self):
        return self.body["messages"][-1]["content"]


@dataclass
class Response:
    status: int = 200
    body: object = None
    """Bytes, or a value to send as JSON. None closes the connection with no answer."""
    headers: dict = field(default_factory=dict)
    delay: float = 0
    seconds_a_byte: float = 0


def says(content, finish="stop", **message):
    """A completion. `content` is text, a value to write as JSON, or a function of the request."""

    def step(request):
        value = content(request) if callable(content) else content
        text = value if value is None or isinstance(value, str) else json.dumps(value)
        choice = {"index": 0, "finish_reason": finish}
        choice["message"] = {"role": "assistant", "content": text, **message}
        usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}
        completion = {"id": "1", "object": "chat.completion", "created": 0, "model": MODEL}
        return Response(body=completion | {"choices": [choice], "usage": usage})

    return step


def status(number, message="No.", *, code=None, param=None, retry_after=None, headers=()):
    error = {"message": message, "type": "invalid_request_error", "param": param, "code": code}
    waits = {} if retry_after is None else {"Retry-After": str(retry_after)}
    return lambda request: Response(number, {"error": error}, waits | dict(headers))


def raw(body):
    return lambda request: Response(body=body)


def hangs_up(request):
    return Response()


def slow(step, delay=0, seconds_a_byte=0):
    def slowed(request):
        response = step(request)
        response.delay, response.seconds_a_byte = delay, seconds_a_byte
        return response

    return slowed


def refusing(forms, step):
    """Rejects these parameters, or response formats, one at a time as hosted models do."""

    def picky(request):
        kind = request.body.get("response_format", {}).get("type")
        for form in forms:
            if form in request.body:
                return status(400, f"Unsupported parameter: '{form}'.", param=form)(request)
            if form == kind:
                message = f"'response_format' of type '{form}' is not supported with this model."
                return status(400, message)(request)
        return step(request)

    return picky


class ModelServer:
    def __init__(self, home):
        self.home = home
        self.key = KEY
        """None accepts any."""
        self.requests = []
        self.stopping = threading.Event()
        self._steps = [status(500, "The test gave no script.")]
        self._lock = threading.Lock()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.model = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def script(self, *steps):
        self._steps = list(steps)

    def settings(self, provider="openai", **changes):
        if provider == "azure":
            endpoint = Endpoint("azure", self.url, MODEL, KEY, "2025-03-01-preview")
        else:
            endpoint = Endpoint("openai", f"{self.url}/v1", MODEL, KEY)
        return Settings(self.home, endpoint, **changes)

    def variables(self):
        return {"OPENAI_BASE_URL": f"{self.url}/v1", "OPENAI_API_KEY": KEY, "OPENAI_MODEL": MODEL}

    def stop(self):
        self.stopping.set()
        self._http.shutdown()
        self._http.server_close()

    def respond(self, request):
        with self._lock:
            self.requests.append(request)
            step = self._objection(request) or (
                self._steps.pop(0) if len(self._steps) > 1 else self._steps[0]
            )
        return step(request)

    def _objection(self, request):
        """What a real service would refuse before any model saw the request."""
        if request.path == f"/openai/deployments/{MODEL}/chat/completions":
            found, key = "?api-version=" in request.target, request.headers.get("api-key")
        else:
            found = request.path == "/v1/chat/completions" and request.body["model"] == MODEL
            key = request.headers.get("authorization", "").removeprefix("Bearer ")
        if not found:
            return status(404, "Resource not found.")
        if self.key is not None and key != self.key:
            return status(401, f"Incorrect API key provided: {key}.")
        schema = request.body.get("response_format", {}).get("json_schema", {}).get("schema")
        if schema and not _is_strict(schema):
            return status(400, "Invalid schema for response_format.", param="response_format")
        return None


def _is_strict(node):
    if isinstance(node, list):
        return all(map(_is_strict, node))
    if not isinstance(node, dict):
        return True
    closed = node.get("additionalProperties") is False
    if "properties" in node and not (closed and node.get("required") == list(node["properties"])):
        return False
    return "default" not in node and all(map(_is_strict, node.values()))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model = self.server.model
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.path, headers, body, time.monotonic())
        response = model.respond(request)
        if not model.stopping.wait(response.delay) and response.body is not None:
            with contextlib.suppress(ConnectionError):
                self._send(response, model.stopping)

    def _send(self, response, stopping):
        body = response.body
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(response.status)
        usual = {"Content-Type": "application/json", "Content-Length": str(len(content))}
        for name, value in (usual | response.headers).items():
            self.send_header(name, value)
        self.end_headers()
        size = 1 if response.seconds_a_byte else len(content) or 1
        for start in range(0, len(content), size):
            if stopping.wait(response.seconds_a_byte):
                return
            self.wfile.write(content[start : start + size])

    def log_message(self, *_):
        pass
