"""Downloading from an address that a stranger chose."""

import ssl
import time
import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache
from urllib.request import getproxies, proxy_bypass

import httpx

from services.web.addresses import Resolver, look_up, public_addresses
from services.web.settings import WebError, WebSettings
from utils.limits import MEGABYTE

REDIRECTS = 5
SECONDS = 40
"""For a whole download, however slowly the server sends."""
QUIET_SECONDS = 10
_HEADERS = {"User-Agent": "Specdesk (document desk)", "Accept-Encoding": "identity"}


@dataclass(frozen=True, slots=True)
class Download:
    url: str
    """After any redirects."""
    content_type: str
    content: bytes


@cache
def system_certificates() -> ssl.SSLContext:
    """The system's own, among which an office's proxy has its certificate."""
    return ssl.create_default_context()


def proxy_for(url: httpx.URL) -> str | None:
    local = url.host in ("localhost", "127.0.0.1", "::1")
    return None if local or proxy_bypass(url.host) else getproxies().get(url.scheme)


class Fetcher:
    def __init__(
        self,
        settings: WebSettings,
        resolve: Resolver = look_up,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        self._settings, self._resolve, self._transport = settings, resolve, transport

    def fetch(self, address: str, types: Collection[str], most_bytes: int) -> Download:
        """Each redirect is judged like the first address, before anything is sent to it."""
        self._settings.require_enabled()
        deadline = time.monotonic() + SECONDS
        url = httpx.URL("")
        for _ in range(REDIRECTS + 1):
            url = _checked(url, address)
            try:
                found = self._get(url, types, most_bytes, deadline)
            except (httpx.HTTPError, httpx.InvalidURL, zlib.error) as error:
                raise WebError(
                    f"{url.host} could not be downloaded from ({type(error).__name__}).",
                    "Check the network, or try again later.",
                ) from error
            if isinstance(found, Download):
                return found
            address = found
        raise WebError(f"The address redirects more than {REDIRECTS} times.")

    def _get(
        self, url: httpx.URL, types: Collection[str], most_bytes: int, deadline: float
    ) -> Download | str:
        """The download, or the address that it redirects to."""
        host = url.raw_host.decode("ascii")
        trusted = {host, url.netloc.decode("ascii")} & self._settings.intranet
        addresses = [host] if trusted else public_addresses(host, self._resolve)
        proxy = None if self._transport else proxy_for(url)
        # We connect to the address that was checked: a second look-up might give another.
        # A proxy does its own look-up, and its own rules apply.
        *spares, last = [host] if proxy else addresses[:3]
        transport = self._transport or httpx.HTTPTransport(system_certificates(), proxy=proxy)

        def send(address: str) -> httpx.Response:
            headers = _HEADERS | {"Host": url.netloc.decode("ascii"), "Accept": ", ".join(types)}
            options = {"sni_hostname": host, "timeout": httpx.Timeout(QUIET_SECONDS).as_dict()}
            target = url.copy_with(host=address)
            return transport.handle_request(
                httpx.Request("GET", target, headers=headers, extensions=options)
            )

        with transport:
            for address in spares:
                try:
                    response = send(address)
                    break
                except (httpx.ConnectError, httpx.ConnectTimeout):
                    continue
            else:
                response = send(last)
            if response.has_redirect_location and time.monotonic() < deadline:
                return response.headers["location"]
            kind = _accepted_type(response, url, types, most_bytes)
            return Download(str(url), kind, b"".join(_body(response, url, most_bytes, deadline)))


def _checked(base: httpx.URL, address: str) -> httpx.URL:
    try:
        url = base.join(address.strip())
        plain = url.scheme in ("http", "https") and url.host and not url.userinfo
        plain = plain and "%" not in url.host
        if plain and 0 < (url.port or 80) < 2**16:
            return url
    except (httpx.InvalidURL, ValueError):
        pass
    raise WebError(
        "That is not a plain web address.",
        "Give one that starts with https:// and has no password.",
    )


def _accepted_type(
    response: httpx.Response, url: httpx.URL, types: Collection[str], most_bytes: int
) -> str:
    if response.status_code != 200:
        raise WebError(f"{url.host} answered {response.status_code}.", "Try another address.")
    kind = response.headers.get("content-type", "application/octet-stream")
    kind = kind.partition(";")[0].strip().lower()
    if kind not in types:
        raise WebError(
            f"{url.host} sent {kind[:60]}, which is not the type wanted.",
            "Give the address of the file itself, not of a page that shows it.",
        )
    declared = response.headers.get("content-length", "")
    if declared.isdecimal() and int(declared[:18]) > most_bytes:
        raise _too_large(most_bytes)
    return kind


def _body(
    response: httpx.Response, url: httpx.URL, most_bytes: int, deadline: float
) -> Iterator[bytes]:
    """Unpacked here, a little at a time, since a few packed bytes can stand for gigabytes."""
    packed = response.headers.get("content-encoding", "").lower() in ("gzip", "deflate")
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)
    left = most_bytes
    for chunk in response.iter_raw():
        chunk = unpacker.decompress(chunk, left + 1) if packed else chunk
        if (left := left - len(chunk)) < 0:
            raise _too_large(most_bytes)
        if time.monotonic() > deadline:
            raise WebError(f"{url.host} took more than {SECONDS} s.", "Try another address.")
        yield chunk
        if unpacker.eof:
            return


def _too_large(most_bytes: int) -> WebError:
    return WebError(
        f"The file is larger than {most_bytes / MEGABYTE:g} MB, the limit.", "Choose a smaller one."
    )
