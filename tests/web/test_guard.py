"""Nothing here opens a socket: names are looked up in a table, and requests end in a list."""

import socket

import httpx
import pytest

from services.web.fetching import Fetcher
from services.web.settings import WebError, WebSettings

PUBLIC = "93.184.216.34"
NAMES = {
    "site.example": [PUBLIC],
    "inside.example": ["10.0.0.5"],
    "both.example": [PUBLIC, "192.168.1.1"],
}
PRIVATE = [
    "127.0.0.1", "localhost", "LOCALHOST.", "a.localhost", "0.0.0.0", "10.1.2.3", "172.16.0.1",
    "192.168.0.1", "169.254.169.254", "100.100.100.200", "168.63.129.16", "192.0.0.192",
    "224.0.0.1", "2130706433", "0x7f.1", "127.1", "[::1]", "[::]", "[fd00::1]", "[fe80::1]",
    "[fec0::1]", "[::ffff:127.0.0.1]", "[64:ff9b::a00:1]", "[2002:7f00:1::]", "[::127.0.0.1]",
    "metadata.google.internal", "inside.example", "both.example",
]  # fmt: skip


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    def forbidden(*_, **__):
        pytest.fail("The network was touched.")

    monkeypatch.setattr(socket.socket, "connect", forbidden)
    monkeypatch.setattr(socket, "getaddrinfo", forbidden)


def fetch(url, sent, location=None, resolve=NAMES.__getitem__, **settings):
    def answer(request):
        sent.append(request)
        if location:
            return httpx.Response(302, headers={"location": location})
        return httpx.Response(200, headers={"content-type": "a/b"}, stream=httpx.ByteStream(b"ok"))

    fetcher = Fetcher(WebSettings(**settings), resolve, httpx.MockTransport(answer))
    return fetcher.fetch(url, ["a/b"], 100)


@pytest.mark.parametrize("host", PRIVATE)
def test_a_private_address_gets_no_request_even_after_a_redirect(host):
    sent = []
    with pytest.raises(WebError, match="private address"):
        fetch(f"http://{host}/a.png", sent)
    assert sent == []
    with pytest.raises(WebError, match="private address"):
        fetch("https://site.example/a.png", sent, location=f"//{host}/a.png")
    assert [request.url.host for request in sent] == [PUBLIC]


@pytest.mark.parametrize(
    "url",
    ["file:///a.png", "ftp://site.example/a", "http://u:p@site.example/", "a.png", "http://[x", ""],
)
def test_only_a_plain_web_address_is_taken(url):
    with pytest.raises(WebError, match="not a plain web address"):
        fetch(url, [])


def test_the_request_goes_to_the_address_that_was_checked():
    answers, sent = iter([[PUBLIC], ["10.0.0.5"]]), []
    assert (
        fetch("https://site.example:8443/a", sent, resolve=lambda _: next(answers)).content == b"ok"
    )
    (request,) = sent
    assert (request.url.host, request.headers["host"]) == (PUBLIC, "site.example:8443")
    assert request.extensions["sni_hostname"] == "site.example"


def test_an_intranet_host_is_trusted_but_not_what_it_redirects_to():
    sent, intranet = [], frozenset({"inside.example"})
    assert fetch("http://inside.example/a", sent, intranet=intranet).content == b"ok"
    with pytest.raises(WebError, match="private address"):
        fetch("http://inside.example/a", sent, "http://10.0.0.6/", intranet=intranet)
    assert len(sent) == 2


def test_redirects_end():
    with pytest.raises(WebError, match="redirects more than"):
        fetch("http://site.example/", [], location="/again")
