# PostgreSQL, Redis and each TweetRate process apart. Put POSTGRES_PASSWORD (letters and digits)
# and TWEETRATE_URL in .env, and a proxy that speaks TLS in front of port 8000.
x-tweetrate: &tweetrate
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgres://tweetrate:${POSTGRES_PASSWORD:?}@postgres/tweetrate
    REDIS_URL: redis://redis:6379/0
    TWEETRATE_ENGINE_WORKERS: "2"
  volumes: [data:/data]
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_started }

services:
  migrate:
    <<: *tweetrate
    command: migrate
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }
  web:
    <<: *tweetrate
    command: web --host 0.0.0.0
    ports: ["127.0.0.1:8000:8000"]
  engine-0: { <<: *tweetrate, command: worker engine-0 }
  engine-1: { <<: *tweetrate, command: worker engine-1 }
  slow: { <<: *tweetrate, command: worker slow }
  beat: { <<: *tweetrate, command: beat }
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: tweetrate
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, tweetrate]
      interval: 2s
      retries: 30
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes:
  data:
  postgres:
