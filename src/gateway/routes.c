#include "gateway/routes.h"

static const GbRoute routes[] = {
    {"GET", "/", GB_NEEDS_NO_KEY, .handle = route_console},
    {"GET", "/console/*", GB_NEEDS_NO_KEY, .handle = route_console},
    {"GET", "/healthz", GB_NEEDS_NO_KEY, .handle = route_health},
    {"GET", "/livez", GB_NEEDS_NO_KEY, .handle = route_liveness},
    {"GET", "/metrics", GB_NEEDS_READ_OR_OPERATOR, .handle = route_metrics},
    {"POST", "/v1/datasets/*/events", GB_NEEDS_INGEST, .handle = route_events},
    {"POST", "/v1/logs", GB_NEEDS_INGEST, .handle = route_otlp_logs, .explain = explain_otlp},
    {"POST", "/v1/traces", GB_NEEDS_INGEST, .handle = route_otlp_traces, .explain = explain_otlp},
    {"POST", "/v1/plan", GB_NEEDS_READ, .handle = route_plan},
    {"POST", "/v1/sql", GB_NEEDS_READ, .handle = route_sql},
};

static bool matches(GbRequest *request, const char *pattern, const char *path)
{
    const char *star = strchr(pattern, '*');
    if (!star)
        return strcmp(pattern, path) == 0;

    size_t before = (size_t)(star - pattern);
    if (strncmp(pattern, path, before) != 0)
        return false;

    GbBytes name = {path + before, strcspn(path + before, "/")};
    if (name.length == 0 || strcmp(star + 1, name.data + name.length) != 0)
        return false;
    request->wildcard = arena_copy(request->arena, name).data;
    return true;
}

const GbRoute *routes_find(GbRequest *request, const char *path)
{
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        if (matches(request, routes[i].pattern, path))
            return &routes[i];
    }
    return NULL;
}
