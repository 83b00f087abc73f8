"""One desk with a login and small limits, and people who use it."""

import contextlib
import itertools
import json

import pytest

from services.store import open_store
from tests.api.provider import CLIENT, SECRET, Provider
from tests.desk.conftest import browser  # noqa: F401
from tests.hosting import Server
from tests.jobs.conftest import gate  # noqa: F401
from tests.servers import free_port
from utils.settings import Settings

_numbers = itertools.count(1)


@pytest.fixture(scope="session")
def provider():
    with Provider() as server:
        yield server


@pytest.fixture(scope="session")
def office(tmp_path_factory, provider):
    home, port = tmp_path_factory.mktemp("office"), free_port()
    limits = {"upload_mb": 1, "storage_mb": 2, "user_queue_limit": 2, "rate_limit": 1500}
    open_id = {"oidc_issuer": provider.issuer, "oidc_allowed": "firm.invalid"}
    open_id |= {"oidc_client_id": CLIENT, "oidc_client_secret": SECRET}
    address = {"port": port, "public_url": f"http://127.0.0.1:{port}"}
    with (
        Server(home, probe=True, workers=1, **address, **limits, **open_id) as server,
        open_store(Settings(home)) as server.store,
    ):
        yield server


class Person:
    """`api` has their token. `page` has their cookie, and `call` does what their browser would."""

    password = "a password for tests"

    def __init__(self, office, stack, admin):
        accounts = office.store.accounts
        self.user = accounts.add(f"user{next(_numbers)}", self.password, admin)
        self.token = accounts.issue(self.user.id, "token", "tests")
        self.api = stack.enter_context(office.client(self.token))
        self.page = stack.enter_context(office.client())
        self.page.cookies["specdesk_session"] = accounts.issue(self.user.id, "session")

    def join(self, handler, *data, session="window", **event):
        """Queue a handler of the page, named as in Python."""
        events = self.page.get("/config").json()["dependencies"]
        index = next(one["id"] for one in events if one["api_name"] == handler)
        body = {"fn_index": index, "data": data, "session_hash": session, "event_data": event}
        return self.page.post("/gradio_api/queue/join", json=body)

    def listen(self, session="window"):
        """All that the server sends to a window, as text."""
        return self.page.get("/gradio_api/queue/data", params={"session_hash": session}).text

    def call(self, handler, *data, **event):
        self.join(handler, *data, **event).raise_for_status()
        said = self.listen()
        assert '"success":true' in said, said
        return said

    def drop(self, path):
        """Returns the file as the page would pass it to a handler."""
        sent = {"files": (path.name, path.read_bytes())}
        [stored] = json.loads(self.page.post("/gradio_api/upload", files=sent).content)
        return {"path": stored, "meta": {"_type": "gradio.FileData"}}


@pytest.fixture
def person(office):
    with contextlib.ExitStack() as stack:
        yield lambda admin=False: Person(office, stack, admin)
