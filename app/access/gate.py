"""Every request passes here first, Gradio's too: its origin, its user, its rate and its size."""

from anyio import to_thread
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.access.current import USER, requester
from app.access.login import PUBLIC_PATHS, login_address, session_of
from app.access.page_fence import PAGE_UPLOADS, is_asset, is_page
from app.access.rates import Rate
from app.api.errors import error_response, refuse
from app.desk import Desk
from app.guard import PAGE_HEADERS, refusal
from services.store import LOCAL_USER, User
from utils.errors import SpecdeskError, TooLarge
from utils.hosting import LOOPBACK_RATE_FACTOR
from utils.limits import MEGABYTE
from utils.logs import on_behalf_of

BODY_BYTES = 4 * MEGABYTE
"""Any request but an upload."""
STRANGER_BYTES = 64 * 1024
FILES_IN_A_DROP = 4
"""The page sends the files of one drop together. They may weigh as much as this many limits."""
_PUBLIC = {"/health", "/docs", "/openapi.json", *PUBLIC_PATHS}


class Gate:
    def __init__(self, app: ASGIApp, desk: Desk) -> None:
        self._app, self._desk = app, desk
        factor = 1 if desk.login else LOOPBACK_RATE_FACTOR
        self._rate = Rate("requests", desk.hosting.rate_limit * factor)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":  # Nothing here uses one.
            return await send({"type": "websocket.close"})
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in PAGE_HEADERS.items():
                    headers.append(name, value)
                if not is_asset(scope["path"]):  # The next person at this browser may be another.
                    headers["Cache-Control"] = "no-store"
            await send(message)

        try:
            refused = await self._admit(HTTPConnection(scope))
            receive = receive if refused else self._bounded(scope, receive)
        except SpecdeskError as error:
            refused = error_response(error)
        # Set for a stranger too: a connection that a proxy reuses may inherit the last context.
        user = scope.get(USER)
        token = requester.set(user)
        try:
            with on_behalf_of(user and user.id):
                await (refused or self._app)(scope, receive, send_with_policy)
        finally:
            requester.reset(token)

    async def _admit(self, request: HTTPConnection) -> Response | None:
        """Note the user in the scope, or give the refusal."""
        desk, path = self._desk, request.scope["path"]
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if reason := refusal(host, origin, desk.login, desk.hosting.public_url):
            return refuse(403, reason)
        if path == "/health" or is_asset(path):
            return None
        user = None if path in _PUBLIC else await self._identify(request)
        if user is None:
            self._rate.count("address", request.client.host if request.client else "")
            return None if path in _PUBLIC else _ask_for_login(request)
        # Counted apart, so that a busy script does not lock its owner out of the page.
        self._rate.count("page" if is_page(path) else "api", user.id)
        request.scope[USER] = user
        return None

    async def _identify(self, request: HTTPConnection) -> User | None:
        if not self._desk.login:
            return LOCAL_USER
        identify = self._desk.store.accounts.identify
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        # A token opens the API alone. At the page it could make more tokens, or change settings.
        if scheme.lower() == "bearer" and not is_page(request.scope["path"]):
            return await to_thread.run_sync(identify, "token", token.strip())
        if secret := session_of(request):
            return await to_thread.run_sync(identify, "session", secret)
        return None

    def _bounded(self, scope: Scope, receive: Receive) -> Receive:
        """Refuses by the stated length before anything is read, and by the true one as it comes."""
        upload = self._desk.hosting.upload_bytes
        uploads = {"/uploads": upload, PAGE_UPLOADS: FILES_IN_A_DROP * upload}
        stated = uploads.get(scope["path"], BODY_BYTES)
        most = stated + STRANGER_BYTES if USER in scope else STRANGER_BYTES  # room for the wrapping
        limit = f"its limit of {stated // MEGABYTE:,} MB" if USER in scope else "this route takes"
        too_large = TooLarge(f"The request is larger than {limit}.")
        length = HTTPConnection(scope).headers.get("content-length", "")
        if length.isdecimal() and int(length) > most:
            raise too_large
        received = 0

        async def bounded() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > most:  # FastAPI turns any other exception here into a 400.
                raise HTTPException(413, str(too_large))
            return message

        return bounded


def _ask_for_login(request: HTTPConnection) -> Response:
    if request.scope["method"] == "GET" and "text/html" in request.headers.get("accept", ""):
        return RedirectResponse(login_address(request), 303)
    detail = "Sign in, or send a valid token as `Authorization: Bearer TOKEN`."
    return refuse(401, detail, {"WWW-Authenticate": "Bearer"})
