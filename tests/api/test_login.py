import pytest

from app.access.login import TRIES
from app.access.open_id import is_allowed
from app.guard import refusal
from tests.api.provider import new_key

VISITOR = {"sub": "42", "email": "Eve@firm.invalid", "email_verified": True}


@pytest.fixture
def stranger(office):
    with office.client() as client:
        yield client


def sign_in(client, who, **form):
    return client.post("/login", data={"name": who.user.name, "password": who.password, **form})


def test_a_stranger_reaches_nothing_but_the_login_the_docs_and_health(stranger):
    routes = stranger.get("/openapi.json").json()["paths"]
    ours = [(method, path) for path in routes for method in routes[path] if path != "/health"]
    gradios = [("get", path) for path in ("/", "/config", "/gradio_api/file=x", "/gradio_api/info")]
    gradios += [("post", "/gradio_api/upload"), ("post", "/gradio_api/queue/join")]
    for method, path in ours + gradios:
        for headers in ({}, {"Authorization": "Bearer specdesk_wrong"}):
            assert stranger.request(method, path, headers=headers).status_code == 401, path
    for path in ("/health", "/login", "/docs", "/docs/static/swagger-ui.css"):
        assert stranger.get(path).status_code == 200
    sent_away = stranger.get("/?job=1", headers={"Accept": "text/html"})
    assert sent_away.headers["Location"] == "/login?next=%2F%3Fjob%3D1"


def test_a_password_opens_a_session_and_signing_out_ends_it_on_the_server(person, stranger):
    ann = person()
    assert sign_in(stranger, ann, password="wrong").status_code == 403
    entered = sign_in(stranger, ann, next="/?job=1")
    assert entered.headers["Location"] == "/?job=1"
    assert "HttpOnly" in entered.headers["Set-Cookie"]
    assert stranger.get("/config").status_code == 200
    assert stranger.get("/config", headers={"Origin": "http://other.invalid"}).status_code == 403
    cookie = stranger.cookies["specdesk_session"]
    stranger.post("/logout")
    assert (
        stranger.get("/config", headers={"Cookie": f"specdesk_session={cookie}"}).status_code == 401
    )


@pytest.mark.parametrize("elsewhere", ["//other.invalid", "/\\other.invalid", "http://o.invalid"])
def test_the_login_leads_to_no_other_site(person, stranger, elsewhere):
    assert sign_in(stranger, person(), next=elsewhere).headers["Location"] == "/"


def test_guessing_a_password_is_cut_short(person, stranger):
    ann, bob = person(), person()
    for _ in range(TRIES):
        assert sign_in(stranger, ann, password="wrong").status_code == 403
    assert sign_in(stranger, ann).status_code == 429
    assert sign_in(stranger, bob).status_code == 303


def test_a_token_opens_the_api_alone_and_only_while_its_user_is_enabled(office, person):
    ann = person(admin=True)
    assert ann.api.get("/agent/job/none").status_code == 404
    assert ann.api.get("/config").status_code == 401
    office.store.accounts.set_flags(ann.user.id, disabled=True)
    assert ann.api.get("/agent/job/none").status_code == 401
    assert ann.page.get("/config").status_code == 401


def test_openid_connect_signs_in_the_same_user_each_time(office, provider, stranger):
    provider.claims = VISITOR
    for _ in range(2):
        stranger.cookies.clear()
        landed = stranger.get("/login/oidc?next=/config", follow_redirects=True)
        assert (landed.status_code, landed.url.path) == (200, "/config")
    [eve] = [user for user in office.store.accounts.everyone() if "eve" in user.name]
    assert (eve.name, eve.admin) == ("eve@firm.invalid", False)
    office.store.accounts.set_flags(eve.id, disabled=True)
    assert "disabled" in stranger.get("/login/oidc", follow_redirects=True).text


@pytest.mark.parametrize(
    "wrong",
    [
        {"aud": "another client"},
        {"iss": "http://other.invalid"},
        {"nonce": "replayed"},
        {"exp": 1},
        {"email": "eve@elsewhere.invalid"},
        {"email_verified": False},
        "signature",
        "state",
    ],
    ids=str,
)
def test_an_identity_that_is_not_proven_or_not_allowed_is_refused(
    provider, stranger, monkeypatch, wrong
):
    provider.claims = VISITOR | {"sub": "43"} | (wrong if isinstance(wrong, dict) else {})
    if wrong == "signature":
        monkeypatch.setattr(provider, "signing", new_key())
    at_provider = stranger.get("/login/oidc").headers["Location"]
    if wrong == "state":  # The link is followed in another browser than the one that began.
        stranger.cookies.clear()
    assert stranger.get(at_provider, follow_redirects=True).status_code == 403
    assert stranger.get("/config").status_code == 401


@pytest.mark.parametrize(
    ("email", "allowed"),
    [("a@firm.invalid", True), ("b@guest.invalid", True), ("a@notfirm.invalid", False)],
)
def test_the_allowed_list_takes_domains_and_addresses(email, allowed):
    claims = {"email": email, "email_verified": True}
    assert is_allowed(claims, ["@firm.invalid", "b@guest.invalid"]) == allowed


def test_with_a_login_any_host_passes_but_only_our_own_origin():
    assert refusal("office:7860", "http://office:7860", login=True) is None
    assert "SPECDESK_PUBLIC_URL" in refusal("app:7860", "https://desk.invalid", login=True)
    assert refusal("app:7860", "https://desk.invalid", True, "https://desk.invalid") is None
    assert refusal("desk.invalid", "http://desk.invalid", True, "https://desk.invalid")
