# PostgreSQL and Qdrant for postgres-qdrant.json, reachable from this machine only:
#
#   export PGPASSWORD=$(openssl rand -hex 16) EVENTMEM_QDRANT_API_KEY=$(openssl rand -hex 16)
#   docker compose -f config/compose.yaml up -d --wait
#   npx eventmem worker --config config/postgres-qdrant.json
#
# Keep the two values: eventmem reads the same variables, and PostgreSQL takes its password at the first start only.
name: eventmem

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: eventmem
      POSTGRES_DB: eventmem
      POSTGRES_PASSWORD: ${PGPASSWORD:?Set PGPASSWORD}
    ports:
      - "127.0.0.1:5432:5432"
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "eventmem"]
      interval: 2s
      retries: 30

  qdrant:
    image: qdrant/qdrant:v1.18.0
    restart: unless-stopped
    environment:
      QDRANT__SERVICE__API_KEY: ${EVENTMEM_QDRANT_API_KEY:?Set EVENTMEM_QDRANT_API_KEY}
      QDRANT__TELEMETRY_DISABLED: "true"
    ports:
      - "127.0.0.1:6333:6333"
    volumes:
      - qdrant:/qdrant/storage

volumes:
  postgres:
  qdrant:
