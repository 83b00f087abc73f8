import json
import os
import re
from pathlib import Path

import pytest

from utils.errors import SpecdeskError
from utils.settings import (
    forget_model_settings,
    load_settings,
    save_model_settings,
    with_model_settings,
)

ROOT = Path(__file__).parents[2]
AZURE = {
    "AZURE_OPENAI_ENDPOINT": "https://office.example/",
    "AZURE_OPENAI_API_KEY": "azure-secret",
    "AZURE_DEPLOYMENT_NAME": "reviewer",
}
FORM = {"provider": "openai", "url": "https://one.example/v1", "model": "m"}
DOTENV = "OPENAI_BASE_URL=http://localhost:8080/v1\r\nOPENAI_MODEL=from-file\r\n"


@pytest.fixture
def environment(monkeypatch):
    """Sets variables, in an environment that lacks even the empty ones."""
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "AZURE_"))]:
        monkeypatch.delenv(name)

    def set_variables(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return load_settings()

    return set_variables


def test_with_nothing_set_documents_stay(specdesk_home):
    settings = load_settings()
    assert (settings.home, settings.endpoint) == (specdesk_home, None)
    assert settings.model_status() == "No model is set. Documents stay on this computer."


def test_azure_needs_three_variables(environment):
    settings = environment(**AZURE)
    assert settings.endpoint.api_version == "2025-03-01-preview"
    assert "leave this computer for reviewer at office.example" in settings.model_status()
    assert "azure-secret" not in repr(settings)


def test_a_half_set_endpoint_says_what_is_missing(environment):
    settings = environment(**AZURE | {"AZURE_OPENAI_API_KEY": " "})
    assert settings.endpoint is None
    assert "without AZURE_OPENAI_API_KEY" in settings.model_status()


def test_a_key_alone_sends_nothing_anywhere(environment):
    assert environment(OPENAI_API_KEY="for-another-program").endpoint is None


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("http://localhost:11434/v1", "Documents stay there"),
        ("http://[::1]:8080/v1", "Documents stay there"),
        ("http://localhost.example/v1", "at localhost.example, without encryption"),
        ("", "at api.openai.com."),
    ],
)
def test_the_status_says_where_documents_go(environment, url, words):
    settings = environment(OPENAI_BASE_URL=url, OPENAI_MODEL="m", OPENAI_API_KEY="k")
    assert words in settings.model_status()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_dotenv_is_read_however_windows_saved_it(environment, encoding):
    Path(".env").write_bytes(f"{DOTENV}# café".encode(encoding))
    assert environment().endpoint.model == "from-file"


def test_an_empty_variable_hides_its_line_in_dotenv(environment):
    Path(".env").write_text(DOTENV)
    assert environment(OPENAI_BASE_URL="").endpoint is None


def test_the_example_file_sets_no_model_and_names_every_variable(environment):
    example = (ROOT / ".env.example").read_text()
    Path(".env").write_text(example)
    assert environment().model_status() == "No model is set. Documents stay on this computer."
    source = "".join(
        (ROOT / f"{module}.py").read_text("utf-8")
        for module in (
            "utils/settings",
            "utils/hosting",
            "services/web/settings",
            "services/web/papers",
            "services/sandbox/__init__",
            "agents/assistant/settings",
        )
    )
    names = r"\b(?:AZURE|OPENAI|SPECDESK|EVERYTHING)_[A-Z_]+"
    assert set(re.findall(f'"({names})"', source)) == set(re.findall(names, example))


def test_the_environment_outranks_the_desk_which_outranks_dotenv(environment):
    Path(".env").write_text(DOTENV)
    saved = save_model_settings(environment(), **FORM)
    assert environment().endpoint == saved.endpoint
    assert environment(**AZURE).endpoint.source == "environment"
    environment(AZURE_OPENAI_ENDPOINT="")
    assert forget_model_settings(saved).endpoint.model == "from-file"


@pytest.mark.parametrize("value", ["fast", "-1", "nan"])
def test_a_bad_number_is_named(environment, value):
    with pytest.raises(SpecdeskError, match="SPECDESK_MODEL_TIMEOUT"):
        environment(SPECDESK_MODEL_TIMEOUT=value)


def test_a_saved_endpoint_is_versioned_and_private(specdesk_home):
    save_model_settings(load_settings(), **FORM, api_key=" secret-one\n")
    (path,) = (specdesk_home / "settings").iterdir()
    assert json.loads(path.read_text())["format"] == 1
    assert load_settings().endpoint.api_key == "secret-one"
    if os.name == "posix":
        assert (path.stat().st_mode | path.parent.stat().st_mode) & 0o077 == 0


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("https://ONE.example/v1/", "secret-one"),
        ("https://two.example/v1", ""),
        ("http://one.example/v1", ""),
        ("https://one.example:8443/v1", ""),
    ],
)
def test_a_saved_key_stays_with_its_address(url, key):
    saved = save_model_settings(load_settings(), **FORM, api_key="secret-one")
    assert with_model_settings(saved, **FORM | {"url": url}).endpoint.api_key == key


def test_a_saved_key_does_not_follow_a_variable(environment):
    save_model_settings(environment(), **FORM, api_key="secret-one")
    settings = environment(OPENAI_BASE_URL="https://two.example/v1", OPENAI_MODEL="m")
    assert settings.endpoint.api_key == ""


def test_a_whole_request_address_is_cut_to_the_endpoint():
    url = "https://office.example/openai/deployments/d/chat/completions?api-version=2024-10-21"
    form = {"provider": "azure", "url": url, "model": "d", "api_key": "k"}
    endpoint = with_model_settings(load_settings(), **form).endpoint
    assert (endpoint.url, endpoint.api_version) == ("https://office.example", "2024-10-21")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"url": "one.example"}, "web address"),
        ({"url": "https://me:secret@one.example"}, "no user name"),
        ({"url": "http://one.example:port"}, "web address"),
        ({"model": " "}, "no name"),
        ({"api_key": "clé"}, "Copy it again"),
        ({"provider": "azure"}, "needs a key"),
    ],
)
def test_a_bad_form_is_refused_and_the_saved_one_kept(change, words):
    saved = save_model_settings(load_settings(), **FORM)
    with pytest.raises(SpecdeskError, match=words):
        save_model_settings(saved, **FORM | change)
    assert load_settings().endpoint == saved.endpoint


@pytest.mark.parametrize(
    ("content", "words"),
    [("{", "could not be read"), ("[]", "could not be read"), ('{"format": 2}', "newer")],
)
def test_a_damaged_saved_endpoint_gives_no_model_and_says_so(specdesk_home, content, words):
    save_model_settings(load_settings(), **FORM)
    (specdesk_home / "settings" / "model.json").write_text(content)
    settings = load_settings()
    assert settings.endpoint is None
    assert words in settings.model_status()
