"""Keeps a server that has no login to the pages that it served itself."""

import ipaddress
import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HOST = re.compile(r"(?:\[(?P<six>[^\]]+)\]|(?P<name>[^:]+))(?::\d+)?")
_PAGE_HEADERS = {
    # The browser itself then refuses any request to another address. Gradio needs inline code.
    "Content-Security-Policy": (
        "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'self'"
    ),
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def refusal(host: str, origin: str | None) -> str | None:
    """Why a request with these headers is refused, if it is.

    A web site can point its own name at 127.0.0.1 (a foreign Host), or have the browser post to
    us (a foreign Origin).
    """
    match = _HOST.fullmatch(host)
    if not match or not is_loopback(match["six"] or match["name"]):
        return "Specdesk answers only at 127.0.0.1 or localhost. Open it at that address."
    if origin is not None and origin.lower() != f"http://{host}".lower():
        return "Specdesk takes no requests from other web pages."
    return None


class LocalOnly:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _PAGE_HEADERS.items():
                    headers.append(name, value)
            await send(message)

        if scope["type"] != "lifespan":
            headers = Headers(scope=scope)
            if reason := refusal(headers.get("host", ""), headers.get("origin")):
                await PlainTextResponse(reason, status_code=403)(scope, receive, send)
                return
        await self.app(scope, receive, send_with_policy)
