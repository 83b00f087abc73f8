"""One desk with a login, a scripted model and the example's folder in its index."""

import contextlib
import os

import pytest

from core.index.index import FileIndex
from services.sandbox import bubblewrap
from services.store import open_store
from tests.api.conftest import Person
from tests.desk.conftest import browser  # noqa: F401
from tests.hosting import EXAMPLE, Server
from tests.model_server import ModelServer, says
from tests.servers import PATIENCE_SECONDS, free_port
from utils.settings import Settings


class Model(ModelServer):
    """The script is the assistant's. What other agents ask is answered by `otherwise`."""

    otherwise = staticmethod(says({}))

    def respond(self, request):
        return super().respond(request) if request.body.get("stream") else self.otherwise(request)


@pytest.fixture(scope="session")
def office(tmp_path_factory):
    home, port = tmp_path_factory.mktemp("assistant"), free_port()
    model, index = Model(home), FileIndex(home)
    tickets = index.folders.add(EXAMPLE[0].parent)
    options = {"port": port, "public_url": f"http://127.0.0.1:{port}", "summary_tokens": 4000}
    with open_store(Settings(home)) as store:
        token = store.accounts.issue(store.accounts.add("first", Person.password).id, "token", "t")
        with Server(home, environment=model.variables(), workers=1, web="off", **options) as server:
            server.store, server.model = store, model
            with server.client(token) as api:
                api.get("/tools").raise_for_status()  # The search server keeps the index.
            assert index.wait(tickets, PATIENCE_SECONDS, contents=True)
            yield server
    model.stop()


@pytest.fixture
def model(office):
    office.model.requests.clear()
    yield office.model
    office.model.otherwise = Model.otherwise


@pytest.fixture
def person(office):
    with contextlib.ExitStack() as stack:
        yield lambda admin=False: Person(office, stack, admin)


@pytest.fixture(params=["bubblewrap", "monty"])
def sandbox(request, monkeypatch):
    if request.param == "bubblewrap" and not bubblewrap.works():
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("bubblewrap is not installed, or may not make namespaces")
    monkeypatch.setenv("SPECDESK_SANDBOX", request.param)
    return request.param
