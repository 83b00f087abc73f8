"""The HTTP API. Each of these modules has a `router`."""

ROUTERS = [
    "app.api.jobs",
    "app.api.health",
]
