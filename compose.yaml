# Needs a file .env beside it: see docs/guides/deployment.md.
x-evalsite: &evalsite
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://evalsite:${POSTGRES_PASSWORD:?set it in .env}@database/evalsite
    CELERY_BROKER_URL: redis://broker/0
    EVALSITE_SECRET_KEY: ${EVALSITE_SECRET_KEY:?set it in .env}
    EVALSITE_URL: ${EVALSITE_URL:-}
    PROLIFIC_TOKEN: ${PROLIFIC_TOKEN:-}
    OPENAI_BASE_URL: ${OPENAI_BASE_URL:-}
    OPENAI_API_KEY: ${OPENAI_API_KEY:-}
    EVALSITE_CALLS: ${EVALSITE_CALLS:-}
    EVALSITE_CALL_TIMEOUT: ${EVALSITE_CALL_TIMEOUT:-}

services:
  web:
    <<: *evalsite
    command: serve --host 0.0.0.0 --no-worker
    ports: ["127.0.0.1:8000:8000"]
    depends_on:
      database: { condition: service_healthy }
      broker: { condition: service_started }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/')"]
      interval: 10s
      start_period: 60s

  worker:
    <<: *evalsite
    command: worker
    volumes: ["language:/cache"]
    depends_on:
      web: { condition: service_healthy }

  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: evalsite
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, evalsite]
      interval: 5s

  broker:
    image: redis:7.0
    restart: unless-stopped

volumes:
  database:
  language:
