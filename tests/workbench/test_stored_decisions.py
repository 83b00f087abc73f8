import pytest

from core.review.model import Evidence
from services.store import LOCAL_USER
from services.store.jobs import NewJob
from tests.workbench.reviews import reviewed, reviewer
from utils.errors import NotFound


def test_decisions_are_their_owners_and_last_as_long_as_any_run_of_the_review(store):
    def run(follows=None):
        return store.jobs.add(LOCAL_USER.id, NewJob("compare", "", "", {}, [], [], follows), 9, 9)

    first, review = run(), reviewed()
    second = run(follows=first.id)
    made = [reviewer(review).add("Flue", "Żółć", place=Evidence("", "", "", "data.pdf", 2))]
    made += reviewer(review).on_finding(review.findings[0].id, "deviates")
    store.decisions.add(LOCAL_USER.id, first.thread_id, made)
    with pytest.raises(NotFound):
        store.decisions.add("another", first.thread_id, made)
    assert store.decisions.of("another", first.thread_id) == []
    store.jobs.delete(LOCAL_USER.id, first.id)
    assert store.decisions.of(LOCAL_USER.id, second.thread_id) == made
    store.jobs.delete(LOCAL_USER.id, second.id)
    assert store.decisions.count(LOCAL_USER.id, second.thread_id) == 0
