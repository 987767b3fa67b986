#include "catalog/workers.h"

bool catalog_announce_worker(GbCatalog *catalog, const char *host, uint16_t port,
                             const char *secret, GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.announce_worker($1, $2, $3)",
                           PARAMS(param_string(host), param_integer(port), param_string(secret)),
                           error);
}

bool catalog_retire_worker(GbCatalog *catalog, const char *host, uint16_t port, const char *secret,
                           GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.retire_worker($1, $2, $3)",
                           PARAMS(param_string(host), param_integer(port), param_string(secret)),
                           error);
}
