"""Steps for the scripted model that stream, and that call tools."""

import json
import re

from tests.model_server import Response

USAGE = {"prompt_tokens": 100, "completion_tokens": 20}


def streams(deltas, finish, usage=USAGE):
    """As hosted models do: a chunk with no choice, the pieces, the reason, then the usage."""
    choices = [{"delta": delta} for delta in deltas] + [{"delta": {}, "finish_reason": finish}]
    chunks = [{"choices": []}, *({"choices": [{"index": 0, **one}]} for one in choices)]
    lines = [json.dumps(one, ensure_ascii=False) for one in [*chunks, {"usage": usage}]]
    body = "".join(f"data: {line}\n\n" for line in [*lines, "[DONE]"]).encode()
    return Response(body=body, headers={"Content-Type": "text/event-stream"})


def writes(text, finish="stop", usage=USAGE):
    """`text` may be a function of the request."""

    def step(request):
        words = re.findall(r"\S+\s*|\s+", text(request) if callable(text) else text)
        return streams([{"content": word} for word in words], finish, usage)

    return step


def calls(*named, usage=USAGE):
    """Each is a tool's name and its arguments: a dict, raw text or a function of the request."""

    def step(request):
        deltas = []
        for index, (name, arguments) in enumerate(named):
            given = arguments(request) if callable(arguments) else arguments
            text = given if isinstance(given, str) else json.dumps(given)
            call_id = f"call_{len(request.body['messages'])}_{index}"
            parts = [{"id": call_id, "type": "function", "function": {"name": name}}]
            parts += [{"function": {"arguments": half}} for half in (text[:5], text[5:])]
            deltas += [{"tool_calls": [{"index": index, **part}]} for part in parts]
        return streams(deltas, "tool_calls", usage)

    return step


def call(tool, **arguments):
    return calls((tool, arguments))


def results(request):
    """What the tools have answered so far."""
    told = (one["content"] for one in request.body["messages"] if one["role"] == "tool")
    return [
        json.loads(text) if text.startswith("{") and text.endswith("}") else text for text in told
    ]


def draft_of(request):
    """For a facade that changes nothing."""
    return request.material.partition("\nDraft:\n")[2]


def answers(text):
    """The agent's last step and the facade's."""
    return writes(text), writes(draft_of)


def check_and_plot(attribute):
    """A model that knows nothing but what its tools tell it."""

    def first_found(request):
        return results(request)[0]["results"][0]["path"]

    def papers(request):
        companions = [one["path"] for one in results(request)[1]["results"]]
        return {"files": [first_found(request), *companions]}

    def chart(request):
        return {
            "kind": "bar",
            "file": results(request)[-1]["figures"]["file"],
            "x": "Tag",
            "y": ["Scheduled", "Submitted"],
            "where": {"Attribute": attribute},
            "title": f"Scheduled and submitted {attribute}",
        }

    def verdict(request):
        worst = [one for one in results(request)[2]["findings"] if one["status"] == "deviates"]
        rows = (f"| {one['tag']} | {one['attribute']} | {one['reason']} |" for one in worst)
        return "**Revise and resubmit.**\n\n| Tag | Item | Why |\n|---|---|---|\n" + "\n".join(rows)

    return (
        call("find_files", query="boiler submittal"),
        calls(("find_files", lambda request: {"companions_of": first_found(request)})),
        calls(("compare_files", papers)),
        calls(("generate_plot", chart)),
        *answers(verdict),
    )
