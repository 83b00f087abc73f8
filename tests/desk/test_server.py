import http.client
import json
import os
import socket
from urllib.parse import quote, urlsplit

import pytest

from app import server
from app.desk import open_desk
from app.guard import refusal
from utils.errors import SpecdeskError
from utils.hosting import Hosting
from utils.limits import FILE_BYTES


def get(desk_url, path, **headers):
    connection = http.client.HTTPConnection(urlsplit(desk_url).netloc, timeout=60)
    try:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


def test_health_answers(desk_url):
    status, body = get(desk_url, "/health")
    assert (status, json.loads(body)["status"]) == (200, "ok")


@pytest.mark.parametrize("path", ["/", "/health", "/config"])
def test_another_sites_requests_are_refused(desk_url, path):
    assert get(desk_url, path, Origin=desk_url)[0] == 200
    assert get(desk_url, path, Host="elsewhere.invalid")[0] == 403
    assert get(desk_url, path, Origin="http://elsewhere.invalid")[0] == 403


@pytest.mark.parametrize(
    ("host", "origin", "allowed"),
    [
        ("localhost:7860", "http://localhost:7860", True),
        ("LOCALHOST", None, True),
        ("[::1]:7860", "http://[::1]:7860", True),
        ("", None, False),
        ("localhost.elsewhere.invalid", None, False),
        ("127.0.0.1.elsewhere.invalid:7860", None, False),
        ("127.0.0.1:7860", "null", False),
        ("127.0.0.1:7860", "http://127.0.0.1:8000", False),
    ],
)
def test_only_loopback_names_and_our_own_pages_pass(host, origin, allowed):
    assert (refusal(host, origin) is None) == allowed


def test_the_users_other_files_are_not_served(desk_url, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("not for the page")
    status, body = get(desk_url, f"/gradio_api/file={quote(str(private))}")
    assert status == 403
    assert "not for the page" not in body


def test_the_page_sends_no_analytics_limits_uploads_and_publishes_no_api(desk_url):
    config = json.loads(get(desk_url, "/config")[1])
    assert config["analytics_enabled"] is False
    assert config["max_file_size"] == FILE_BYTES
    assert {event["api_visibility"] for event in config["dependencies"]} == {"private"}


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "office-server.invalid", ""])
def test_any_address_but_loopback_is_refused_until_someone_can_sign_in(host, store):
    with pytest.raises(SpecdeskError, match=r"no login.*specdesk user add"):
        server.serve(host, 0)
    store.accounts.add("ann", None)
    assert server.needs_login(host, Hosting())
    assert server.needs_login("127.0.0.1", Hosting(public_url="https://desk.invalid"))
    assert not server.needs_login("127.0.0.1", Hosting())


def test_a_busy_port_is_refused_when_asked_for_and_passed_over_otherwise(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as other:
        busy = other.getsockname()[1]
        with pytest.raises(SpecdeskError, match=f"Port {busy} is in use.*--port"):
            server.listen("127.0.0.1", busy)
        monkeypatch.setattr(server, "USUAL_PORT", busy)
        with server.listen("localhost", None) as listener:
            assert listener.getsockname()[1] > busy


def test_uploads_go_with_their_desk_and_abandoned_ones_later(specdesk_home):
    abandoned, running = (specdesk_home / "uploads" / name for name in ("desk-old", "desk-new"))
    abandoned.mkdir(parents=True)
    running.mkdir()
    os.utime(abandoned, (1e9, 1e9))
    with open_desk() as desk:
        (desk.folder / "upload.pdf").write_bytes(b"%PDF")
    assert list((specdesk_home / "uploads").iterdir()) == [running]
