"""An OpenID provider on loopback, which signs in whoever `claims` says."""

import base64
import hashlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

CLIENT, SECRET = "specdesk", "a-secret-for-these-tests"


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.issuer = f"http://127.0.0.1:{self.server_port}"
        self.published = self.signing = new_key()
        self.claims, self.asked = {}, {}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


def new_key():
    return RSAKey.generate_key(2048, {"kid": "1"})


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, provider = urlsplit(self.path), self.server
        if address.path == "/authorize":
            provider.asked = dict(parse_qsl(address.query))
            back = urlencode({"code": "the-code", "state": provider.asked["state"]})
            self.answer(302, {}, Location=f"{provider.asked['redirect_uri']}?{back}")
        elif address.path == "/keys":
            self.answer(200, {"keys": [provider.published.as_dict(private=False)]})
        else:
            routes = {"authorization_endpoint": "authorize", "token_endpoint": "token"}
            routes = {
                k: f"{provider.issuer}/{v}" for k, v in (routes | {"jwks_uri": "keys"}).items()
            }
            self.answer(200, {"issuer": provider.issuer, **routes})

    def do_POST(self):
        provider = self.server
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
        known = base64.b64encode(f"{CLIENT}:{SECRET}".encode()).decode()
        if (proof.decode().rstrip("="), self.headers["Authorization"]) != (
            provider.asked["code_challenge"],
            f"Basic {known}",
        ):
            return self.answer(400, {"error": "invalid_grant"})
        now = int(time.time())
        usual = {"iss": provider.issuer, "aud": CLIENT, "iat": now, "exp": now + 300}
        claims = usual | {"nonce": provider.asked["nonce"]} | provider.claims
        token = jwt.encode({"alg": "RS256", "kid": "1"}, claims, provider.signing)
        self.answer(200, {"access_token": "unused", "token_type": "Bearer", "id_token": token})

    def answer(self, status, body, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
