"""Signing in and out, by a password or by OpenID Connect."""

import re
from datetime import timedelta
from typing import Annotated
from urllib.parse import quote

from anyio import to_thread
from fastapi import APIRouter, Form, Request
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response

from app.access.rates import Rate
from app.api.errors import status_of
from app.desk import Desk
from app.web import render
from services.store import User
from services.store.accounts import LONGEST_NAME, folded
from utils.errors import Forbidden, SpecdeskError
from utils.logs import Log

COOKIE = "specdesk_session"
SESSION_LIFE = timedelta(days=14)
TRIES, TRIES_MINUTES = 10, 10
"""Wrong passwords for one name from one address."""
TRIES_FROM_AN_ADDRESS = 60
"""A minute, right or wrong, for any name."""
PUBLIC_PATHS = ("/login", "/login/oidc", "/login/oidc/callback", "/logout")
_OUR_PATH = re.compile(r"/(?![/\\])[!-~]*")

log = Log("Access")


def session_of(request: HTTPConnection) -> str:
    return request.cookies.get(COOKIE, "")


def login_address(request: HTTPConnection) -> str:
    """The login page, which leads back to what was asked for."""
    query = request.scope["query_string"].decode("latin-1")
    wanted = quote(request.scope["path"]) + (f"?{query}" if query else "")
    return "/login" if wanted == "/" else f"/login?next={quote(wanted, safe='')}"


class Login:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._accounts = desk, desk.store.accounts
        self._by_name = Rate("wrong passwords", TRIES, TRIES_MINUTES)
        self._by_address = Rate("sign-ins", TRIES_FROM_AN_ADDRESS)
        self.router = APIRouter(include_in_schema=False)
        self.router.get("/login")(self._show)
        self.router.post("/login")(self._by_password)
        self.router.post("/logout")(self._leave)
        if desk.hosting.open_id:
            from app.access.open_id import Provider

            self._provider = Provider(desk.hosting.open_id, desk.hosting.public_url)
            self.router.get("/login/oidc")(self._to_provider)
            self.router.get("/login/oidc/callback")(self._from_provider)

    def _show(self, next: str = "/") -> Response:
        return self._page(next)

    def _by_password(
        self,
        request: Request,
        name: Annotated[str, Form()] = "",
        password: Annotated[str, Form()] = "",
        next: Annotated[str, Form()] = "/",
    ) -> Response:
        name = folded(name)[:LONGEST_NAME]
        try:
            # Counted before the check and forgiven after it, or tries in parallel would all pass.
            self._by_address.count(_address(request))
            self._by_name.count(_address(request), name)
            if (user := self._accounts.check_password(name, password)) is None:
                log.warning("A sign-in was refused", address=_address(request))
                raise Forbidden("The name or the password is wrong.")
        except SpecdeskError as error:
            return self._page(next, error, name)
        self._by_name.forget(_address(request), name)
        return self._enter(request, user, next)

    async def _to_provider(self, request: Request, next: str = "/") -> Response:
        try:
            request.session["next"] = _ours(next)
            return await self._provider.redirect(request)
        except SpecdeskError as error:
            return await to_thread.run_sync(self._page, next, error)

    async def _from_provider(self, request: Request) -> Response:
        wanted = request.session.pop("next", "/")
        try:
            identity = await self._provider.identity(request)
            user = await to_thread.run_sync(self._accounts.for_identity, *identity)
            if user.disabled:
                raise Forbidden("Your account is disabled.", "Ask your administrator.")
        except SpecdeskError as error:
            log.warning("A sign-in was refused", address=_address(request), reason=error.cause)
            return await to_thread.run_sync(self._page, wanted, error)
        return await to_thread.run_sync(self._enter, request, user, wanted)

    def _enter(self, request: Request, user: User, wanted: str) -> Response:
        self._accounts.end_session(session_of(request))
        response = RedirectResponse(_ours(wanted), 303)
        response.set_cookie(
            COOKIE,
            self._accounts.issue(user.id, "session", life=SESSION_LIFE),
            max_age=int(SESSION_LIFE.total_seconds()),
            secure=self._desk.hosting.public_url.startswith("https:"),
            httponly=True,
            samesite="lax",
        )
        log.info("Signed in", user=user.name, address=_address(request))
        return response

    def _leave(self, request: Request) -> Response:
        self._accounts.end_session(session_of(request))
        response = RedirectResponse("/login", 303)
        response.delete_cookie(COOKIE)
        return response

    def _page(self, wanted: str, problem: SpecdeskError | None = None, name: str = "") -> Response:
        open_id = self._desk.hosting.open_id is not None
        passwords = not open_id or any(user.has_password for user in self._accounts.everyone())
        ways = {"open_id": open_id, "passwords": passwords}
        html = render("login.html", next=_ours(wanted), problem=problem, name=name, **ways)
        return HTMLResponse(html, status_of(problem) if problem else 200)


def _ours(path: str) -> str:
    """A link must not lead from our login to another site."""
    return path if _OUR_PATH.fullmatch(path) else "/"


def _address(request: Request) -> str:
    return request.client.host if request.client else ""
