/*
 * A route is one file that defines a GbRouteHandler, and one line in the table of routes.c.
 *
 * The server authenticates the caller and reads the whole body, within the limits, before it calls
 * the handler. A handler runs on its connection's own thread, so it may block.
 */
#pragma once

#include "common/buffer.h"
#include "common/error.h"
#include "common/limits.h"

/* What all requests share. */
typedef struct {
    GbLimits limits;
    const char *catalog; /* the gateway's own login, as a libpq connection string */
    struct GbWriter *writer;
} GbGateway;

typedef struct {
    GbGateway *gateway;
    GbArena *arena;       /* lasts until the reply has been sent */
    const char *tenant;   /* whose key it bears; NULL on a public route */
    const char *wildcard; /* the part of the path that matched the route's "*" */
    GbBytes body;         /* as sent, so perhaps compressed; at most limits.request_bytes */
    struct MHD_Connection *connection;
} GbRequest;

typedef struct {
    int status;               /* starts as 200 */
    const char *content_type; /* starts as application/json */
    GbBuffer body;
} GbReply;

/* On failure the server replies with the error as JSON, under error_http_status. */
typedef bool GbRouteHandler(GbRequest *request, GbReply *reply, GbError *error);

/* A header, by its name in any letter case, or a parameter of the URL. NULL if it is absent. */
const char *request_header(const GbRequest *request, const char *name);
const char *request_parameter(const GbRequest *request, const char *name);
