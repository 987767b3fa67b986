/* Every route, and finding the one for a request. */
#pragma once

#include "gateway/route.h"

#define GB_PROTOBUF_TYPE "application/x-protobuf"

GbRouteHandler route_console;
GbRouteHandler route_events;
GbRouteHandler route_health;
GbRouteHandler route_liveness;
GbRouteHandler route_metrics;
GbRouteHandler route_otlp_logs;
GbRouteHandler route_otlp_traces;
GbRouteHandler route_plan;
GbRouteHandler route_sql;

GbErrorExplainer explain_otlp;

typedef struct {
    const char *method;
    const char *pattern; /* a path in which one "*" may stand for a name */
    GbRouteNeed need;
    GbRouteHandler *handle;
    GbErrorExplainer *explain; /* or NULL */
} GbRoute;

/* The route at this path, or NULL. Its method may be another. Sets the request's wildcard. */
const GbRoute *routes_find(GbRequest *request, const char *path);
