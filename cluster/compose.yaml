# How the parts of a deployment fit together. It has not been run; `make cluster` is what has.
#
#   export DATABASE_PASSWORD=…
#   docker compose up --detach
#   docker compose run --rm -T fleet add --from - < repos.txt
#   docker compose run --rm fleet sync --every 15m
#   docker compose run --rm fleet find lodash

x-codegenie: &codegenie
  build:
    context: ..
    dockerfile: cluster/Dockerfile
  environment:
    CODEGENIE_STORE: postgres://codegenie@postgres/codegenie
    PGPASSWORD: ${DATABASE_PASSWORD:?}
    TEMPORAL_ADDRESS: temporal:7233
  depends_on:
    postgres: { condition: service_healthy }
    temporal: { condition: service_healthy }

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: codegenie
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?}
    volumes:
      - store:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=codegenie]
      interval: 5s

  # The dev server, which has no access control. In production, use your Temporal service and leave this out.
  temporal:
    image: temporalio/temporal:1.5.1
    restart: unless-stopped
    command: [server, start-dev, --ip=0.0.0.0, --headless, --db-filename=/home/temporal/temporal.sqlite]
    volumes:
      - temporal:/home/temporal
    healthcheck:
      test: [CMD, temporal, operator, cluster, health]
      interval: 5s

  # For private remotes, mount git's credentials or an SSH key and `known_hosts` into /home/codegenie.
  worker:
    <<: *codegenie
    restart: unless-stopped
    command: [worker, --fetches=32, --fetch-timeout=60]
    # A second signal, or a kill, loses nothing either.
    stop_grace_period: 2m
    deploy:
      replicas: 2
    volumes:
      # Each replica gets one of its own, which may be lost.
      - /mirrors

  fleet:
    <<: *codegenie
    profiles: [commands]

volumes:
  store:
  temporal:
