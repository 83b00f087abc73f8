"""Settings, from the environment, the desk's saved endpoint and `.env`, in that order.

These are plain dataclasses because pydantic-settings takes longer to import than a small
comparison takes to run.
"""

import codecs
import io
import ipaddress
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal
from urllib.parse import parse_qs, urlsplit

from utils.errors import SpecdeskError, UnwritableFile
from utils.files import write_atomically
from utils.logs import keep_secret

Provider = Literal["azure", "openai"]

FORMAT = 1
AZURE_API_VERSION = "2025-03-01-preview"
OPENAI_URL = "https://api.openai.com/v1"
_ENDPOINT_VARIABLES = ("AZURE_OPENAI_ENDPOINT", "OPENAI_BASE_URL", "OPENAI_MODEL")
_SAVED_FIELDS = ("provider", "url", "model", "api_key", "api_version")


@dataclass(frozen=True, slots=True)
class Endpoint:
    """Where a model is served. `openai` stands for any compatible server."""

    provider: Provider
    url: str
    model: str
    """On Azure, the deployment's name."""
    api_key: str = field(default="", repr=False)
    api_version: str = ""
    source: Literal["environment", "desk", ".env"] = "desk"

    def __post_init__(self) -> None:
        keep_secret(self.api_key)

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def local(self) -> bool:
        """Whether the address is this computer's own."""
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"


@dataclass(frozen=True, slots=True)
class Settings:
    home: Path
    """The folder of all stored data."""
    endpoint: Endpoint | None = None
    model_problem: str = ""
    """Why an endpoint that was begun cannot be used."""
    max_output_tokens: int = 8192
    reasoning_effort: str = "low"
    temperature: float = 0
    writing_temperature: float = 0.7
    model_timeout: float = 60
    """Seconds for one request."""
    model_time_limit: float = 180
    """Seconds for all the requests of one run."""
    everything_sdk_path: Path | None = None
    database_url: str = field(default="", repr=False)
    """Empty for SQLite in the data folder."""

    def model_status(self, shared: bool = False) -> str:
        """Whether a model is set, and whether documents leave this computer, or a `shared` desk."""
        here = "your office's server" if shared else "this computer"
        if self.endpoint is None:
            status = f"No model is set. Documents stay on {here}."
            return f"{status} {self.model_problem}".strip()
        model, host = self.endpoint.model, self.endpoint.host
        if self.endpoint.local:
            return f"The model {model} runs on {here}. Documents stay there."
        plain = "" if self.endpoint.url.startswith("https:") else ", without encryption"
        return f"Passages of your documents leave {here} for {model} at {host}{plain}."


def read_variables() -> dict[str, str]:
    """The environment over `.env`. An empty variable is unset, and hides its line in `.env`."""
    merged = _read_dotenv(Path(".env")) | dict(os.environ)
    return {name: value.strip() for name, value in merged.items() if value.strip()}


def load_settings() -> Settings:
    """Read the settings afresh."""
    values = read_variables()
    usual = Settings(_home(values))
    endpoint, problem = _choose_endpoint(values, usual.home)
    sdk = values.get("EVERYTHING_SDK_PATH")
    return replace(
        usual,
        endpoint=endpoint,
        model_problem=problem,
        max_output_tokens=int(
            read_number(
                values, "SPECDESK_MAX_OUTPUT_TOKENS", usual.max_output_tokens, 16, 1_000_000
            )
        ),
        reasoning_effort=values.get("SPECDESK_REASONING_EFFORT", usual.reasoning_effort).lower(),
        temperature=read_number(values, "SPECDESK_TEMPERATURE", usual.temperature, 0, 2),
        writing_temperature=read_number(
            values, "SPECDESK_WRITING_TEMPERATURE", usual.writing_temperature, 0, 2
        ),
        model_timeout=read_number(values, "SPECDESK_MODEL_TIMEOUT", usual.model_timeout, 0.1, 3600),
        model_time_limit=read_number(
            values, "SPECDESK_MODEL_TIME_LIMIT", usual.model_time_limit, 0.1, 86400
        ),
        everything_sdk_path=Path(sdk).expanduser() if sdk else None,
        database_url=values.get("SPECDESK_DATABASE_URL", ""),
    )


def with_model_settings(
    settings: Settings,
    *,
    provider: str,
    url: str,
    model: str,
    api_key: str = "",
    api_version: str = "",
) -> Settings:
    """`settings` with an endpoint as typed into a form, not yet saved, to try it out.

    A blank key stands for the one in use, but only at the address that it was given for.
    """
    endpoint = _endpoint(provider, url, model, api_key, api_version)
    known = settings.endpoint
    if not endpoint.api_key and known and (known.provider, known.url) == (provider, endpoint.url):
        endpoint = replace(endpoint, api_key=known.api_key)
    return replace(settings, endpoint=_with_needed_key(endpoint), model_problem="")


def save_model_settings(settings: Settings, **form: str) -> Settings:
    """As `with_model_settings`, and store the endpoint where only this user can read it."""
    settings = with_model_settings(settings, **form)
    stored = {name: getattr(settings.endpoint, name) for name in _SAVED_FIELDS}
    path = _saved_path(settings.home)
    try:
        # The closed folder guards the draft, too. On Windows the user's profile does this job.
        path.parent.mkdir(parents=True, exist_ok=True)
        path.parent.chmod(0o700)
        write_atomically(path, json.dumps({"format": FORMAT, **stored}, indent=2).encode())
        path.chmod(0o600)
    except OSError as error:
        raise _unwritable(path, error) from error
    return settings


def forget_model_settings(settings: Settings) -> Settings:
    """Delete the saved endpoint and its key. One in the environment or `.env` then applies."""
    path = _saved_path(settings.home)
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise _unwritable(path, error) from error
    fresh = load_settings()
    return replace(settings, endpoint=fresh.endpoint, model_problem=fresh.model_problem)


def _unwritable(path: Path, error: OSError) -> UnwritableFile:
    return UnwritableFile(
        f"{path} could not be changed: {error.strerror or error}.",
        "Set SPECDESK_HOME to a folder that you may write to.",
    )


def _read_dotenv(path: Path) -> dict[str, str]:
    if not path.is_file():
        return {}
    from dotenv import dotenv_values

    try:
        raw = path.read_bytes()
    except OSError as error:
        raise SpecdeskError(
            f"{path.resolve()} could not be read: {error.strerror}.", "Check its permissions."
        ) from error
    # Windows PowerShell writes UTF-16, and Notepad may add a byte order mark.
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = raw.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError:
        text = raw.decode("cp1252", errors="replace")
    lines = dotenv_values(stream=io.StringIO(text), interpolate=False)
    return {name.upper(): value or "" for name, value in lines.items()}


def _home(values: Mapping[str, str]) -> Path:
    if "SPECDESK_HOME" in values:
        return Path(values["SPECDESK_HOME"]).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("specdesk", appauthor=False)


def read_number(
    values: Mapping[str, str], name: str, usual: float, low: float, high: float
) -> float:
    try:
        if low <= (number := float(values.get(name, usual))) <= high:
            return number
    except ValueError:
        pass
    raise SpecdeskError(
        f"{name} is set to {values[name]!r}.", f"Give a number from {low} to {high}, or unset it."
    )


def _choose_endpoint(values: Mapping[str, str], home: Path) -> tuple[Endpoint | None, str]:
    """A faulty choice gives no model, never the next in line: documents would go elsewhere."""
    named = {name for name in _ENDPOINT_VARIABLES if os.environ.get(name, "").strip()}
    try:
        if named:
            endpoint = _from_variables(values, azure="AZURE_OPENAI_ENDPOINT" in named)
            return endpoint and replace(endpoint, source="environment"), ""
        if saved := _read_saved(_saved_path(home)):
            return saved, ""
        endpoint = _from_variables(values, azure="AZURE_OPENAI_ENDPOINT" in values)
        return endpoint and replace(endpoint, source=".env"), ""
    except SpecdeskError as error:
        return None, str(error)


def _from_variables(values: Mapping[str, str], azure: bool) -> Endpoint | None:
    if azure:
        needed = ["AZURE_OPENAI_ENDPOINT", "AZURE_DEPLOYMENT_NAME", "AZURE_OPENAI_API_KEY"]
    elif "OPENAI_BASE_URL" in values:
        needed = ["OPENAI_BASE_URL", "OPENAI_MODEL"]
    elif "OPENAI_MODEL" in values:
        needed = ["OPENAI_MODEL", "OPENAI_API_KEY"]
    else:
        return None  # A key alone may be there for another program: it is no consent to send.
    if missing := [name for name in needed if name not in values]:
        raise SpecdeskError(
            f"{needed[0]} is set without {' and '.join(missing)}.", "Add what is missing."
        )
    if azure:
        url, model, key = (values[name] for name in needed)
        return _endpoint("azure", url, model, key, values.get("AZURE_OPENAI_API_VERSION", ""))
    url, key = values.get("OPENAI_BASE_URL", ""), values.get("OPENAI_API_KEY", "")
    return _endpoint("openai", url, values["OPENAI_MODEL"], key, "")


def _saved_path(home: Path) -> Path:
    return home / "settings" / "model.json"


def _read_saved(path: Path) -> Endpoint | None:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise SpecdeskError(
                f"{path} was saved by a newer Specdesk.", "Upgrade, or enter the endpoint again."
            )
        return _endpoint(*(stored[name] for name in _SAVED_FIELDS))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise SpecdeskError(
            f"{path} could not be read.", "Enter the endpoint again under Settings."
        ) from error


def _endpoint(provider: str, url: str, model: str, api_key: str, api_version: str) -> Endpoint:
    """Check and tidy what was typed. A whole request address, as portals show it, is accepted."""
    if provider not in ("azure", "openai"):
        raise SpecdeskError(f"{provider!r} is not a provider.", "Choose azure or openai.")
    url, model, api_key = url.strip(), model.strip(), api_key.strip()
    try:
        parts = urlsplit(url or (OPENAI_URL if provider == "openai" else ""))
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound or "@" in parts.netloc or " " in url or not url.isprintable():
        raise SpecdeskError(
            "The model's address is not a plain web address.",
            "Give one like https://NAME.openai.azure.com or http://localhost:11434/v1, "
            "with no user name or password in it.",
        )
    if not model:
        raise SpecdeskError("The model has no name.", "Give its name, or its deployment's.")
    if not (api_key.isascii() and api_key.isprintable()):
        raise SpecdeskError("The key holds a character that no key has.", "Copy it again.")
    base, path = f"{parts.scheme}://{parts.netloc.lower()}", parts.path.rstrip("/")
    if provider == "openai":
        return Endpoint("openai", base + path.removesuffix("/chat/completions"), model, api_key)
    in_address = parse_qs(parts.query).get("api-version", [AZURE_API_VERSION])[0]
    resource = base + f"{path}/".partition("/openai/")[0].rstrip("/")
    return Endpoint("azure", resource, model, api_key, api_version.strip() or in_address)


def _with_needed_key(endpoint: Endpoint) -> Endpoint:
    if not endpoint.api_key and (endpoint.provider == "azure" or endpoint.url == OPENAI_URL):
        raise SpecdeskError(
            f"{endpoint.host} needs a key.",
            "Enter it. A saved key is used only at the address that it was saved for.",
        )
    return endpoint
