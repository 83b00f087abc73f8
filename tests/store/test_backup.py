"""The backup that docs/deployment.md describes, taken while a job runs."""

import contextlib
import sqlite3
import subprocess
from datetime import timedelta

from services.store import open_store
from services.store.jobs import NewJob
from utils.settings import Settings


def test_a_restored_backup_has_the_files_and_runs_the_job_again(
    store, settings, ann, request, tmp_path
):
    file = store.files.put(ann, "schedule.pdf", b"content")
    job = store.jobs.add(ann, NewJob("compare", "", files=[(file.id, None)]))
    store.queue.claim("a worker of the old server", ["compare"], timedelta(0))
    url = ""
    if store.database.is_sqlite:
        files = (store.database.url.database, tmp_path / "specdesk.db")
        live, copy = (contextlib.closing(sqlite3.connect(path)) for path in files)
        with live as source, copy as target:
            source.backup(target)
    else:
        postgres, dump = request.getfixturevalue("postgres"), tmp_path / "backup.dump"
        url = postgres.new_database()
        for program, *arguments in (
            ["pg_dump", "--format=custom", f"--file={dump}", settings.database_url],
            ["pg_restore", "--no-owner", f"--dbname={url}", dump],
        ):
            subprocess.run([postgres.programs / program, *arguments], check=True)
    with open_store(Settings(tmp_path, database_url=url)) as restored:
        assert [claim.job_id for claim in restored.queue.recover()] == [job.id]
        assert restored.files.read(ann, file.id) == b"content"
