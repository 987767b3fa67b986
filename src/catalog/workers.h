/* How a worker makes itself known to backends. */
#pragma once

#include "catalog/connection.h"
#include "common/clock.h"

/* How often to announce. A lease lasts five times as long. */
#define GB_WORKER_ANNOUNCE_INTERVAL (3 * GB_SECOND)

/* Takes or renews the lease on this address, in place of any earlier worker there. */
bool catalog_announce_worker(GbCatalog *catalog, const char *host, uint16_t port,
                             const char *secret, GbError *error);

/* Gives the lease up, unless another worker has taken the address since. */
bool catalog_retire_worker(GbCatalog *catalog, const char *host, uint16_t port, const char *secret,
                           GbError *error);
