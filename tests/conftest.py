"""Every test gets a data folder of its own, and sees no key, endpoint or `.env` of the user's."""

import os

import pytest

MODEL_VARIABLES = (
    "AZURE_OPENAI_API_KEY",
    "AZURE_OPENAI_ENDPOINT",
    "AZURE_DEPLOYMENT_NAME",
    "AZURE_OPENAI_API_VERSION",
    "OPENAI_BASE_URL",
    "OPENAI_API_KEY",
    "OPENAI_MODEL",
)
OUR_PREFIXES = ("SPECDESK_", "OPENAI_", "AZURE_", "EVERYTHING_", "SERPER_", "SEMANTIC_")


def _isolate(patch, home):
    for name in [name for name in os.environ if name.startswith(OUR_PREFIXES)]:
        patch.delenv(name)
    # Empty, not absent: that also hides a `.env` from processes started in the checkout.
    for name in MODEL_VARIABLES:
        patch.setenv(name, "")
    patch.setenv("SPECDESK_HOME", str(home))
    patch.setenv("SPECDESK_WEB", "off")  # A test that needs the web brings a server of its own.


@pytest.fixture(scope="session", autouse=True)
def ambient_model_variables(tmp_path_factory):
    """Isolates fixtures that outlive a test. Gives the live tests the variables that it hid."""
    hidden = {name: os.environ.get(name, "") for name in MODEL_VARIABLES}
    with pytest.MonkeyPatch.context() as patch:
        _isolate(patch, tmp_path_factory.mktemp("home"))
        yield hidden


@pytest.fixture(autouse=True)
def specdesk_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    _isolate(monkeypatch, home)
    monkeypatch.chdir(tmp_path_factory.mktemp("cwd"))
    return home


@pytest.fixture
def model_server(specdesk_home, monkeypatch):
    """A scripted model on loopback; see tests/model_server.py."""
    from tests.model_server import ModelServer

    monkeypatch.setattr("services.model.client.FIRST_PAUSE", 0.01)
    server = ModelServer(specdesk_home)
    yield server
    server.stop()


@pytest.fixture
def logged():
    """A function that returns the log's records since the test began."""
    from utils.logs import feed

    _, cursor = feed.since()
    return lambda: feed.since(cursor)[0]


@pytest.fixture
def store(specdesk_home):
    """The store of this test's data folder, on SQLite."""
    from services.store import open_store
    from utils.settings import load_settings

    with open_store(load_settings()) as opened:
        yield opened


@pytest.fixture(scope="session")
def postgres():
    """A real PostgreSQL; see tests/servers.py."""
    from tests.servers import Postgres

    with Postgres() as server:
        yield server


@pytest.fixture
def site(specdesk_home, monkeypatch):
    """The web, as far as a test can reach it; see tests/web_server.py."""
    from tests.web_server import WebServer

    server = WebServer()
    for name, value in server.variables().items():
        monkeypatch.setenv(name, value)
    yield server
    server.close()
