"""Long work as durable jobs: submitted by `service`, supervised by `worker`, run by `runner`."""
