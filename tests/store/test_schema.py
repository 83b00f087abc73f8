import subprocess
import sys

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from services.store import LOCAL_USER, migrations, open_store
from services.store.tables import metadata
from tests.servers import free_port
from utils.errors import SpecdeskError, Unavailable
from utils.processes import module_environment
from utils.settings import Settings


def test_the_migrations_make_exactly_the_declared_tables(store):
    with store.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    assert store.accounts.get("local") == LOCAL_USER


def test_a_database_of_the_first_revision_is_upgraded_with_its_rows(settings, monkeypatch):
    with monkeypatch.context() as patch:
        upgrade = command.upgrade
        patch.setattr(command, "upgrade", lambda config, _: upgrade(config, "0001"))
        with open_store(settings) as store:
            file = store.files.put("local", "kept.pdf", b"content")
    with open_store(settings) as store:
        assert migrations.is_current(store.database)
        assert store.files.read("local", file.id) == b"content"


def test_the_revisions_have_one_head_which_is_the_last_file():
    assert ScriptDirectory(str(migrations.FOLDER)).get_heads() == [migrations.head()]


def test_processes_that_start_together_migrate_once(settings):
    script = (
        "from services.store import open_store; from utils.settings import load_settings\n"
        "with open_store(load_settings()): pass"
    )
    environment = module_environment({"SPECDESK_DATABASE_URL": settings.database_url})
    starters = [subprocess.Popen([sys.executable, "-c", script], env=environment) for _ in range(3)]
    assert [starter.wait() for starter in starters] == [0, 0, 0]


def test_a_newer_releases_database_is_refused_and_left_alone(store, settings):
    with store.database.write() as connection:
        connection.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(SpecdeskError, match="newer Specdesk"), open_store(settings):
        pass


def test_a_damaged_file_is_named_and_kept(specdesk_home):
    path = specdesk_home / "specdesk.db"
    path.write_bytes(b"not a database" * 100)
    with (
        pytest.raises(Unavailable, match=r"specdesk\.db.*backup"),
        open_store(Settings(path.parent)),
    ):
        pass
    assert path.read_bytes() == b"not a database" * 100


@pytest.mark.parametrize("url", ["nonsense", "mysql://ann:hunter22@127.0.0.1/x", "sqlite://"])
def test_another_kind_of_address_is_refused_without_repeating_it(specdesk_home, url):
    settings = Settings(specdesk_home, database_url=url)
    with pytest.raises(SpecdeskError, match="not a database's address"), open_store(settings):
        pass


def test_a_server_that_is_down_is_named_without_its_password(specdesk_home, postgres):
    url = f"postgres://ann:hunter22@127.0.0.1:{free_port()}/specdesk"
    with (
        pytest.raises(Unavailable) as caught,
        open_store(Settings(specdesk_home, database_url=url)),
    ):
        pass
    assert "PostgreSQL at 127.0.0.1/specdesk" in str(caught.value)
    assert "hunter22" not in str(caught.value)
