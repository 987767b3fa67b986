/* Where a running instance is reached. The supervisor decides, and writes it down under run/. */
#pragma once

#include "instance/ports.h"

typedef struct {
    GbPort http; /* both held by the supervisor, so that clients wait out a restart */
    GbPort grpc;
    uint16_t postgres_port; /* of the private server */
    int reservation;        /* holds that port while the server starts or restarts; or 0 */
} GbEndpoints;

/* Where a setting asks for any free port, the last run's is preferred. */
bool endpoints_open(const GbInstance *instance, GbEndpoints *endpoints, GbError *error);
void endpoints_close(const GbEndpoints *endpoints);

/* The gateway's URLs. */
const char *endpoints_url(const GbInstance *instance, GbError *error);
const char *endpoints_grpc_url(const GbInstance *instance, GbError *error);

/* PostgreSQL's connection string, without a user. */
const char *endpoints_server(const GbInstance *instance, GbError *error);

/* The same for people: HOST:PORT. */
const char *endpoints_server_address(const GbInstance *instance, GbError *error);

/* Asks the gateway whether ingest and queries work. The error says what does not. */
bool endpoints_check_health(const GbInstance *instance, GbError *error);
