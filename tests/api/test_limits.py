from utils.limits import MEGABYTE


def upload(who, size, fill=b"x"):
    return who.api.post("/uploads", files={"file": ("big.pdf", fill * size)})


def test_a_file_past_the_limit_or_the_quota_gets_413(person):
    ann = person()
    assert upload(ann, MEGABYTE).status_code == 200
    for size in (MEGABYTE + 1, 2 * MEGABYTE):
        refused = upload(ann, size)
        assert (refused.status_code, "limit of 1 MB" in refused.json()["detail"]) == (413, True)
    dropped = ann.page.post("/gradio_api/upload", files={"files": ("big", bytes(MEGABYTE + 1))})
    assert dropped.status_code == 413
    assert upload(ann, MEGABYTE, b"y").status_code == 200
    full = upload(ann, 1)
    assert (full.status_code, "your 2 MB" in full.json()["detail"]) == (413, True)


def test_a_body_that_does_not_state_its_length_is_cut_off_too(person):
    ann = person()
    for client, route in ((ann.api, "/agent"), (ann.page, "/gradio_api/queue/join")):
        pieces = (b" " * MEGABYTE for _ in range(5))
        headers = {"Content-Type": "application/json"}
        assert client.post(route, content=pieces, headers=headers).status_code == 413


def test_a_full_queue_gets_429_and_does_not_shut_others_out(person, gate):
    ann, bob = person(), person()
    ann.api.submit("probe", gate=str(gate))
    gate.arrivals()
    waiting = [ann.api.submit("probe") for _ in range(2)]
    refused = ann.api.post("/agent", json={"kind": "probe"})
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "10")
    bobs = bob.api.submit("probe")
    gate.open()
    assert bob.api.wait(bobs)["started_at"] < ann.api.wait(waiting[1])["started_at"]


def test_a_request_sent_again_with_its_key_is_one_job(person):
    api, key = person().api, {"Idempotency-Key": "submittal 12"}
    first, again = (api.post("/agent", json={"kind": "probe"}, headers=key) for _ in range(2))
    assert first.json()["job_id"] == again.json()["job_id"]
    assert (
        api.post("/agent", json={"kind": "probe", "request": "2"}, headers=key).status_code == 409
    )


def test_too_many_requests_get_429_for_that_users_programs_alone(person):
    ann, bob = person(), person()
    answers = (ann.api.get("/nothing") for _ in range(4000))
    refused = next(answer for answer in answers if answer.status_code != 404)
    assert refused.status_code == 429
    assert 1 <= int(refused.headers["Retry-After"]) <= 60
    assert ann.api.get("/health").status_code == 200
    assert ann.page.get("/config").status_code == 200
    assert bob.api.get("/nothing").status_code == 404
