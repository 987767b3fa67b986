/* A worker's one tie to the catalog: it renews its lease, and hears and tells a little with that.
 */
#pragma once

#include "catalog/workers.h"
#include "executor/job.h"

/* Waits for the catalog, and tells whether it is on another host. False at shutdown. */
bool lease_is_remote(const char *login);

/* Returns at shutdown, having given the lease up. */
void lease_keep(const char *login, GbLease terms, const GbWorkerCaches *caches);
