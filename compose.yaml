# Two nodes behind a proxy with TLS, on PostgreSQL, Redis and Kafka. docs/hosting.md has the upgrade steps.
#   DOMAIN=play.example.org POSTGRES_PASSWORD=… docker compose up --build
services:
  proxy:
    image: caddy:2
    configs: [{ source: caddyfile, target: /etc/caddy/Caddyfile }]
    ports: ["80:80", "443:443"]
    volumes: [certificates:/data]
    restart: unless-stopped
  node1: &node
    build: .
    environment:
      GRIDPLAY_POSTGRES: postgres://gridplay@postgres/gridplay
      # Outside the URL, so that it needs no percent-encoding.
      PGPASSWORD: ${POSTGRES_PASSWORD:?}
      GRIDPLAY_REDIS: redis://redis:6379
      GRIDPLAY_KAFKA: kafka:9092
      GRIDPLAY_TRUST_PROXY: uniquelocal
      GRIDPLAY_METRICS_TOKEN:
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }
    stop_grace_period: 30s
    restart: unless-stopped
  node2: *node
  postgres:
    image: postgres:19
    environment:
      POSTGRES_USER: gridplay
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U gridplay
      interval: 2s
      retries: 30
    volumes: [database:/var/lib/postgresql]
    restart: unless-stopped
  redis:
    image: redis:8
    command: [redis-server, --save, ""]
    restart: unless-stopped
  kafka:
    image: apache/kafka:4.4.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: [events:/var/lib/kafka/data]
    restart: unless-stopped
configs:
  caddyfile:
    content: |
      ${DOMAIN:?} {
        reverse_proxy node1:8080 node2:8080 {
          health_uri /readyz
          health_interval 2s
          health_timeout 2s
          # Until the next health check, a request that cannot reach one node is retried on the other.
          lb_policy round_robin
          lb_try_duration 5s
        }
      }
volumes:
  certificates:
  database:
  events:
