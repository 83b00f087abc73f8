"""Schemathesis on every route of the OpenAPI schema, against a real desk.

SCHEMATHESIS_EXAMPLES=500 makes a longer search.
"""

import os
import subprocess
import sys

from tests.hosting import EXAMPLE, Server

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance"
CONFIGURATION = """
[dictionaries.jobs]
values = {jobs}
[dictionaries.files]
values = {files}
[dictionaries.kinds]
values = ["compare"]

[parameters]
"path.job_id" = {{ dictionary = "jobs", probability = 0.7 }}
"body.kind" = {{ dictionary = "kinds", probability = 0.7 }}
"body.files[*]" = {{ dictionary = "files", probability = 0.8 }}
"""


def test_no_request_gets_a_5xx_or_an_answer_that_the_schema_does_not_state(tmp_path):
    with Server(tmp_path / "home", workers=1) as server, server.client() as api:
        # Invented ids would meet nothing but 404, so most are real.
        jobs = [api.compare_example(), api.compare_example()]
        api.post(f"/agent/job/{jobs[1]}/cancel")
        api.get("/tools")  # The first time, it waits for the MCP servers to start.
        api.wait(jobs[0])
        configuration = tmp_path / "schemathesis.toml"
        configuration.write_text(CONFIGURATION.format(jobs=jobs, files=[api.upload(EXAMPLE[0])]))
        command = [sys.executable, "-m", "schemathesis.cli", "--config-file", configuration, "run"]
        command += [f"{server.url}/openapi.json", "--seed", "1", "--no-color"]
        command += ["--checks", f"{CHECKS},response_schema_conformance"]
        command += ["--exclude-path", "/sse"]  # It does not end.
        command += ["--phases", "examples,coverage,fuzzing"]
        command += ["--max-examples", os.environ.get("SCHEMATHESIS_EXAMPLES", "10")]
        run = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    print(run.stdout, run.stderr)
    assert run.returncode == 0
    assert "passed" in run.stdout
