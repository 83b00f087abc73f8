"""A scripted model that plays each member of the research team, and a small office to read."""

import re

from core.index.index import FileIndex
from core.index.keeper import Keeper
from prompts import load_prompt
from tests.model_server import says
from tests.search.conftest import write

QUESTION = "What do our past specifications say about condensing boiler turndown?"
TURNDOWN = "The burner shall have a turndown of at least 10:1 on the Kestrel project."
FILES = {
    "mill.pdf": f"SECTION 23 52 16 - CONDENSING BOILERS\n\nA. {TURNDOWN}",
    "harbor.txt": "CONDENSING BOILERS\n\n"
    "A. Each boiler shall be vented in stainless steel, with a slope of 1/4 inch in each foot.\n"
    "B. The heat exchanger's warranty shall run for ten years <img src=x onerror=alert(1)>.\n",
    "pumps.txt": "PUMPS\n\nA. The warranty of each pump shall run for two years.",
}
TOPICS = {"Turndown": "boiler turndown", "Venting": "boiler vent", "Warranty": "boiler warranty"}


def index_office(home, folder):
    for name, text in FILES.items():
        write(folder / name, text)
    index = FileIndex(home)
    with Keeper(index.names, watch=False):
        assert index.wait(index.folders.add(folder), 120, contents=True)


def plan(topics):
    return {"topics": [{"title": title, "queries": [query]} for title, query in topics.items()]}


def marks(low, *feedback):
    advice = [{"topic": topic, "advice": text} for topic, text in feedback]
    return {"coverage": 5, "accuracy": 4, "depth": low, "feedback": advice}


def draft(*sentences):
    return {"sentences": [{"text": text, "evidence": list(ids)} for text, *ids in sentences]}


def echo(request):
    """A faithful writer: the last sentence of each passage."""
    given = re.findall(r"(?m)^(E\d+): \(.*?\) (.*)$", request.material)
    return draft(*((quote.rpartition(". ")[2], one) for one, quote in given))


USUAL = {
    "plan": plan(TOPICS),
    "sift": lambda request: {"keep": re.findall(r"(?m)^P\d+", request.material)},
    "critique": marks(4),
    "revise": {"searches": []},
    "section": echo,
    "summary": draft(("The burner needs a turndown of at least 10:1.", "E1")),
}


class Team:
    """A part is a reply, a function that gives one, or a list of them whose last repeats."""

    def __init__(self, server, **parts):
        self._server, self._parts = server, USUAL | parts
        self._names = {load_prompt(f"research_{part}"): part for part in USUAL}
        server.script(self._play)

    def told(self, part):
        asked = self._server.requests
        return [one.material for one in asked if self._names[one.instructions] == part]

    def _play(self, request):
        reply = self._parts[part := self._names[request.instructions]]
        if isinstance(reply, list):
            reply = reply[min(len(self.told(part)), len(reply)) - 1]
        reply = reply(request) if callable(reply) else reply
        return reply if hasattr(reply, "status") else says(reply)(request)
