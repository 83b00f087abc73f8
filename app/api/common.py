"""What every route needs: its caller, the desk, and the failures that it may answer with."""

import re
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Depends, Request
from fastapi.security import HTTPBearer
from pydantic import BaseModel, Field

from app.access.current import USER
from app.desk import Desk
from services.store import User


class Problem(BaseModel):
    detail: str = Field(description="The cause and the remedy, fit to show to a person.")


ERRORS: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem, "description": words}
    for status, words in {
        400: "The body cannot be parsed.",
        401: "No valid token or session, on a desk with a login.",
        403: "A foreign `Host` or `Origin`.",
        404: "It does not exist, or is another user's.",
        409: "It does not fit the present state.",
        413: "Past a limit of size.",
        422: "The request makes no sense.",
        429: "Past the limit of the queue or of the request rate. See `Retry-After`.",
        503: "The database does not answer. See `Retry-After`.",
    }.items()
}

# Only for the schema. The Gate has checked the token before any route runs.
_token = HTTPBearer(
    scheme_name="token", auto_error=False, description="Needed only on a desk with a login."
)


def saved_as(name: str) -> dict[str, str]:
    """The header of a download."""
    plain = re.sub(r"[^\w .()-]", "_", name, flags=re.ASCII)
    names = f"filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"
    return {"Content-Disposition": f"attachment; {names}"}


async def _caller(request: Request, _: Annotated[object, Depends(_token)]) -> User:
    return request.scope[USER]


async def _desk(request: Request) -> Desk:
    return request.app.state.desk


Caller = Annotated[User, Depends(_caller)]
TheDesk = Annotated[Desk, Depends(_desk)]
