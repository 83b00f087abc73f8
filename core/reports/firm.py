"""The firm's name, and the wording of its review stamp."""

import json
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from core.reports.wording import ACTIONS, one_line
from core.review.model import Action
from utils.errors import SpecdeskError
from utils.files import write_atomically

FORMAT = 1
WORDING = (
    "Reviewed only for general conformance with the design concept and the contract documents. "
    "This review does not relieve the contractor of complying with them, or of responsibility for "
    "dimensions, quantities, means and methods, and coordination of the trades."
)
_LONGEST = {"name": 80, "address": 160, "reviewer": 80, "heading": 60, "wording": 1200}
_LONGEST_ACTION = 40


@dataclass(frozen=True, slots=True)
class Firm:
    name: str = ""
    address: str = ""
    reviewer: str = ""
    """Who decides, on a desk without accounts and on the command line."""
    heading: str = "Submittal review"
    wording: str = WORDING
    actions: dict[Action, str] = field(default_factory=dict)
    """The firm's own words, such as "No exceptions taken"."""

    def action(self, action: Action) -> str:
        return self.actions.get(action) or ACTIONS[action].words


def firm_of(members: dict[str, Any]) -> Firm:
    """Blank entries take their default. Raises SpecdeskError."""
    members = dict(members)
    actions = members.pop("actions", {})
    if not isinstance(actions, dict):
        raise SpecdeskError("`actions` must be a table.", f"Its keys are {', '.join(ACTIONS)}.")
    limits: dict[str, int] = dict.fromkeys(ACTIONS, _LONGEST_ACTION)
    own: dict[Any, Any] = _checked(members, _LONGEST)
    own["actions"] = _checked(actions, limits)
    return Firm(**own)


def _checked(members: dict[str, Any], limits: dict[str, int]) -> dict[str, str]:
    for key, value in members.items():
        if key not in limits:
            raise SpecdeskError(f"There is no setting `{key}`.", f"Use {', '.join(limits)}.")
        if not isinstance(value, str) or len(value) > limits[key]:
            raise SpecdeskError(
                f"The stamp's `{key}` is not usable.",
                f"Give text of up to {limits[key]:,} characters.",
            )
    return {key: one_line(value) for key, value in members.items() if value.strip()}


def load_firm(home: Path) -> Firm:
    path = home / "firm" / "firm.toml"
    try:
        members = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        if members.pop("format", FORMAT) != FORMAT:
            raise SpecdeskError("A later Specdesk wrote it.", "Upgrade Specdesk.")
        return firm_of(members)
    except FileNotFoundError:
        return Firm()
    except SpecdeskError as error:
        raise SpecdeskError(f"{path} cannot be used. {error.cause}", error.remedy) from error
    except (OSError, ValueError) as error:
        raise SpecdeskError(
            f"{path} cannot be used: {error}.", "Correct it, and save it as UTF-8."
        ) from error


def save_firm(home: Path, firm: Firm) -> None:
    def line(key: str, text: str) -> str:
        return f"{key} = {json.dumps(text, ensure_ascii=False)}"  # a JSON string is a TOML one

    lines = [f"format = {FORMAT}", *(line(key, getattr(firm, key)) for key in _LONGEST)]
    lines += ["", "[actions]", *(line(key, words) for key, words in firm.actions.items()), ""]
    write_atomically(home / "firm" / "firm.toml", "\n".join(lines).encode())


def reviewer_name(firm: Firm) -> str:
    import getpass

    try:
        return firm.reviewer or getpass.getuser()
    except (OSError, KeyError, ImportError):
        return "The reviewer"
