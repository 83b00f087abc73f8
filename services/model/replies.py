"""From a reply's class to its JSON schema, and from a completion back to the class."""

import json
import re
from typing import Any, TypeVar

from pydantic import BaseModel

from services.model.errors import ModelError

Reply = TypeVar("Reply", bound=BaseModel)

_THINKING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)


def strict_schema(shape: type[BaseModel]) -> dict[str, Any]:
    """The schema as strict mode wants it: every field required, no others, no defaults.

    A default in the class still serves when a model without strict mode leaves a field out.
    """
    schema = shape.model_json_schema()
    for definition in (schema, *schema.get("$defs", {}).values()):
        fields = definition.get("properties", {})
        for node in (definition, *fields.values()):
            for decoration in ("title", "description", "default"):
                node.pop(decoration, None)
        if fields:
            definition.update(required=list(fields), additionalProperties=False)
    return schema


def parse_prose(completion: Any) -> tuple[str, bool]:
    """The completion's text, and whether the model reached its end."""
    try:
        choice = completion["choices"][0]
        text = _THINKING.sub("", _message(choice)["content"]).strip()
    except (LookupError, TypeError, AttributeError) as error:
        raise ModelError("The model's reply held no text.") from error
    if not text or text.startswith("<think>"):
        raise ModelError("The model's reply held no text.", "Raise SPECDESK_MAX_OUTPUT_TOKENS.")
    return text, choice.get("finish_reason") != "length"


def _message(choice: Any) -> Any:
    message = choice.get("message") or {}
    if choice.get("finish_reason") == "content_filter" or message.get("refusal"):
        raise ModelError("The model declined to answer.")
    return message


def parse_reply(completion: Any, shape: type[Reply]) -> Reply:
    """The completion's answer, or a ModelError that says why there is none."""
    try:
        choice = completion["choices"][0]
        message = _message(choice)
        if choice.get("finish_reason") == "length":
            raise ModelError(
                "The model's reply was cut off.",
                "Raise SPECDESK_MAX_OUTPUT_TOKENS, or the server's context size.",
            )
        # Without a schema, models think aloud first or wrap the object in prose or a code block.
        text = _THINKING.sub("", message["content"])
        found, _ = json.JSONDecoder().raw_decode(text, text.index("{"))
        if not found.keys() & shape.model_fields.keys():
            raise ValueError("none of the fields")
        return shape.model_validate(found)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ModelError(
            "The model's reply was not in the form asked for.",
            "If this recurs, choose a model that supports JSON schemas.",
        ) from error
