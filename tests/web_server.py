"""A web server on loopback that stands in for search services and for sites with pictures."""

import contextlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import urlsplit


class WebServer:
    def __init__(self):
        self.requests = []
        self._replies = {}
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.site = self
        self.host = f"127.0.0.1:{self._http.server_port}"
        self.url = f"http://{self.host}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def on(self, path, body=b"", status=200, **headers):
        """Queue a reply; the last repeats. A header of None is left out."""
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        given = {"content_length": len(content), **headers}
        named = {name.replace("_", "-"): str(v) for name, v in given.items() if v is not None}
        self._replies.setdefault(path, []).append((status, named, content))

    def variables(self):
        return {
            "SPECDESK_WEB": "on",
            "SERPER_API_KEY": "serper-key-123",
            "SPECDESK_SERPER_URL": self.url,
            "SPECDESK_ARXIV_URL": f"{self.url}/arxiv",
            "SPECDESK_SCHOLAR_URL": f"{self.url}/scholar",
            "SPECDESK_INTRANET_HOSTS": self.host,
        }

    def reply(self, path):
        queue = self._replies.get(path, [(404, {}, b"")])
        return queue.pop(0) if len(queue) > 1 else queue[0]

    def close(self):
        self._http.shutdown()
        self._http.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        site = self.server.site
        site.requests.append(
            SimpleNamespace(target=self.path, headers=self.headers, body=body, at=time.monotonic())
        )
        status, headers, content = site.reply(urlsplit(self.path).path)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        with contextlib.suppress(ConnectionError):
            self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, *_):
        pass
