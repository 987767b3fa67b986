# From the checkout's root: docker build -f deploy/Dockerfile -t polygobble:0.1.0 .
FROM condaforge/miniforge3:24.11.3-2 AS build
RUN apt-get update && apt-get install -y --no-install-recommends make
WORKDIR /source
COPY environment.yml ./
COPY scripts/install-deps scripts/create-environment scripts/
RUN scripts/install-deps
COPY . .
RUN make install PREFIX=/opt/gobble

FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends tini tzdata \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 7480 --user-group --create-home --home-dir /var/lib/gobble gobble
COPY --from=build /opt/gobble /opt/gobble

ENV PATH=/opt/gobble/bin:/opt/gobble/lib/gobble/bin:$PATH \
    GOBBLE_DIR=/var/lib/gobble/instance \
    GOBBLE_HTTP=0.0.0.0:7480 \
    GOBBLE_GRPC=0.0.0.0:4317 \
    GOBBLE_PG_LISTEN=0.0.0.0
USER 7480:7480
WORKDIR /var/lib/gobble
VOLUME /var/lib/gobble
EXPOSE 7480 4317 7432

# tini reaps what a killed PostgreSQL leaves behind.
ENTRYPOINT ["tini", "--", "gobble"]
CMD ["up"]
