"""Serves the desk: the API and the page, behind one gate."""

import contextlib
import errno
import logging
import os
import secrets
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from app.desk import Desk, open_desk
from services.store import open_store
from utils.errors import SpecdeskError
from utils.hosting import Hosting, is_loopback, load_hosting
from utils.logs import Log
from utils.settings import load_settings

if TYPE_CHECKING:
    from fastapi import FastAPI
    from starlette.types import ASGIApp

USUAL_PORT = 7860
SPARE_PORTS = 20
_PLAIN_HTTP = (
    "Passwords and documents cross the network unencrypted. Put an HTTPS proxy in front, and set "
    "SPECDESK_PUBLIC_URL to its address."
)

log = Log("Desk")


def serve(host: str = "127.0.0.1", port: int | None = None) -> None:
    """Run until interrupted. With no port, take the first free one from 7860; with 0, any."""
    hosting = load_hosting()
    login = needs_login(host, hosting)
    with listen(host, port, spare=not login) as listener, open_desk(login) as desk:
        name, bound = listener.getsockname()[:2]
        name = socket.gethostname() if name in ("0.0.0.0", "::") else name
        url = f"http://[{name}]:{bound}" if ":" in name else f"http://{name}:{bound}"
        _run(create_app(desk, hosting.public_url or url), listener)


def needs_login(host: str, hosting: Hosting) -> bool:
    """Whether others can reach the desk, directly or by a proxy. Refuses if none could sign in."""
    if is_loopback(host) and not hosting.public_url:
        return False
    with open_store(load_settings()) as store:
        if hosting.open_id or any(not user.disabled for user in store.accounts.everyone()):
            return True
    raise SpecdeskError(
        f"The desk cannot be served at {hosting.public_url or host!r} with no login: "
        "it can read your files.",
        "Make an account with `specdesk user add NAME --admin`, or set up OpenID Connect.",
    )


def _run(app: "FastAPI", listener: socket.socket) -> None:
    import uvicorn

    # An open page holds its event stream for ever. A stop cuts it, which uvicorn calls an error.
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1))
    logging.getLogger("uvicorn.error").addFilter(lambda _: not server.should_exit)
    if threading.current_thread() is threading.main_thread():
        # uvicorn repeats the signal that stopped it, and SIGTERM would skip the tidying up.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        server.run([listener])


def listen(host: str, port: int | None, spare: bool = True) -> socket.socket:
    """Take the port before the slow imports, so that a refusal comes at once.

    A shared desk takes no `spare` port, since its users would not find it there.
    """
    address = "127.0.0.1" if host.lower() == "localhost" else host
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    ports = (
        range(USUAL_PORT, USUAL_PORT + (SPARE_PORTS if spare else 1)) if port is None else [port]
    )
    for candidate in ports:
        try:
            listener = socket.create_server((address, candidate), family=family, backlog=2048)
            # asyncio sets this only on sockets of its own. Without it each answer waits 40 ms.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
        except OSError as error:
            # Windows answers "access denied" for a port that is reserved or held exclusively.
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise SpecdeskError(
                    f"The desk cannot listen on {host}: {error.strerror}.", "Leave out --host."
                ) from error
    raise SpecdeskError(
        f"Port {ports[0]} is in use or reserved; another desk may be running.",
        "Close that program, or choose another port with --port.",
    )


def create_app(desk: Desk, url: str) -> "FastAPI":
    # Gradio reads these as it is imported and as its components are made.
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    os.environ["GRADIO_TEMP_DIR"] = str(desk.folder)
    from app.access.gate import Gate
    from app.access.page_fence import PageFence
    from app.api.application import create_api

    @contextlib.asynccontextmanager
    async def announce(_: "FastAPI") -> AsyncIterator[None]:
        facts = {"model": desk.settings.model_status(), "database": str(desk.store.database)}
        log.info("The desk is ready", url=url, **facts)
        print(f"Specdesk is at {url}  (Ctrl+C stops it)", flush=True)
        if desk.login and not desk.hosting.public_url.startswith("https:"):
            print(_PLAIN_HTTP, file=sys.stderr, flush=True)
        if _person_is_watching() and not desk.login:
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        yield

    app = create_api(desk, announce)
    if desk.login:
        _add_login(app, desk)
    app.add_middleware(PageFence, gradio=_page(app, desk), desk=desk)
    app.add_middleware(Gate, desk=desk)
    return app


def _add_login(app: "FastAPI", desk: Desk) -> None:
    from starlette.middleware.sessions import SessionMiddleware

    from app.access.login import Login

    app.include_router(Login(desk).router)
    if desk.hosting.open_id:
        # Authlib keeps a sign-in's state and nonce in this cookie while the provider has the user.
        app.add_middleware(
            SessionMiddleware,
            secret_key=desk.store.shared.set("cookie_key", secrets.token_hex(32), replace=False),
            session_cookie="specdesk_sign_in",
            max_age=900,
            path="/login",
            https_only=desk.hosting.public_url.startswith("https:"),
        )


def _page(app: "FastAPI", desk: Desk) -> "ASGIApp":
    """Gradio's application, which starts and stops with `app` but is reached only by the fence."""
    import gradio as gr

    from app.page import THEME, build_page
    from app.web import FOLDER, asset

    gr.mount_gradio_app(
        app,
        build_page(desk),
        path="/",
        root_path=desk.hosting.public_url or None,
        theme=THEME,
        css="".join(asset(path.name) for path in sorted(FOLDER.glob("*.css"), key=_base_first)),
        favicon_path=str(FOLDER / "icon.svg"),
        max_file_size=desk.hosting.upload_bytes,
        footer_links=[],
        run_history=False,
        ssr_mode=False,
        enable_monitoring=False,
        mcp_server=False,
    )
    mount: Any = app.router.routes.pop()
    return mount.app


def _base_first(style: Path) -> tuple[bool, str]:
    return style.name != "desk.css", style.name


def _person_is_watching() -> bool:
    """Without a screen, `webbrowser` would start a text browser in the server's terminal."""
    screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    return bool(screen) and sys.stdout is not None and sys.stdout.isatty()
