"""The HTTP API. Each of these modules has a `router`."""

ROUTERS = [
    "app.api.jobs",
    "app.api.documents",
    "app.api.memory",
    "app.api.assistant",
    "app.api.canvas",
    "app.api.health",
    "app.workbench.routes",
]
