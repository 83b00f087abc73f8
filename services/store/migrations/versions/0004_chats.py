"""The assistant: conversations, their messages, and each session's files."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

KEY = ["owner_id", "session_id"]


def upgrade() -> None:
    _create_within_session(
        "chats",
        *_columns(sa.Integer(), "format", "summarised", "last_message"),
        *_columns(sa.Text(), "title", "summary"),
        *_columns(sa.JSON(), "pending"),
        *_columns(sa.DateTime(timezone=True), "updated_at"),
        sa.UniqueConstraint(*KEY, name="uq_chats_owner_id_session_id"),
    )
    op.create_table(
        "chat_messages",
        *_columns(sa.Text(), "chat_id", "role", "content"),
        *_columns(sa.Integer(), "number"),
        *_columns(sa.JSON(), "details"),
        sa.PrimaryKeyConstraint("chat_id", "number", name="pk_chat_messages"),
        sa.ForeignKeyConstraint(
            ["chat_id"], ["chats.id"], name="fk_chat_messages_chat_id", ondelete="CASCADE"
        ),
    )
    _create_within_session(
        "session_files",
        *_columns(sa.Text(), "name", "origin", "file_id"),
        *_columns(sa.Integer(), "version"),
        *_columns(sa.DateTime(timezone=True), "created_at"),
        sa.ForeignKeyConstraint(["file_id"], ["files.id"], name="fk_session_files_file_id"),
    )
    op.create_index("ix_session_files_file_id", "session_files", ["file_id"])


def _create_within_session(table: str, *parts: Any) -> None:
    session = [f"memory_sessions.{name}" for name in KEY]
    op.create_table(
        table,
        *_columns(sa.Text(), "id", *KEY),
        *parts,
        sa.PrimaryKeyConstraint("id", name=f"pk_{table}"),
        sa.ForeignKeyConstraint(KEY, session, name=f"fk_{table}_owner_id", ondelete="CASCADE"),
    )
    op.create_index(f"ix_{table}_owner_id_session_id", table, KEY)


def _columns(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]
