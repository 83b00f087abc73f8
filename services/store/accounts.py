"""Users, and the secrets by which they are known: passwords, sessions and tokens."""

import hashlib
import re
import secrets
import threading
import unicodedata
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from itertools import count
from typing import Any, Literal

import sqlalchemy as sa
from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from services.store.tables import credentials, log_records, users
from utils.database import Database, new_id, utc_now
from utils.errors import Conflict, NotFound, SpecdeskError

SHORTEST_PASSWORD = 10
LONGEST_PASSWORD = 1024
LONGEST_NAME = 120
MOST_TOKENS = 50
TOKEN_PREFIX = "specdesk_"
_NAME = re.compile(rf"\w[\w.@+'-]{{0,{LONGEST_NAME - 1}}}")
_NOTE_USE_EVERY = timedelta(minutes=10)
_LOCK = 4

Kind = Literal["session", "token"]

_hasher = PasswordHasher()
_hashing = threading.Semaphore(2)  # Each hash takes 64 MB.


@dataclass(frozen=True, slots=True)
class User:
    id: str
    name: str
    admin: bool = False
    disabled: bool = False
    has_password: bool = False


LOCAL_USER = User("local", "local", admin=True)
"""Whoever sits at the computer, where there is no login. Nobody can sign in as this user."""


@dataclass(frozen=True, slots=True)
class Token:
    name: str
    created_at: datetime
    used_at: datetime | None
    expires_at: datetime | None


class Accounts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, name: str, password: str | None, admin: bool = False) -> User:
        """Without a password, the account is a program's, and has only tokens."""
        if not _NAME.fullmatch(name := folded(name)):
            raise SpecdeskError(
                f"{name[:LONGEST_NAME]!r} cannot be a user's name.",
                f"Use up to {LONGEST_NAME} letters, digits and . @ + - _, with no space.",
            )
        hashed = None if password is None else _hash(password)
        try:
            with self._database.write() as connection:
                return _insert(connection, name=name, password_hash=hashed, admin=admin)
        except sa.exc.IntegrityError:
            raise Conflict(f"The name {name} is taken.", "Choose another.") from None

    def get(self, user_id: str) -> User:
        if row := self._row(users.c.id == user_id):
            return _user(row)
        raise NotFound("There is no such user.")

    def named(self, name: str) -> User:
        if row := self._row(users.c.name == folded(name), users.c.id != LOCAL_USER.id):
            return _user(row)
        raise NotFound(f"There is no user {name!r}.", "`specdesk user list` shows them.")

    def everyone(self) -> list[User]:
        query = sa.select(users).where(users.c.id != LOCAL_USER.id).order_by(users.c.name)
        with self._database.read() as connection:
            return [_user(row) for row in connection.execute(query)]

    def set_flags(self, user_id: str, **flags: bool) -> None:
        """`admin` and `disabled`."""
        with self._database.write() as connection:
            connection.execute(users.update().where(users.c.id == user_id), flags)

    def set_password(self, user_id: str, password: str, keep_session: str = "") -> None:
        """Signs the user out everywhere, but for the session whose secret is given."""
        values = {"password_hash": _hash(password)}
        others = (*_held_by(user_id, "session"), credentials.c.sha256 != _digest(keep_session))
        with self._database.write() as connection:
            connection.execute(users.update().where(users.c.id == user_id), values)
            connection.execute(credentials.delete().where(*others))

    def remove(self, user_id: str) -> None:
        """With every row that is theirs. Delete their jobs first: checkpoints have no owner."""
        with self._database.write() as connection:
            connection.execute(log_records.delete().where(log_records.c.owner_id == user_id))
            connection.execute(users.delete().where(users.c.id == user_id))

    def check_password(self, name: str, password: str) -> User | None:
        """Takes as long for a name that does not exist as for a wrong password."""
        row = self._row(users.c.name == folded(name), ~users.c.disabled)
        hashed = (row and row.password_hash) or _decoy()
        try:
            with _hashing:
                _hasher.verify(hashed, _normal(password[: LONGEST_PASSWORD + 1]))
        except (VerificationError, InvalidHashError):
            return None
        return _user(row) if row else None

    def for_identity(self, issuer: str, subject: str, name: str) -> User:
        """The user whom a provider vouches for, made at the first visit.

        A name is only a label. It never links to an existing account, since some providers let
        people choose theirs.
        """
        name = re.sub(r"[^\w.@+'-]+", "-", folded(name)).strip(".@+'-")[: LONGEST_NAME - 6]
        known = sa.select(users).where(users.c.issuer == issuer, users.c.subject == subject)
        with self._database.write() as connection:
            self._database.exclude_others(connection, _LOCK)
            if row := connection.execute(known).first():
                return _user(row)
            taken = set(connection.scalars(sa.select(users.c.name)))
            names = (f"{name or 'user'}{f'-{n}' if n > 1 else ''}" for n in count(1))
            free = next(name for name in names if name not in taken)
            return _insert(connection, name=free, issuer=issuer, subject=subject, admin=False)

    def issue(self, user_id: str, kind: Kind, name: str = "", life: timedelta | None = None) -> str:
        """A new secret. It is never known again."""
        secret = TOKEN_PREFIX + secrets.token_urlsafe(32)
        name, now = " ".join(name.split()), utc_now()
        row = {"id": new_id(), "owner_id": user_id, "kind": kind, "name": name}
        times = {"created_at": now, "expires_at": now + life if life else None}
        with self._database.write() as connection:
            connection.execute(credentials.delete().where(credentials.c.expires_at < now))
            if kind == "token":
                held = sa.select(credentials.c.name).where(*_held_by(user_id, kind))
                _check_token_name(name, list(connection.scalars(held)))
            connection.execute(credentials.insert(), row | times | {"sha256": _digest(secret)})
        return secret

    def identify(self, kind: Kind, secret: str) -> User | None:
        now, this = utc_now(), credentials.c.sha256 == _digest(secret)
        fresh = credentials.c.expires_at.is_(None) | (credentials.c.expires_at > now)
        query = sa.select(users, credentials.c.used_at).join(credentials)
        query = query.where(this, fresh, credentials.c.kind == kind, ~users.c.disabled)
        with self._database.read() as connection:
            row = connection.execute(query).first()
        if row and (row.used_at is None or now - row.used_at > _NOTE_USE_EVERY):
            with self._database.write() as connection:
                connection.execute(credentials.update().where(this), {"used_at": now})
        return _user(row) if row else None

    def end_session(self, secret: str) -> None:
        this = (credentials.c.sha256 == _digest(secret), credentials.c.kind == "session")
        with self._database.write() as connection:
            connection.execute(credentials.delete().where(*this))

    def tokens(self, user_id: str) -> list[Token]:
        columns = (credentials.c[name] for name in ("name", "created_at", "used_at", "expires_at"))
        query = sa.select(*columns).where(*_held_by(user_id, "token")).order_by("created_at")
        with self._database.read() as connection:
            return [Token(*row) for row in connection.execute(query)]

    def revoke(self, user_id: str, name: str) -> None:
        this = (*_held_by(user_id, "token"), credentials.c.name == name)
        with self._database.write() as connection:
            if not connection.execute(credentials.delete().where(*this)).rowcount:
                raise NotFound(f"There is no token named {name!r}.")

    def _row(self, *conditions: Any) -> "sa.Row[Any] | None":
        with self._database.read() as connection:
            return connection.execute(sa.select(users).where(*conditions)).first()


def _user(row: "sa.Row[Any]") -> User:
    return User(row.id, row.name, row.admin, row.disabled, row.password_hash is not None)


def _insert(connection: sa.Connection, **values: Any) -> User:
    row = {"id": new_id(), "disabled": False, "created_at": utc_now(), **values}
    return _user(connection.execute(users.insert().returning(users), row).one())


def _held_by(user_id: str, kind: Kind) -> tuple[Any, Any]:
    return credentials.c.owner_id == user_id, credentials.c.kind == kind


def _check_token_name(name: str, held: list[str]) -> None:
    if not 0 < len(name) <= LONGEST_NAME:
        raise SpecdeskError("A token needs a short name.", "Name it for the program that uses it.")
    if name in held:
        raise Conflict(f"There is already a token named {name!r}.", "Revoke it, or choose another.")
    if len(held) >= MOST_TOKENS:
        raise Conflict(f"A user may have {MOST_TOKENS} tokens.", "Revoke one.")


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().lower()


def _normal(password: str) -> bytes:
    """Keyboards differ in how they spell an accented letter."""
    return unicodedata.normalize("NFKC", password).encode(errors="replace")


def _hash(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise SpecdeskError(
            f"A password has {SHORTEST_PASSWORD} to {LONGEST_PASSWORD:,} characters.",
            "A few unrelated words make a good one.",
        )
    with _hashing:
        return _hasher.hash(_normal(password))


@cache
def _decoy() -> str:
    return _hash(secrets.token_urlsafe(32))


def _digest(secret: str) -> str:
    """Our secrets are random and long, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
