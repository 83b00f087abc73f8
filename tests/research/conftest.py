import pytest

from agents.research import graph
from agents.research.hosts import foreground
from agents.research.inquiry import Inquiry, Means
from core.index.index import FileIndex
from core.review.catalogue import load_catalogue
from mcp_servers import everything, research
from services.search_session import ToolRefused
from services.web.settings import load_web_settings
from tests.research.team import QUESTION, index_office
from tests.tool_client import Refused, caller
from utils.settings import Settings


@pytest.fixture
def call(site, specdesk_home, monkeypatch):
    """Calls the `research` server, whose outside world is `site` and whose rests are short."""
    for name in ("arxiv.REST_SECONDS", "scholar.REST_SECONDS", "calls.FIRST_PAUSE"):
        monkeypatch.setattr(f"services.web.{name}", 0.01)
    monkeypatch.setattr("mcp_servers.literature.ENGINE_SECONDS", 0.01)
    return lambda tool, **arguments: caller(
        research.build_server(specdesk_home, load_web_settings())
    )(tool, **arguments)


@pytest.fixture(scope="session")
def indexed_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("research")
    index_office(home, tmp_path_factory.mktemp("office").resolve())
    return home


@pytest.fixture
def ask(indexed_home, call, model_server):
    """Runs the real graph over the real servers, which are in this process to save their start."""
    index = FileIndex(indexed_home)
    servers = {"everything": caller(everything.build_server(index.search)), "research": call}

    def use(server, tool, arguments):
        try:
            return servers[server](tool, **arguments)
        except Refused as error:
            raise ToolRefused(str(error)) from None

    def ask(question=QUESTION, sources=("local",), model=True, progress=None, **options):
        settings = model_server.settings() if model else Settings(model_server.home)
        inquiry = Inquiry(question, sources, **options)
        with foreground(inquiry, settings, progress) as host:
            means = Means(settings, host, load_catalogue(), index.contents, use)
            return graph.research(inquiry, means)

    return ask
