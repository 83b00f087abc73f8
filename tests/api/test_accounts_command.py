import io

import pytest
import sqlalchemy as sa

from app.cli import main
from services.library import library_folder
from services.store.jobs import NewJob
from services.store.tables import metadata


@pytest.fixture
def run(monkeypatch, capsys):
    def run(line, typed="", code=0):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        assert main(line.split()) == code
        captured = capsys.readouterr()
        return captured.err if code else captured.out

    return run


def test_an_account_from_its_making_to_its_removal(run, store, specdesk_home):
    assert "10 to" in run("user add ann", "short\n", code=2)
    run("user add Ann --admin", "a long password\r\n")
    ann = store.accounts.check_password("ann", "a long password")
    assert ann.admin
    token = run("token add ann nightly --days 30").strip()
    assert store.accounts.identify("token", token) == ann
    assert "nightly" in run("token list ann")

    run("user set ann --no-admin --no-enabled")
    assert run("user list").split()[-2:] == ["disabled,", "password"]
    run("user set ann --enabled")
    run("user password ann", "another password\n")
    assert not store.accounts.check_password("ann", "another password").admin
    run("token remove ann nightly")
    assert store.accounts.identify("token", token) is None

    file = store.files.put(ann.id, "a.pdf", b"content")
    store.jobs.add(ann.id, NewJob("compare", "", files=[(file.id, None)]))
    library = library_folder(specdesk_home, ann.id)
    (library / "older").mkdir(parents=True)
    assert "--yes" in run("user remove ann", code=2)
    run("user remove ann --yes")
    with store.database.read() as connection:
        filled = [name for name, t in metadata.tables.items() if connection.scalar(sa.select(t))]
    assert (filled, library.exists()) == (["users"], False)
    assert "no user 'ann'" in run("token list ann", code=2)


def test_a_worker_without_a_broker_says_that_none_is_needed(run):
    assert "runs its jobs itself" in run("worker", code=2)


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({"BROKER_URL": "redis://127.0.0.1"}, "Also set SPECDESK_DATABASE_URL"),
        ({"BROKER_URL": "amqp://127.0.0.1"}, "not the address of a Redis"),
        ({"PUBLIC_URL": "https://desk.invalid/specdesk"}, "with no path"),
        ({"PUBLIC_URL": "https://desk.invalid"}, "specdesk user add"),
        ({"OIDC_ISSUER": "https://id.invalid"}, "SECRET and SPECDESK_PUBLIC_URL"),
        ({"UPLOAD_MB": "lots"}, "SPECDESK_UPLOAD_MB is set to 'lots'"),
    ],
)
def test_a_bad_setting_stops_the_start_and_names_its_remedy(run, monkeypatch, variables, words):
    for name, value in variables.items():
        monkeypatch.setenv(f"SPECDESK_{name}", value)
    assert words in run("serve --port 0", code=2)
