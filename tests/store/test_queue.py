"""The promises of the queue, on both databases."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
import sqlalchemy as sa

from services.store.jobs import NewJob
from services.store.queue import MOST_CRASHES
from services.store.tables import metadata
from utils.errors import Conflict, NotFound, TooMany

LONG, OVER, NOW = timedelta(hours=1), timedelta(seconds=-1), timedelta(0)
JOB = NewJob("compare", "A title")


def claim(store, lease=LONG):
    return store.queue.claim("a worker", ["compare"], lease)


def test_many_workers_at_once_take_each_job_once(store, ann):
    ids = [store.jobs.add(ann, JOB).id for _ in range(30)]
    with ThreadPoolExecutor(6) as workers:
        taken = workers.map(lambda _: list(iter(lambda: claim(store), None)), range(6))
    assert sorted(one.job_id for claims in taken for one in claims) == sorted(ids)


def test_users_take_turns_and_unknown_kinds_wait(store, ann, bob):
    store.jobs.add(ann, NewJob("from a newer release", ""))
    for owner in (ann, ann, ann, ann, bob, bob):
        store.jobs.add(owner, JOB)
    order = [one.owner_id for one in iter(lambda: claim(store), None)]
    assert order == [ann, bob, ann, bob, ann, ann]


def test_a_worker_given_up_for_dead_cannot_write_when_it_wakes(store, ann):
    job = store.jobs.add(ann, JOB)
    sleeper = claim(store, OVER)
    assert store.queue.recover() == [sleeper]
    second = claim(store)
    assert store.queue.recover() == []
    assert not store.queue.renew(sleeper, LONG)
    assert not store.queue.complete(sleeper, [], "", {"by": "sleeper"}, [])
    assert store.queue.complete(second, [], "", {"by": "second"}, [])
    assert not store.queue.complete(second, [], "", {"by": "second, again"}, [])
    assert not store.queue.fail(sleeper, "too late")
    assert store.jobs.get(ann, job.id).result == {"by": "second"}
    events, ended = store.jobs.events(ann, job.id)
    told = [(event.number, event.data["status"]) for event in events]
    assert told == list(enumerate(["queued", "running", "queued", "running", "completed"], 1))
    assert ended


def test_crashes_end_a_job_but_orderly_stops_never_do(store, ann):
    job = store.jobs.add(ann, JOB)
    for _ in range(MOST_CRASHES + 1):
        assert store.queue.release(claim(store))
    for _ in range(MOST_CRASHES):
        assert store.queue.crashed(claim(store))
    assert claim(store) is None
    assert "stopped in the middle of it 3 times" in store.jobs.get(ann, job.id).error


def test_a_cancelled_job_stays_cancelled_and_a_completed_one_completed(store, ann):
    first, second = store.jobs.add(ann, JOB), store.jobs.add(ann, JOB)
    running = claim(store)
    assert store.jobs.cancel(ann, first.id).status == "cancelled"
    assert not store.queue.complete(running, [], "", {}, [])
    assert store.jobs.cancel(ann, first.id).status == "cancelled"
    store.queue.complete(claim(store), [], "", {}, [])
    with pytest.raises(Conflict, match="already completed"):
        store.jobs.cancel(ann, second.id)
    with pytest.raises(Conflict, match="no answer"):
        store.jobs.answer(ann, second.id, "yes")


def test_the_queues_limits_hold_when_many_submit_at_once(store, ann, bob):
    def submit(owner):
        try:
            return store.jobs.add(owner, JOB, most_queued=7, most_own=5).owner_id
        except TooMany:
            return None

    with ThreadPoolExecutor(6) as clients:
        assert list(clients.map(submit, [ann] * 12)).count(ann) == 5
        assert list(clients.map(submit, [bob] * 12)).count(bob) == 2


def test_a_repeated_key_gives_the_same_job_to_its_owner_alone(store, ann, bob):
    keyed = NewJob("compare", "", options={"select": ["X"]}, idempotency_key="k")
    first = store.jobs.add(ann, keyed)
    assert store.jobs.add(ann, keyed, most_own=1).id == first.id
    assert store.jobs.add(bob, keyed).id != first.id
    with pytest.raises(Conflict, match="another request"):
        store.jobs.add(ann, NewJob("compare", "", idempotency_key="k"))


def test_nothing_of_one_users_is_found_by_another(store, ann, bob):
    file = store.files.put(ann, "a.pdf", b"private")
    job = store.jobs.add(ann, NewJob("compare", "private", files=[(file.id, None)]))
    attempts = [
        lambda: store.files.read(bob, file.id),
        lambda: store.jobs.add(bob, NewJob("compare", "", files=[(file.id, None)])),
        lambda: store.jobs.add(bob, NewJob("compare", "", follows=job.id)),
        lambda: store.jobs.get(bob, job.id),
        lambda: store.jobs.events(bob, job.id),
        lambda: store.jobs.cancel(bob, job.id),
        lambda: store.jobs.answer(bob, job.id, "yes"),
        lambda: store.jobs.revise(bob, job.id, result={}, artifacts=[]),
        lambda: store.jobs.delete(bob, job.id),
    ]
    for attempt in attempts:
        with pytest.raises(NotFound):
            attempt()
    assert store.jobs.recent(bob) == []
    assert store.files.put(bob, "a.pdf", b"private").id != file.id


def test_deleting_a_threads_last_job_leaves_no_row_of_it(store, ann):
    shared = store.files.put(ann, "spec.docx", b"input", keep=NOW)
    first = store.jobs.add(ann, NewJob("compare", "", files=[(shared.id, "spec")]))
    again = store.jobs.add(ann, NewJob("compare", "", files=[(shared.id, None)], follows=first.id))
    assert again.thread_id == first.thread_id
    old, new = (store.files.put(ann, "review.xlsx", content) for content in (b"old", b"new"))
    store.queue.complete(claim(store), [], "", {"n": 1}, [("xlsx", old.id)])
    store.jobs.revise(ann, first.id, result={"n": 2}, artifacts=[("xlsx", new.id)], summary="Two")
    revised = store.jobs.get(ann, first.id)
    assert (revised.result, revised.summary, revised.artifacts[0].id) == ({"n": 2}, "Two", new.id)
    assert store.files.sweep() == 1

    store.jobs.delete(ann, first.id)
    assert store.files.read(ann, shared.id) == b"input"
    store.jobs.delete(ann, again.id)
    with store.database.read() as connection:
        filled = [name for name, t in metadata.tables.items() if connection.scalar(sa.select(t))]
    assert filled == ["users"]


def test_any_text_can_be_stored_and_history_finds_it(store, ann):
    file = store.files.put(ann, "Chaudière 100%.pdf", b"x")
    odd = "nul \x00 half \ud800 锅炉"
    job = store.jobs.add(
        ann, NewJob("compare", "ÉCOLE", odd, {odd: float("nan")}, [(file.id, None)])
    )
    store.jobs.add(ann, NewJob("compare", "100 other"))
    assert job.request == "nul \ufffd half \ufffd 锅炉"
    assert job.options == {job.request: None}
    for words in ("chaudière 锅炉", "100%", "ÉCOLE", "\x00"):
        assert [found.id for found in store.jobs.recent(ann, words=words)] == [job.id]
    with pytest.raises(NotFound):
        store.jobs.get(ann, odd)
