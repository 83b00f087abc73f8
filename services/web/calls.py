"""Calling a web service whose address we set, with patience for its passing faults."""

import random
import time
from typing import Any

import httpx

from services.web.fetching import proxy_for, system_certificates
from services.web.settings import WebError

RETRIES = 2
FIRST_PAUSE = 1.0
LONGEST_PAUSE = 15
SECONDS = 15


def call_service(name: str, method: str, url: str, **request: Any) -> httpx.Response:
    """Throttling and server faults are retried. Any other answer is the caller's to judge."""
    for attempt in range(RETRIES + 1):
        pause = FIRST_PAUSE * 2**attempt * random.uniform(0.75, 1)
        try:
            with httpx.Client(
                verify=system_certificates(),
                proxy=proxy_for(httpx.URL(url)),
                trust_env=False,
                timeout=SECONDS,
            ) as client:
                response = client.request(method, url, **request)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            fault = WebError(
                f"{name} could not be reached ({type(error).__name__}).", "Check the network."
            )
        else:
            if response.status_code != 429 and response.status_code < 500:
                return response
            doing = "is limiting requests" if response.status_code == 429 else "has a fault"
            fault = WebError(f"{name} {doing} ({response.status_code}).", "Try again later.")
            asked = response.headers.get("retry-after", "")
            pause = float(asked) if asked.isdecimal() else pause
        if attempt == RETRIES or pause > LONGEST_PAUSE:
            break
        time.sleep(pause)
    raise fault
