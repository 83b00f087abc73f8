"""Keeps other web sites out."""

import re

from utils.hosting import is_loopback

_HOST = re.compile(r"(?:\[(?P<six>[^\]]+)\]|(?P<name>[^:]+))(?::\d+)?")
_OTHER_PAGE = "Specdesk takes no requests from other web pages."

PAGE_HEADERS = {
    # The browser itself then refuses any request to another address. Gradio needs inline code.
    "Content-Security-Policy": (
        "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'self'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def refusal(host: str, origin: str | None, login: bool = False, public_url: str = "") -> str | None:
    """Why a request with these headers is refused, if it is.

    A web site can point its own name at our address (a foreign Host), or have the browser post to
    us (a foreign Origin). With a login the first is harmless: our cookie is not sent to its name.
    """
    match = _HOST.fullmatch(host)
    if not login and not (match and is_loopback(match["six"] or match["name"])):
        return "Specdesk answers only at 127.0.0.1 or localhost. Open it at that address."
    if origin is None or origin.lower() == (public_url or f"http://{host}".lower()):
        return None
    if public_url:
        return f"{_OTHER_PAGE} Open it at {public_url}."
    return f"{_OTHER_PAGE} Behind a proxy, set SPECDESK_PUBLIC_URL." if login else _OTHER_PAGE
