"""The user for whom the running code works."""

import contextvars
import sys

from services.store import User
from utils.errors import Forbidden

USER = "specdesk.user"
"""The key under which the Gate leaves the user in a request's scope."""

requester: contextvars.ContextVar[User | None] = contextvars.ContextVar("requester", default=None)


def user_at_the_page() -> User | None:
    """Gradio runs a handler from its queue, long after the request that asked for it."""
    local = getattr(sys.modules.get("gradio.context"), "LocalContext", None)
    request = local.request.get(None) if local else None
    # Gradio's own Request wraps Starlette's.
    return None if request is None else getattr(request, "request", request).scope.get(USER)


def current_user() -> User:
    """In a tab's handler or a route. Anywhere else there is none, and none is assumed."""
    if user := user_at_the_page() or requester.get():
        return user
    raise LookupError("No user is known here. Start threads with `in_this_run`.")


def require_admin() -> None:
    if not current_user().admin:
        raise Forbidden("Only an administrator can change this.", "Ask yours.")
