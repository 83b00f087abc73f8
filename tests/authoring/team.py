"""A scripted model that plays each member of the authoring team."""

import re

from prompts import load_prompt
from tests.model_server import says

PROMPTS = {
    "structure": "structurizer",
    "plan": "planner",
    "questions": "coauthor_questions",
    "answer": "answerer",
    "outline": "coauthor_outline",
    "section": "coauthor_section",
    "review": "reviewer",
}


def heading_of(request):
    return re.search(r"write this section: ([^:]+):", request.material)[1]


USUAL = {
    "structure": {"title": "Boiler memo", "filename": "boiler-memo", "kind": "memo"},
    "plan": {"file_searches": [], "web_searches": [], "pictures": []},
    "questions": {"questions": []},
    "answer": {"source": "", "quote": "", "answer": "Natural gas."},
    "outline": {"sections": [{"heading": "Summary"}, {"heading": "Capacity"}]},
    "section": lambda request: f"This is about the {heading_of(request).lower()}.",
    "other": "No comment.",
    "review": {"score": 8, "feedback": []},
}


class Team:
    """A part is a reply, a function that gives one, or a list of them whose last repeats."""

    def __init__(self, server, **parts):
        self._server = server
        self._parts = {
            name: list(part) if isinstance(part, list) else [part]
            for name, part in (USUAL | parts).items()
        }
        server.script(self._reply)

    def told(self, part):
        """What each request to this member held."""
        return [one.material for one in self._server.requests if _part(one) == part]

    def _reply(self, request):
        replies = self._parts[_part(request)]
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        reply = reply(request) if callable(reply) else reply
        return reply if hasattr(reply, "status") else says(reply)(request)


def _part(request):
    known = {load_prompt(name): part for part, name in PROMPTS.items()}
    return known.get(request.instructions, "other")
