import io
import random
from datetime import timedelta

import pytest
import sqlalchemy as sa

from services.store.files import CHUNK_BYTES, safe_name
from services.store.tables import credentials, users
from utils.errors import Conflict, NotFound, SpecdeskError, TooLarge
from utils.logs import Log, on_behalf_of, redact

PASSWORD = "corréct horse"


def test_a_file_of_several_chunks_comes_back_whole_and_is_stored_once(store, ann, tmp_path):
    content = random.Random(0).randbytes(2 * CHUNK_BYTES + 5)
    file = store.files.put(ann, "../big.pdf", io.BytesIO(content))
    assert store.files.put(ann, "big.pdf", content, quota_bytes=0) == file
    assert store.files.copy_to(ann, file.id, tmp_path) == tmp_path / "big.pdf"
    assert (tmp_path / "big.pdf").read_bytes() == content
    assert store.files.read(ann, store.files.put(ann, "empty", b"").id) == b""
    assert store.files.sweep() == 0


def test_size_and_quota_are_held_to(store, ann, bob):
    store.files.put(ann, "a", b"12345", quota_bytes=8)
    store.files.put(bob, "a", b"12345", quota_bytes=8)
    with pytest.raises(TooLarge, match="History"):
        store.files.put(ann, "b", b"12345", quota_bytes=8)
    with pytest.raises(TooLarge, match="larger than"):
        store.files.put(ann, "c", b"12345", most_bytes=4)
    assert store.files.used_bytes(ann) == 5


def test_a_swept_file_gives_its_room_back(specdesk_home):
    from services.store import open_store
    from utils.settings import Settings

    with open_store(Settings(specdesk_home)) as store:
        store.files.put("local", "a", bytes(3 * CHUNK_BYTES), keep=timedelta(0))
        assert store.files.sweep() == 1
        store.database.release_space()
    assert (specdesk_home / "specdesk.db").stat().st_size < CHUNK_BYTES


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("C:\\Projects\\M-601.pdf", "M-601.pdf"),
        ("..", "file"),
        ("", "file"),
        ("a:b\n?.pdf ", "a_b__.pdf"),
        ("NUL.pdf", "_NUL.pdf"),
        ("null.pdf", "null.pdf"),
        ("锅" * 300 + ".docx", "锅" * 65 + ".docx"),
    ],
)
def test_a_name_suits_every_host(given, kept):
    assert safe_name(given) == kept


def test_secrets_are_kept_only_as_hashes_and_stop_working_when_they_should(store):
    accounts = store.accounts
    user = accounts.add("Ann", PASSWORD)
    assert accounts.check_password(" ANN", "corre\u0301ct horse") == user
    assert accounts.check_password("ann", "wrong") is None
    assert accounts.check_password("local", "") is None
    session, other = accounts.issue(user.id, "session"), accounts.issue(user.id, "session")
    token = accounts.issue(user.id, "token", "a program")
    with store.database.read() as connection:
        stored = str([connection.execute(sa.select(t)).all() for t in (users, credentials)])
    assert "$argon2id$" in stored
    assert not [secret for secret in (PASSWORD, session, token) if secret in stored]
    assert token not in redact(f"sent {token}")

    assert accounts.identify("token", token) == user
    assert accounts.identify("token", session) is None
    assert not accounts.identify("token", accounts.issue(user.id, "token", "old", timedelta(-1)))
    accounts.set_password(user.id, "another password", keep_session=session)
    assert [bool(accounts.identify("session", one)) for one in (session, other)] == [True, False]
    accounts.set_flags(user.id, disabled=True)
    assert accounts.identify("token", token) is None
    assert accounts.check_password("ann", "another password") is None
    accounts.set_flags(user.id, disabled=False)
    accounts.revoke(user.id, "a program")
    assert accounts.identify("token", token) is None


def test_bad_names_and_passwords_are_refused(store, ann):
    for name, password in [("a b", None), ("", None), ("cy", "short")]:
        with pytest.raises(SpecdeskError):
            store.accounts.add(name, password)
    for name in ("ANN", "local"):
        with pytest.raises(Conflict):
            store.accounts.add(name, None)
    with pytest.raises(NotFound):
        store.accounts.named("local")


def test_a_providers_user_never_becomes_the_account_of_the_same_name(store, ann):
    visitor = store.accounts.for_identity("https://issuer.invalid", "1", "Ann")
    assert (visitor.name, visitor.admin) == ("ann-2", False)
    assert store.accounts.for_identity("https://issuer.invalid", "1", "renamed") == visitor
    assert store.accounts.for_identity("https://other.invalid", "1", "ann").id != visitor.id


def test_the_log_shows_each_their_own_records(store, ann, bob):
    log = Log("Test")
    with store.logs.collecting():
        log.info("the server's")
        with on_behalf_of(ann, "a-deleted-job"):
            log.info("Ann's", pages=2)
        with on_behalf_of(bob):
            log.info("Bob's")

    def seen(user, admin=False):
        return [record.message for record in store.logs.latest(user, admin, 10)]

    assert (seen(ann), seen(bob, admin=True)) == (["Ann's"], ["the server's", "Bob's"])
    assert store.logs.of_job(ann, "a-deleted-job")[0].fields == {"pages": 2}
    assert store.logs.of_job(bob, "a-deleted-job") == []
    store.logs.prune()
    assert (seen(ann), seen(bob)) == ([], ["Bob's"])
