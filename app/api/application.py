"""Puts the routers together, with their documentation and their answers to failures."""

import importlib
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi_offline import FastAPIOffline
from starlette.responses import Response

from app.api import ROUTERS
from app.api.errors import error_response, refuse
from app.desk import Desk
from app.jobs.service import describe_faults
from utils.errors import SpecdeskError
from utils.logs import Log, describe_error

DESCRIPTION = """
Upload files with `POST /uploads`, start a job on them with `POST /agent`, follow it, and download
what it made. A job survives a restart, and stays in its owner's History.
"""

log = Log("API")


def create_api(desk: Desk, lifespan: Any) -> FastAPI:
    # FastAPI's own documentation page loads its scripts from the internet.
    app = FastAPIOffline(
        title="Specdesk",
        version="1",
        description=DESCRIPTION,
        lifespan=lifespan,
        redoc_url=None,
        static_url="/docs/static",
        favicon_url="/favicon.ico",
        swagger_ui_parameters={"validatorUrl": None},
        generate_unique_id_function=lambda route: route.name,
        redirect_slashes=False,
    )
    app.state.desk = desk
    for module in ROUTERS:
        app.include_router(importlib.import_module(module).router)

    @app.exception_handler(SpecdeskError)
    async def foreseen(_: Request, error: SpecdeskError) -> Response:
        return error_response(error)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Response:
        if isinstance(error.body, bytes):  # FastAPI left it unparsed, as after a plain `curl -d`.
            return refuse(
                422, "The body is not marked as JSON. Send Content-Type: application/json."
            )
        if (first := error.errors()[0])["type"] == "json_invalid":
            return refuse(400, f"The body is not valid JSON, at character {first['loc'][-1]}.")
        return refuse(422, describe_faults(error.errors()))

    @app.exception_handler(Exception)
    async def unforeseen(_: Request, error: Exception) -> Response:
        log.error("A request failed", **describe_error(error))
        return refuse(500, "Specdesk met a fault of its own. The server's log has the details.")

    return app
