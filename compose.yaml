# An office's Specdesk. docs/deployment.md has the four commands that start it.
name: specdesk

x-specdesk: &specdesk
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    SPECDESK_HOME: /data
    SPECDESK_BROKER_URL: redis://redis:6379/0
    SPECDESK_DATABASE_URL: postgresql://specdesk@postgres/specdesk
    # Apart from the address, where some of its characters would need escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Put a POSTGRES_PASSWORD in .env}
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  app:
    <<: *specdesk
    ports:
      # Behind a proxy on this host, make it "127.0.0.1:7860:7860".
      - "7860:7860"
    volumes:
      - home:/data
      # For Search: mount your projects, then add /projects on its tab.
      # - /srv/projects:/projects:ro
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from http.client import HTTPConnection as C; c = C("127.0.0.1", 7860); c.request("GET", "/health"); exit(c.getresponse().status != 200)
      interval: 30s
      start_period: 60s

  worker:
    <<: *specdesk
    command: ["worker"]
    # Time for running jobs to finish. One that needs longer runs again on another worker.
    stop_grace_period: 2m

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    command: ["redis-server", "--save", ""]
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 5s

  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: specdesk
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put a POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # By TCP: while it first sets itself up, it answers on its socket alone.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=specdesk"]
      interval: 5s
      start_period: 60s

volumes:
  home:
  database:
