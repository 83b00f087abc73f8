def test_decisions_bear_the_accounts_name_and_no_one_else_reaches_them(person):
    owner, other = person(), person()
    job = owner.api.wait(owner.api.compare_example())
    finding = job["result"]["findings"][1]["id"]
    address = f"/workbench/{job['job_id']}"
    said = {"kind": "finding", "finding": finding, "value": "deviates"}
    for path in ("", f"/findings/{finding}", f"/findings/{finding}/pictures/0"):
        assert other.page.get(address + path).status_code == 404
        assert owner.page.get(address + path).status_code == 200
    assert other.page.post(f"{address}/decisions", json=said).status_code == 404
    assert owner.page.post(f"{address}/decisions", json=said | {"value": "x"}).status_code == 422
    assert owner.page.post("/workbench/firm", json={"name": "Mine"}).status_code == 403
    owner.page.post(f"{address}/decisions", json=said).raise_for_status()
    decided = owner.api.job(job["job_id"])["result"]["findings"][1]
    assert (decided["status"], decided["decision"]["by"]) == ("deviates", owner.user.name)
