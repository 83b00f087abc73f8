"""A job may need the app's host, where the file index is."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("place", sa.Text(), nullable=False, server_default="any"))
