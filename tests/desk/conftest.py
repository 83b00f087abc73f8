"""A real desk in a process of its own, and Chromium to drive it."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PATIENCE_MS = 60_000


@pytest.fixture(scope="session")
def desk_url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("desk")
    with subprocess.Popen(
        [sys.executable, str(ROOT / "gradio_demo.py"), "--port", "0"],
        cwd=folder,
        env={**os.environ, "SPECDESK_HOME": str(folder / "home")},
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())
            assert address, "the desk did not start"
            yield address[0]
        finally:
            server.terminate()


# Not for the whole session: while Playwright is open, no other test can start an event loop.
@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("Chromium is not on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        offline = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=program, args=[*offline, "--disable-quic"])


@pytest.fixture
def page(browser, desk_url):
    """The desk, freshly opened. A script error or a request to another address fails the test."""
    faults = []

    def note_foreign(request):
        if not request.url.startswith((desk_url, "data:", "blob:")):
            faults.append(request.url)

    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", note_foreign)
        context.on("weberror", lambda failure: faults.append(failure.error))
        page = context.new_page()
        # The page is drawn before its events are wired. Its load event shows that they are.
        with page.expect_response(re.compile("/queue/data")):
            page.goto(desk_url)
        page.wait_for_selector(".welcome")
        yield page
    assert not faults
