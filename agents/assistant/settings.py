"""The assistant's own settings."""

from dataclasses import dataclass

from utils.settings import read_number, read_variables


@dataclass(frozen=True, slots=True)
class AssistantSettings:
    steps: int = 16
    """Tool calls for one request."""
    tokens: int = 200_000
    """Sent and received, over all the model calls of one request."""
    summary_tokens: int = 6000
    """A conversation that is longer has its older turns summarised."""
    facade_model: str = ""
    """Another model, or deployment, at the same endpoint. Empty for the same one."""


def load_assistant_settings() -> AssistantSettings:
    values, usual = read_variables(), AssistantSettings()
    return AssistantSettings(
        int(read_number(values, "SPECDESK_ASSISTANT_STEPS", usual.steps, 1, 200)),
        int(read_number(values, "SPECDESK_ASSISTANT_TOKENS", usual.tokens, 1000, 10**8)),
        int(read_number(values, "SPECDESK_SUMMARY_TOKENS", usual.summary_tokens, 50, 10**6)),
        values.get("SPECDESK_FACADE_MODEL", ""),
    )
