/* A worker's one tie to the catalog: it renews its lease, and hears and tells a little with that.
 */
#pragma once

#include "common/address.h"
#include "executor/session.h"

/* Returns at shutdown, having given the lease up. */
void lease_keep(const char *login, GbAddress address, const GbWorker *worker);
