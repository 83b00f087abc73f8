import pytest

from services.store import open_store
from utils.settings import Settings


@pytest.fixture(params=["sqlite", "postgresql"])
def settings(request, specdesk_home):
    if request.param == "sqlite":
        return Settings(specdesk_home)
    return Settings(specdesk_home, database_url=request.getfixturevalue("postgres").new_database())


@pytest.fixture
def store(settings):
    """Each test here runs on both databases."""
    with open_store(settings) as opened:
        yield opened


@pytest.fixture
def ann(store):
    return store.accounts.add("ann", None).id


@pytest.fixture
def bob(store):
    return store.accounts.add("bob", None).id
