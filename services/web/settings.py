"""What may be asked of the web, and through which service."""

from dataclasses import dataclass, field

from utils.errors import SpecdeskError
from utils.logs import keep_secret
from utils.settings import read_variables

SERPER_URL = "https://google.serper.dev"


class WebError(SpecdeskError):
    """A source failed, or may not be asked."""


@dataclass(frozen=True, slots=True)
class WebSettings:
    enabled: bool = True
    serper_key: str = field(default="", repr=False)
    serper_url: str = SERPER_URL
    intranet: frozenset[str] = frozenset()
    """Each a `host` or `host:port` that may be downloaded from though its address is private."""

    def require_enabled(self) -> None:
        if not self.enabled:
            raise WebError("The web is turned off here.", "Unset SPECDESK_WEB to allow it.")


def load_web_settings() -> WebSettings:
    values = read_variables()
    switch = values.get("SPECDESK_WEB", "on").lower()
    if switch not in ("on", "off"):
        raise SpecdeskError(f"SPECDESK_WEB is set to {switch!r}.", "Give on or off.")
    keep_secret(key := values.get("SERPER_API_KEY", ""))
    if not (key.isascii() and key.isprintable()):
        raise SpecdeskError("SERPER_API_KEY holds a character that no key has.", "Copy it again.")
    return WebSettings(
        switch == "on",
        key,
        values.get("SPECDESK_SERPER_URL", SERPER_URL).rstrip("/"),
        frozenset(values.get("SPECDESK_INTRANET_HOSTS", "").lower().replace(",", " ").split()),
    )
