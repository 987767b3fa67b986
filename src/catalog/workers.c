#include "catalog/workers.h"

bool catalog_announce_worker(GbCatalog *catalog, GbArena *arena, const GbLease *lease,
                             int64_t *erasures, GbError *error)
{
    GbParams params = PARAMS(param_string(lease->address.host), param_integer(lease->address.port),
                             param_string(lease->secret), param_boolean(lease->uses_tls),
                             param_integer((int32_t)lease->threads),
                             param_bigint((int64_t)lease->cache_id), param_bigint(lease->erasures));
    return catalog_query_integer(catalog, arena,
                                 "SELECT gobble.announce_worker($1, $2, $3, $4, $5, $6, $7)",
                                 params, erasures, error);
}

bool catalog_retire_worker(GbCatalog *catalog, const GbLease *lease, GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.retire_worker($1)",
                           PARAMS(param_string(lease->secret)), error);
}

bool catalog_cacheable_keys(GbCatalog *catalog, GbArena *arena, GbResult *keys, GbError *error)
{
    return catalog_query(catalog, arena, "SELECT * FROM gobble.cacheable_keys()", NO_PARAMS, keys,
                         error);
}

bool catalog_suspect_synopsis(GbCatalog *catalog, int64_t tenant_id, int64_t segment_id,
                              GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.suspect_synopsis($1, $2)",
                           PARAMS(param_bigint(tenant_id), param_bigint(segment_id)), error);
}
