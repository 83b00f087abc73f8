import gzip
import json
from pathlib import Path

import pytest
from ddgs.engines import ENGINES

from mcp_servers import research, word
from services.web.settings import load_web_settings
from tests.tool_client import Refused, caller
from tests.word.papers import picture


@pytest.fixture
def call(site, specdesk_home, monkeypatch):
    monkeypatch.setattr("services.web.calls.FIRST_PAUSE", 0.01)
    return lambda tool, **arguments: caller(
        research.build_server(specdesk_home, load_web_settings())
    )(tool, **arguments)


def organic(*numbers):
    rows = [{"title": f"T{n}", "link": f"https://x.example/{n}", "snippet": "S"} for n in numbers]
    return {"organic": rows}


def test_serper_is_asked_page_by_page_with_its_key(call, site):
    site.on("/search", organic(*range(10)))
    site.on(
        "/search", {"organic": [{"link": "javascript:x"}, None, *organic(9, 10, 11)["organic"]]}
    )
    found = call("web_search", query="boiler turndown", max_results=12)
    assert [hit["title"] for hit in found["results"]] == [f"T{n}" for n in range(12)]
    assert [json.loads(request.body)["page"] for request in site.requests] == [1, 2]
    assert site.requests[0].headers["X-API-KEY"] == "serper-key-123"


def test_throttling_is_waited_out(call, site):
    site.on("/search", status=429, retry_after=0)
    site.on("/search", status=502)
    site.on("/search", organic(1))
    assert len(call("web_search", query="q")["results"]) == 1


@pytest.mark.parametrize(
    ("status", "body", "cause", "requests"),
    [
        (403, {"message": "Unauthorized serper-key-123"}, "did not accept the key", 1),
        (400, {"message": "Not enough credits"}, "no credit left", 1),
        (400, {"message": "Bad serper-key-123"}, r"400.*Bad \[hidden\]", 1),
        (429, {}, "limiting requests", 3),
        (200, b"<html>", "no results", 1),
    ],
)
def test_serpers_failures_are_named(call, site, status, body, cause, requests):
    site.on("/search", body, status)
    with pytest.raises(Refused, match=cause):
        call("web_search", query="q")
    assert len(site.requests) == requests


def test_serpers_pictures_come_with_their_page_and_no_promise_of_a_licence(call, site):
    row = {"title": "T", "imageUrl": "https://x.example/a.png", "link": "https://x.example/"}
    site.on("/images", {"images": [row | {"imageWidth": 640}]})
    found = call("image_search", query="q", max_results=1, reusable=True)
    assert found["results"] == [
        {
            "title": "T",
            "image_url": row["imageUrl"],
            "page_url": row["link"],
            "width": 640,
            "height": None,
        }
    ]
    assert "licence" in found["notices"][0]


@pytest.fixture
def keyless(site, monkeypatch):
    """The real ddgs, left with one engine of each kind, whose addresses are our server's."""
    monkeypatch.setenv("SERPER_API_KEY", "")
    for name in ("DDGS_PROXY", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"):
        monkeypatch.delenv(name, raising=False)
    for kind in ("text", "images"):
        engine = ENGINES[kind]["duckduckgo"]
        monkeypatch.setattr(engine, "search_url", f"{site.url}/{kind}")
        monkeypatch.setitem(ENGINES, kind, {"duckduckgo": engine})
    monkeypatch.setattr(ENGINES["images"]["duckduckgo"], "_get_vqd", lambda *_: "token")


def test_without_a_key_ddgs_searches(call, site, keyless):
    hit = '<div class="body"><h2>Turndown</h2><a href="https://x.example/t">Ten to one</a></div>'
    site.on("/text", f"<html><body>{hit}</body></html>".encode())
    assert call("web_search", query="turndown") == {
        "engine": "ddgs",
        "results": [{"title": "Turndown", "url": "https://x.example/t", "snippet": "Ten to one"}],
        "notices": [],
    }
    row = {"title": "Boiler", "image": "https://x.example/a.png", "url": "https://x.example/"}
    site.on("/images", {"results": [row | {"width": 9, "height": 9, "source": "Bing"}]})
    assert call("image_search", query="boiler", reusable=True)["results"][0]["width"] == 9
    assert "ShareCommercially" in site.requests[-1].target


def test_ddgs_finding_nothing_is_not_told_as_certain(call, site, keyless):
    site.on("/text", status=429)
    found = call("web_search", query="q")
    assert found["results"] == [] and "limiting requests" in found["notices"][0]


def test_a_downloaded_picture_is_credited_where_it_is_inserted(call, site, specdesk_home):
    site.on("/old", status=301, location="/..%2Fplant.webp")
    site.on("/..%2Fplant.webp", picture(kind="WEBP"), content_type="image/webp")
    saved = call("download_image", url=f"{site.url}/old", page_url="https://x.example/plant")
    assert Path(saved["path"]) == specdesk_home / "documents/local/pictures/plant.png"
    edit = caller(word.build_server(specdesk_home))
    edit("create_document", filename="a", content="![One](plant.png)")
    edit("insert_image", filename="a", image=saved["path"], caption="Two")
    assert edit("read_document", filename="a")["content"].count("https://x.example/plant") == 2


@pytest.mark.parametrize(
    ("body", "headers", "cause"),
    [
        (b"<html>", {"content_type": "text/html"}, "text/html"),
        (b"<svg/>", {"content_type": "image/svg+xml"}, "not the type"),
        (b"MZ" * 99, {"content_type": "image/png"}, "not a PNG"),
        (picture()[:60], {}, "damaged"),
        (b"", {"content_length": 10**9}, "larger than"),
        (b"x" * 9000, {"content_length": None}, "larger than"),
        (gzip.compress(b"x" * 10**6), {"content_encoding": "gzip"}, "larger than"),
        (picture(), {"content_length": 4000}, "could not be downloaded"),
        (b"", {"status": 404}, "answered 404"),
    ],
    ids=range(9),
)
def test_what_is_not_a_picture_of_a_fair_size_is_not_kept(
    call, site, specdesk_home, monkeypatch, body, headers, cause
):
    monkeypatch.setattr("core.word.limits.PICTURE_BYTES", 5000)
    site.on("/a.png", body, **headers)
    with pytest.raises(Refused, match=cause):
        call("download_image", url=f"{site.url}/a.png")
    assert not list(specdesk_home.glob("documents/*/pictures/*"))


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [("SPECDESK_WEB", "off", "turned off"), ("SPECDESK_INTRANET_HOSTS", "", "private address")],
)
def test_a_refused_download_sends_nothing(call, site, monkeypatch, variable, value, cause):
    monkeypatch.setenv(variable, value)
    with pytest.raises(Refused, match=cause):
        call("download_image", url=f"{site.url}/a.png")
    assert site.requests == []
