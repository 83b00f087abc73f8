"""Memory: sessions, their turns, and preferences and facts."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

KEY = ["owner_id", "session_id"]


def upgrade() -> None:
    op.create_table(
        "memory_sessions",
        *_texts(*KEY),
        sa.Column("format", sa.Integer(), nullable=False),
        sa.Column("working", sa.JSON(), nullable=False),
        *_moments("created_at", "updated_at"),
        sa.PrimaryKeyConstraint(*KEY, name="pk_memory_sessions"),
        sa.ForeignKeyConstraint(
            ["owner_id"], ["users.id"], name="fk_memory_sessions_owner_id", ondelete="CASCADE"
        ),
    )
    _create_within_session(
        "memory_turns",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        *_texts(*KEY, "role", "content"),
        sa.Column("key", sa.Text(), nullable=True),
        *_moments("created_at"),
    )
    _create_within_session(
        "memory_notes",
        *_texts("id", *KEY, "kind", "content"),
        sa.Column("importance", sa.Double(), nullable=False),
        *_moments("created_at", "used_at"),
    )


def _create_within_session(table: str, *columns: sa.Column[Any]) -> None:
    session = [f"memory_sessions.{name}" for name in KEY]
    op.create_table(
        table,
        *columns,
        sa.PrimaryKeyConstraint("id", name=f"pk_{table}"),
        sa.ForeignKeyConstraint(KEY, session, name=f"fk_{table}_owner_id", ondelete="CASCADE"),
    )
    op.create_index(f"ix_{table}_owner_id_session_id", table, KEY)


def _texts(*names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, sa.Text(), nullable=False) for name in names]


def _moments(*names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, sa.DateTime(timezone=True), nullable=False) for name in names]
