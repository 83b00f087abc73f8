"""Which optional parameters a model takes. Learned from its complaints, and remembered."""

import contextlib
import json
import re
import threading
from pathlib import Path
from typing import Any

from utils.errors import UnwritableFile
from utils.files import write_atomically
from utils.settings import Endpoint, Settings

FORMAT = 1

# How a complaint names a parameter, and its forms from best to worst. After the last, none is sent.
_FORMS = {
    r"reasoning|thinking": ("reasoning_effort",),
    r"temperature": ("temperature",),
    r"max_(completion_|new_|output_)?tokens": ("max_completion_tokens", "max_tokens"),
    r"response.?format|json.?(schema|object|mode)|structured.output": (
        "json_schema",
        "json_object",
    ),
}
EVERY_FORM = frozenset(form for forms in _FORMS.values() for form in forms)

_lock = threading.Lock()


def parameters(
    settings: Settings, schema: dict[str, Any] | None, refused: frozenset[str]
) -> dict[str, Any]:
    """The best form of each optional parameter that has not been refused. No schema means prose."""
    temperature = settings.temperature if schema else settings.writing_temperature
    refused |= frozenset() if schema else {"json_schema", "json_object"}
    strict = {"name": "reply", "strict": True, "schema": schema}
    spelled: dict[str, dict[str, Any]] = {
        "reasoning_effort": {"reasoning_effort": settings.reasoning_effort},
        "temperature": {"temperature": temperature},
        "max_completion_tokens": {"max_completion_tokens": settings.max_output_tokens},
        "max_tokens": {"max_tokens": settings.max_output_tokens},
        "json_schema": {"response_format": {"type": "json_schema", "json_schema": strict}},
        "json_object": {"response_format": {"type": "json_object"}},
    }
    chosen: dict[str, Any] = {}
    for forms in _FORMS.values():
        chosen |= next((spelled[form] for form in forms if form not in refused), {})
    return chosen


def forms_blamed(complaint: str, refused: frozenset[str]) -> frozenset[str]:
    """The forms in use that a complaint names."""
    # "temperature is not supported with reasoning models" is about the temperature alone.
    complaint = re.sub(r"(reasoning|thinking) (model|mode)s?\b", "", complaint.lower())
    return frozenset(
        left[0]
        for pattern, forms in _FORMS.items()
        if (left := [form for form in forms if form not in refused])
        and re.search(pattern, complaint)
    )


def recall(home: Path, endpoint: Endpoint) -> frozenset[str]:
    """What this model refused before."""
    return EVERY_FORM.intersection(_read(home).get(_key(endpoint), ()))


def remember(home: Path, endpoint: Endpoint, refused: frozenset[str]) -> None:
    with _lock, contextlib.suppress(UnwritableFile):  # forgetting costs one more request
        stored = {"format": FORMAT, "refused": _read(home) | {_key(endpoint): sorted(refused)}}
        write_atomically(_path(home), json.dumps(stored, indent=2).encode())


def _path(home: Path) -> Path:
    return home / "model-parameters.json"


def _key(endpoint: Endpoint) -> str:
    return f"{endpoint.url} {endpoint.model} {endpoint.api_version}".strip()


def _read(home: Path) -> dict[str, list[str]]:
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        stored = json.loads(_path(home).read_bytes())
        if stored["format"] == FORMAT:
            return {key: list(map(str, forms)) for key, forms in stored["refused"].items()}
    return {}
