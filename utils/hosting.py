"""The settings of a server and its workers. The other commands never read them."""

import ipaddress
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from urllib.parse import urlsplit

from utils.errors import SpecdeskError
from utils.limits import FILE_BYTES, MEGABYTE
from utils.logs import keep_secret
from utils.settings import read_number, read_variables

LOOPBACK_RATE_FACTOR = 10
"""With no login, all of the computer's programs count as one user."""


@dataclass(frozen=True, slots=True)
class OpenId:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    allowed: tuple[str, ...] = ()
    """Addresses and `@domain`s. Empty admits whomever the provider does."""


@dataclass(frozen=True, slots=True)
class Hosting:
    broker_url: str = field(default="", repr=False)
    """Empty when the app runs the jobs itself."""
    public_url: str = ""
    open_id: OpenId | None = None
    workers: int = 2
    """Jobs at once, in the app or in one `specdesk worker`."""
    lease: timedelta = timedelta(seconds=20)
    """How long a silent worker keeps its job."""
    job_seconds: float = 3600
    upload_bytes: int = FILE_BYTES
    storage_bytes: int = 20_000 * MEGABYTE
    """For each user."""
    queue_limit: int = 2000
    user_queue_limit: int = 500
    rate_limit: int = 3000
    """Requests a minute, for each user."""
    keep: timedelta | None = None
    """How long an ended job is kept. None is until its owner deletes it."""


def load_hosting() -> Hosting:
    values, usual = read_variables(), Hosting()

    def whole(name: str, default: float, low: int, high: int = 1_000_000_000) -> int:
        return int(read_number(values, name, default, low, high))

    public_url = _public_url(values.get("SPECDESK_PUBLIC_URL", ""))
    largest = FILE_BYTES // MEGABYTE
    return Hosting(
        broker_url=_broker_url(values),
        public_url=public_url,
        open_id=_open_id(values, public_url),
        workers=whole("SPECDESK_WORKERS", min(4, max(2, (os.cpu_count() or 1) // 2)), 1, 64),
        lease=timedelta(seconds=whole("SPECDESK_LEASE_SECONDS", usual.lease.seconds, 2, 3600)),
        job_seconds=whole("SPECDESK_JOB_SECONDS", usual.job_seconds, 1, 7 * 86400),
        upload_bytes=whole("SPECDESK_UPLOAD_MB", largest, 1, largest) * MEGABYTE,
        storage_bytes=whole("SPECDESK_STORAGE_MB", usual.storage_bytes // MEGABYTE, 1) * MEGABYTE,
        queue_limit=whole("SPECDESK_QUEUE_LIMIT", usual.queue_limit, 1),
        user_queue_limit=whole("SPECDESK_USER_QUEUE_LIMIT", usual.user_queue_limit, 1),
        rate_limit=whole("SPECDESK_RATE_LIMIT", usual.rate_limit, 1),
        keep=timedelta(days=whole("SPECDESK_KEEP_DAYS", 0, 0, 36500)) or None,
    )


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _broker_url(values: Mapping[str, str]) -> str:
    url = values.get("SPECDESK_BROKER_URL", "")
    if url and not url.startswith(("redis://", "rediss://")):
        raise SpecdeskError(
            "SPECDESK_BROKER_URL is not the address of a Redis.",
            "Give one like redis://:PASSWORD@HOST:6379/0, or unset it.",
        )
    if url and not values.get("SPECDESK_DATABASE_URL", "").startswith("postgres"):
        raise SpecdeskError(
            "SPECDESK_BROKER_URL is set, but workers cannot share a SQLite file.",
            "Also set SPECDESK_DATABASE_URL to postgresql://USER:PASSWORD@HOST/specdesk.",
        )
    return url


def _public_url(text: str) -> str:
    """Spelled as a browser spells an Origin."""
    if not text:
        return ""
    try:
        parts = urlsplit(text.lower().rstrip("/"))
        usual = {"http": 80, "https": 443}[parts.scheme]
        if parts.hostname and not (parts.path or parts.query or "@" in parts.netloc):
            port = f":{usual}" if parts.port == usual else ""
            return f"{parts.scheme}://{parts.netloc.removesuffix(port)}"
    except (KeyError, ValueError):
        pass
    raise SpecdeskError(
        "SPECDESK_PUBLIC_URL is not a site's address.",
        "Give the one that people type, with no path: https://specdesk.example.com",
    )


def _open_id(values: Mapping[str, str], public_url: str) -> OpenId | None:
    names = ["SPECDESK_OIDC_ISSUER", "SPECDESK_OIDC_CLIENT_ID", "SPECDESK_OIDC_CLIENT_SECRET"]
    if not any(name in values for name in names):
        return None
    missing = [name for name in names if name not in values]
    if missing := missing + ["SPECDESK_PUBLIC_URL"] * (not public_url):
        raise SpecdeskError(
            f"OpenID Connect is set up without {' and '.join(missing)}.", "Add what is missing."
        )
    issuer, client_id, secret = (values[name] for name in names)
    keep_secret(secret)
    try:
        parts = urlsplit(issuer)
        safe = parts.scheme == "https" or (
            parts.scheme == "http" and is_loopback(parts.hostname or "")
        )
    except ValueError:
        safe = False
    if not safe:
        raise SpecdeskError(
            "SPECDESK_OIDC_ISSUER is not an https address.", "Copy the issuer from your provider."
        )
    allowed = values.get("SPECDESK_OIDC_ALLOWED", "").lower().replace(",", " ").split()
    return OpenId(
        issuer.removesuffix("/.well-known/openid-configuration").rstrip("/"),
        client_id,
        secret,
        tuple(entry if "@" in entry else f"@{entry}" for entry in allowed),
    )
