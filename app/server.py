"""Serves the desk: Gradio mounted on FastAPI, for this computer alone."""

import contextlib
import errno
import logging
import os
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

from app.desk import Desk, open_desk
from app.guard import LocalOnly, is_loopback
from utils.errors import SpecdeskError
from utils.limits import FILE_BYTES
from utils.logs import Log

if TYPE_CHECKING:
    from fastapi import FastAPI

USUAL_PORT = 7860
SPARE_PORTS = 20

log = Log("Desk")


def serve(host: str = "127.0.0.1", port: int | None = None) -> None:
    """Run until interrupted. With no port, take the first free one from 7860; with 0, any."""
    with listen(host, port) as listener, open_desk() as desk:
        name, bound = listener.getsockname()[:2]
        url = f"http://[{name}]:{bound}" if ":" in name else f"http://{name}:{bound}"
        _run(create_app(desk, url), listener)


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


def listen(host: str, port: int | None) -> socket.socket:
    """Take the port before the slow imports, so that a refusal comes at once."""
    if not is_loopback(host):
        raise SpecdeskError(
            f"The desk cannot be served on {host!r}: it has no login, and it can read your files.",
            "Leave out --host, or give 127.0.0.1, localhost or ::1.",
        )
    address = "127.0.0.1" if host.lower() == "localhost" else host
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    ports = range(USUAL_PORT, USUAL_PORT + SPARE_PORTS) if port is None else [port]
    for candidate in ports:
        try:
            return socket.create_server((address, candidate), family=family)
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
    import gradio as gr
    from fastapi import FastAPI

    from app.page import THEME, build_page
    from app.web import FOLDER, asset

    @contextlib.asynccontextmanager
    async def announce(_: FastAPI) -> AsyncIterator[None]:
        log.info("The desk is ready", url=url, model=desk.settings.model_status())
        print(f"Specdesk is at {url}  (Ctrl+C stops it)", flush=True)
        if _person_is_watching():
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        yield

    # FastAPI's documentation pages load their scripts from the internet.
    app = FastAPI(title="Specdesk", lifespan=announce, docs_url=None, redoc_url=None)
    app.add_middleware(LocalOnly)

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    return gr.mount_gradio_app(
        app,
        build_page(desk),
        path="/",
        theme=THEME,
        css=asset("desk.css") + asset("search.css"),
        favicon_path=str(FOLDER / "icon.svg"),
        max_file_size=FILE_BYTES,
        footer_links=[],
        run_history=False,
        ssr_mode=False,
        enable_monitoring=False,
        mcp_server=False,
    )


def _person_is_watching() -> bool:
    """Without a screen, `webbrowser` would start a text browser in the server's terminal."""
    screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    return bool(screen) and sys.stdout is not None and sys.stdout.isatty()
