"""Every failure leaves the API as `{"detail": "cause and remedy"}`."""

from collections.abc import Mapping

from starlette.responses import JSONResponse

from utils.database import storable
from utils.errors import (
    Conflict,
    Forbidden,
    NotFound,
    SpecdeskError,
    TooLarge,
    TooMany,
    Unavailable,
)

_STATUSES = {
    Forbidden: 403,
    NotFound: 404,
    Conflict: 409,
    TooLarge: 413,
    TooMany: 429,
    Unavailable: 503,
}


def status_of(error: SpecdeskError) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 422)


def refuse(status: int, detail: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"detail": storable(detail)}, status, headers)


def error_response(error: SpecdeskError) -> JSONResponse:
    if isinstance(error, Unavailable):  # Its text names hosts, and a stranger may be asking.
        detail = "The server cannot reach its database or another service. Try again shortly."
        return refuse(503, detail, {"Retry-After": "5"})
    wait = {"Retry-After": str(error.retry_seconds)} if isinstance(error, TooMany) else None
    return refuse(status_of(error), str(error), wait)
