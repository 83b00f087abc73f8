import pytest

from mcp_servers import research
from services.web.settings import load_web_settings
from tests.tool_client import caller


@pytest.fixture
def call(site, specdesk_home, monkeypatch):
    """Calls the `research` server, whose outside world is `site` and whose rests are short."""
    for name in ("arxiv.REST_SECONDS", "scholar.REST_SECONDS", "calls.FIRST_PAUSE"):
        monkeypatch.setattr(f"services.web.{name}", 0.01)
    monkeypatch.setattr("mcp_servers.literature.ENGINE_SECONDS", 0.01)
    return lambda tool, **arguments: caller(
        research.build_server(specdesk_home, load_web_settings())
    )(tool, **arguments)
