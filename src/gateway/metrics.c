/* GET /metrics, in Prometheus's text format. sql/monitoring/metrics.sql says what a key may see. */
#include "catalog/status.h"
#include "gateway/routes.h"

enum {
    HEADING,
    SAMPLES,
};

static bool read_metrics(const GbRequest *request, const GbGatewayCatalog *from, GbResult *metrics,
                         GbError *error)
{
    const GbCaller *caller = &request->identity.caller;
    GbCatalog *catalog = catalog_open(from->login, "gobble gateway metrics");
    bool was_read = catalog_metrics(catalog, request->arena,
                                    caller->tenant_id ? caller->login : NULL, metrics, error);
    catalog_close(catalog);
    return was_read;
}

bool route_metrics(GbRequest *request, GbReply *reply, GbError *error)
{
    GbGatewayCatalogList catalogs = {0};
    if (request->identity.caller.tenant_id)
        ARRAY_PUSH(request->arena, &catalogs, request->identity.catalog);
    else if (!catalogs_list(request->gateway->catalogs, request->arena, &catalogs, error))
        return false;
    if (!request_claim_session(request, error))
        return false;

    GbResult *results = ARENA_ARRAY(request->arena, GbResult, catalogs.count);
    for (size_t i = 0; i < catalogs.count; i++) {
        if (!read_metrics(request, catalogs.items[i], &results[i], error))
            return false;
    }

    /* Every catalog gives the same metrics in the same order, and each must stay in one piece. */
    for (size_t row = 0; row < results[0].row_count; row++) {
        buffer_append_bytes(&reply->body, result_bytes(&results[0], row, HEADING));
        for (size_t i = 0; i < catalogs.count && row < results[i].row_count; i++)
            buffer_append_bytes(&reply->body, result_bytes(&results[i], row, SAMPLES));
    }
    reply->content_type = "text/plain; version=0.0.4; charset=utf-8";
    return true;
}
