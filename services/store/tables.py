"""Every table. A change here needs a revision in `migrations/versions/`.

Kinds and statuses are plain text, not enumerations, so that a new one needs no migration.
"""

from typing import Any

import sqlalchemy as sa

from utils.database import Id, Json, Moment, Words

# A constraint without a name cannot be altered on SQLite.
metadata = sa.MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


def owner(**options: Any) -> sa.Column[str]:
    """Whose a row is. It is deleted with that user."""
    reference = sa.ForeignKey("users.id", ondelete="CASCADE")
    return sa.Column("owner_id", Id, reference, nullable=False, **options)


users = sa.Table(
    "users",
    metadata,
    sa.Column("id", Id, primary_key=True),
    sa.Column("name", Words, nullable=False, unique=True),  # in lower case
    sa.Column("password_hash", Words),  # null for one who signs in by OpenID Connect
    sa.Column("issuer", Words),
    sa.Column("subject", Words),
    sa.Column("admin", sa.Boolean, nullable=False),
    sa.Column("disabled", sa.Boolean, nullable=False),
    sa.Column("created_at", Moment, nullable=False),
    sa.UniqueConstraint("issuer", "subject"),
)

# Browsers' sessions and programs' tokens. Only a secret's digest is kept.
credentials = sa.Table(
    "credentials",
    metadata,
    sa.Column("id", Id, primary_key=True),
    owner(index=True),
    sa.Column("kind", Words, nullable=False),
    sa.Column("name", Words, nullable=False),
    sa.Column("sha256", Words, nullable=False, unique=True),
    sa.Column("created_at", Moment, nullable=False),
    sa.Column("used_at", Moment),
    sa.Column("expires_at", Moment),
)

# A file never changes. After `keep_until` it lives only while a foreign key points at it.
files = sa.Table(
    "files",
    metadata,
    sa.Column("id", Id, primary_key=True),
    owner(),
    sa.Column("name", Words, nullable=False),
    sa.Column("size", sa.BigInteger, nullable=False),
    sa.Column("sha256", Words, nullable=False),
    sa.Column("complete", sa.Boolean, nullable=False),  # false while its chunks are written
    sa.Column("created_at", Moment, nullable=False),
    sa.Column("keep_until", Moment, nullable=False),
    sa.Index(None, "owner_id", "sha256"),
)

file_chunks = sa.Table(
    "file_chunks",
    metadata,
    sa.Column("file_id", Id, sa.ForeignKey("files.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("content", sa.LargeBinary, nullable=False),
)

# A job with its re-runs and follow-ups. What they share points here, and goes with the last.
threads = sa.Table(
    "threads",
    metadata,
    sa.Column("id", Id, primary_key=True),
    owner(index=True),
    sa.Column("created_at", Moment, nullable=False),
)

jobs = sa.Table(
    "jobs",
    metadata,
    sa.Column("id", Id, primary_key=True),
    owner(),
    sa.Column(
        "thread_id", Id, sa.ForeignKey("threads.id", ondelete="CASCADE"), nullable=False, index=True
    ),
    sa.Column("kind", Words, nullable=False),
    sa.Column("format", sa.Integer, nullable=False),  # of the JSON columns
    sa.Column("title", Words, nullable=False),
    sa.Column("request", Words, nullable=False),
    sa.Column("options", Json, nullable=False),
    sa.Column("idempotency_key", Words),
    sa.Column("status", Words, nullable=False),
    sa.Column("plan", Json, nullable=False),  # [{"step", "status"}]
    sa.Column("current_step", Words, nullable=False),
    sa.Column("progress", sa.Double, nullable=False),
    sa.Column("questions", Json, nullable=False),  # [{"key", "text", "choices", "answer"}]
    sa.Column("summary", Words, nullable=False),
    sa.Column("error", Words),
    sa.Column("place", Words, nullable=False, server_default="any"),
    sa.Column("attempt", sa.Integer, nullable=False),  # only the latest may write
    sa.Column("crashes", sa.Integer, nullable=False),
    sa.Column("worker", Words),
    sa.Column("lease_until", Moment),
    sa.Column("last_event", sa.Integer, nullable=False),
    sa.Column("created_at", Moment, nullable=False),
    sa.Column("started_at", Moment),
    sa.Column("finished_at", Moment),
    sa.UniqueConstraint("owner_id", "idempotency_key"),
    sa.Index(None, "owner_id", "created_at"),
    sa.Index(None, "status", "created_at"),
)


def _job() -> sa.Column[str]:
    return sa.Column("job_id", Id, sa.ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True)


# Apart from `jobs`, whose rows are listed and rewritten often: a result may be megabytes.
job_results = sa.Table("job_results", metadata, _job(), sa.Column("result", Json, nullable=False))

job_files = sa.Table(
    "job_files",
    metadata,
    _job(),
    sa.Column("side", Words, primary_key=True),  # "input" or "artifact"
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("file_id", Id, sa.ForeignKey("files.id"), nullable=False, index=True),
    sa.Column("role", Words),  # an input's role, or an artifact's key
)

# Numbered under the job's row lock, so a reader that has seen N can never miss one below it.
job_events = sa.Table(
    "job_events",
    metadata,
    _job(),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("type", Words, nullable=False),
    sa.Column("data", Json, nullable=False),
    sa.Column("created_at", Moment, nullable=False),
)

# No foreign keys: records are written in batches, and may arrive after their job is deleted.
log_records = sa.Table(
    "log_records",
    metadata,
    sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
    sa.Column("owner_id", Id),  # null for the server's own
    sa.Column("job_id", Id, index=True),
    sa.Column("created_at", Moment, nullable=False),
    sa.Column("host", Words, nullable=False),
    sa.Column("level", Words, nullable=False),
    sa.Column("agent", Words, nullable=False),
    sa.Column("run", Words, nullable=False),
    sa.Column("message", Words, nullable=False),
    sa.Column("fields", Json, nullable=False),
    sa.Index(None, "owner_id", "id"),
    sqlite_autoincrement=True,
)

workers = sa.Table(
    "workers",
    metadata,
    sa.Column("id", Id, primary_key=True),
    sa.Column("slots", sa.Integer, nullable=False),
    sa.Column("alive_until", Moment, nullable=False),
)

# What every process must agree on, such as the model's endpoint.
shared_values = sa.Table(
    "shared_values",
    metadata,
    sa.Column("name", Words, primary_key=True),
    sa.Column("value", Json, nullable=False),
)

# A session is named by its user: a project, or a conversation.
memory_sessions = sa.Table(
    "memory_sessions",
    metadata,
    owner(primary_key=True),
    sa.Column("session_id", Words, primary_key=True),
    sa.Column("format", sa.Integer, nullable=False),  # of `working`
    sa.Column("working", Json, nullable=False),
    sa.Column("created_at", Moment, nullable=False),
    sa.Column("updated_at", Moment, nullable=False),
)


def _in_session() -> list[Any]:
    key = ("owner_id", "session_id")
    return [
        *(sa.Column(name, Id, nullable=False) for name in key),
        sa.ForeignKeyConstraint(
            key, [f"memory_sessions.{name}" for name in key], ondelete="CASCADE"
        ),
        sa.Index(None, *key),
    ]


memory_turns = sa.Table(
    "memory_turns",
    metadata,
    sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
    *_in_session(),
    sa.Column("role", Words, nullable=False),
    sa.Column("content", Words, nullable=False),
    sa.Column("key", Words),
    sa.Column("created_at", Moment, nullable=False),
)

memory_notes = sa.Table(
    "memory_notes",
    metadata,
    sa.Column("id", Id, primary_key=True),
    *_in_session(),
    sa.Column("kind", Words, nullable=False),
    sa.Column("content", Words, nullable=False),
    sa.Column("importance", sa.Double, nullable=False),
    sa.Column("created_at", Moment, nullable=False),
    sa.Column("used_at", Moment, nullable=False),
)

decisions = sa.Table(
    "decisions",
    metadata,
    sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
    owner(),
    sa.Column(
        "thread_id", Id, sa.ForeignKey("threads.id", ondelete="CASCADE"), nullable=False, index=True
    ),
    sa.Column("format", sa.Integer, nullable=False),
    sa.Column("decision", Json, nullable=False),  # with who made it, and when
)

# A session's conversation with the assistant. All of it goes with the session.
chats = sa.Table(
    "chats",
    metadata,
    sa.Column("id", Id, primary_key=True),
    *_in_session(),
    sa.Column("format", sa.Integer, nullable=False),  # of `pending`, and of its messages' `details`
    sa.Column("title", Words, nullable=False),
    sa.Column("summary", Words, nullable=False),
    sa.Column("summarised", sa.Integer, nullable=False),  # the last message that it covers
    sa.Column("last_message", sa.Integer, nullable=False),
    sa.Column("pending", Json, nullable=False),  # a turn that waits for approval, or {}
    sa.Column("updated_at", Moment, nullable=False),
    sa.UniqueConstraint("owner_id", "session_id"),
)

chat_messages = sa.Table(
    "chat_messages",
    metadata,
    sa.Column("chat_id", Id, sa.ForeignKey("chats.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("role", Words, nullable=False),
    sa.Column("content", Words, nullable=False),
    sa.Column("details", Json, nullable=False),
)

# What a session's canvas shows and its tools can read. A row is one version, and never changes.
session_files = sa.Table(
    "session_files",
    metadata,
    sa.Column("id", Id, primary_key=True),
    *_in_session(),
    sa.Column("name", Words, nullable=False),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("origin", Words, nullable=False),  # "attachment", or the tool that made it
    sa.Column("file_id", Id, sa.ForeignKey("files.id"), nullable=False, index=True),
    sa.Column("created_at", Moment, nullable=False),
)
