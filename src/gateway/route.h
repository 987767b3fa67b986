/*
 * A route is one file that defines a GbRouteHandler, declared in routes.h, and one line in the
 * table of routes.c.
 *
 * The server authenticates the caller and reads the whole body, within the limits, before it calls
 * the handler. A handler runs on its connection's own thread, so it may block.
 */
#pragma once

#include <stdatomic.h>

#include "common/buffer.h"
#include "common/clock.h"
#include "common/limits.h"
#include "gateway/budget.h"
#include "gateway/health.h"
#include "gateway/keys.h"

/* How long requests under way may take once the gateway is asked to stop. */
#define GB_DRAIN_PATIENCE (3 * GB_SECOND)

enum {
    GB_MAX_CONNECTIONS = 2000, /* on each port */
    /* A client that falls too far behind this pace is dropped. */
    GB_SLOWEST_BYTES_A_SECOND = 4096,
};

/* What all requests share. */
typedef struct {
    GbLimits limits;
    unsigned idle_seconds;
    const char *console; /* the folder of its files */
    GbGatewayCatalogs *catalogs;
    GbKeys *keys;
    GbHealth *health;
    struct GbWatchdog *watchdog;
    GbBudget body_memory;
    GbBudget work_memory;
    GbBudget sql_sessions;
    atomic_size_t open_requests;
} GbGateway;

typedef struct {
    const char *name;
    const char *value;
} GbHeader;

typedef struct {
    GbGateway *gateway;
    GbArena *arena;       /* lasts until the reply has been sent */
    const char *key;      /* NULL on a public route */
    GbIdentity identity;  /* whose key that is */
    const char *wildcard; /* the part of the path that matched the route's "*" */
    GbBytes body;         /* as sent, so perhaps compressed; at most limits.request_bytes */

    struct MHD_Connection *connection; /* NULL over gRPC, */
    GB_ARRAY(GbHeader) headers;        /* which has these instead */
    GbBuffer received;
    GbHolding body_memory;
    GbHolding work_memory;
    GbHolding sql_session;
} GbRequest;

/* What a route asks of a key. */
typedef enum {
    GB_NEEDS_INGEST,
    GB_NEEDS_READ,
    GB_NEEDS_READ_OR_OPERATOR,
    GB_NEEDS_NO_KEY,
} GbRouteNeed;

typedef enum {
    GB_STREAM_MORE,
    GB_STREAM_DONE,
    GB_STREAM_BROKEN, /* the connection is cut after this piece, so no client takes it as whole */
} GbStreamState;

/* The rest of a reply that is too long to hold. */
typedef struct {
    GbStreamState (*next)(void *context, GbBuffer *piece);
    void (*close)(void *context);
    void *context;
} GbReplyStream;

typedef struct {
    int status;               /* starts as 200 */
    const char *content_type; /* starts as application/json */
    const GbHeader *headers;  /* optional; a NULL name ends them */
    GbBuffer body;
    GbReplyStream stream; /* optional; follows the body */
    const char *sqlstate; /* optional; shown with the handler's error */
} GbReply;

/* On failure the server replies with the error as JSON, under error_http_status. */
typedef bool GbRouteHandler(GbRequest *request, GbReply *reply, GbError *error);

/* For a route whose protocol has its own form of errors: rewrites the reply's body and type. */
typedef void GbErrorExplainer(const GbRequest *request, GbReply *reply, const GbError *error);

/* A header, by its name in any letter case, or a parameter of the URL. NULL if it is absent. */
const char *request_header(const GbRequest *request, const char *name);
const char *request_parameter(const GbRequest *request, const char *name);

/* The client's socket, only to notice that the client has left. */
int request_socket(const GbRequest *request);

/*
 * Claims memory that the handler is about to use, until the request ends. The first claim waits
 * its turn for a while. An overloaded gateway is GB_ERROR_UNAVAILABLE.
 */
bool request_claim_memory(GbRequest *request, size_t bytes, GbError *error);

/* The same for a connection to PostgreSQL. */
bool request_claim_session(GbRequest *request, GbError *error);

/* Refuses a dataset that the key does not reach. */
bool request_check_dataset(const GbRequest *request, const char *dataset, GbError *error);
