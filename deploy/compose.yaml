# An instance with its store in a volume, and Grafana if asked for. See docs/installing.md.
name: polygobble

services:
  gobble:
    image: polygobble:0.1.0
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    ports:
      - 127.0.0.1:7480:7480 # HTTP and the console
      - 127.0.0.1:4317:4317 # OTLP/gRPC
      - 127.0.0.1:7432:7432 # PostgreSQL
    volumes:
      - instance:/var/lib/gobble
    healthcheck:
      test: [CMD, gobble, status]
      interval: 10s
      start_period: 1m
    stop_grace_period: 90s
    restart: unless-stopped

  grafana:
    image: grafana/grafana:11.6.0
    profiles: [grafana]
    depends_on:
      gobble:
        condition: service_healthy
    environment:
      POLYGOBBLE_ADDRESS: gobble:7432
      POLYGOBBLE_LOGIN: main.grafana
      POLYGOBBLE_PASSWORD: ${POLYGOBBLE_PASSWORD:-}
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      - grafana:/var/lib/grafana
      - ./grafana/sources.yaml:/etc/grafana/provisioning/datasources/polygobble.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/polygobble.yaml:ro
      - ./grafana/dashboards:/etc/grafana/polygobble:ro
    restart: unless-stopped

volumes:
  instance:
  grafana:
