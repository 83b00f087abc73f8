"""A user's library, with the documents that their jobs have finished.

A job may run on another host, and more than once, so it leaves its document in the store. The
library takes a copy here, on the app's host, the first time that it is opened afterwards.
"""

from functools import partial
from itertools import count
from pathlib import Path

from services.library import Library, safe_name
from services.store import Store
from services.store.job import Job

PAGE = 50


def open_library(store: Store, home: Path, owner_id: str) -> Library:
    library = Library(home, owner_id)
    for offset in count(0, PAGE):
        jobs = store.jobs.recent(owner_id, kind="document", limit=PAGE, offset=offset)
        done = [job for job in jobs if job.status == "completed"]
        new = [job for job in done if not library.filed_as(job.id)]
        for job in reversed(new):
            file_document(store, library, job)
        if len(jobs) < PAGE or (done and not new):
            break
    return library


def file_document(store: Store, library: Library, job: Job) -> str:
    """The name that a completed job's document has in the library."""
    file = job.artifacts[0]
    content = partial(store.files.read, job.owner_id, file.id)
    return library.file_once(job.id, safe_name(file.name), content)
