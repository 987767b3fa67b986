/* The gateway role: serves HTTP, with a thread for each connection, and consumes Kafka. */
#pragma once

#include <stdint.h>

#include "common/error.h"
#include "common/limits.h"
#include "gateway/tls.h"

typedef struct {
    const char *catalog; /* a libpq connection string */
    int listener;        /* a listening socket, which is left open */
    int grpc_listener;   /* another */
    const GbTls *tls;    /* for both, or NULL */
    const char *console; /* the folder of the web console's files */
    GbLimits limits;
    size_t memory_bytes;  /* for all the requests under way */
    int64_t idle_timeout; /* for a client that neither sends nor reads */
} GbGatewayOptions;

/* Serves until shutdown_requested(), then lets the requests under way finish. */
bool gateway_run(const GbGatewayOptions *options, GbError *error);
