/* The keeper role: does what datasets need in the background, by their policies. */
#pragma once

#include "lifecycle/duty.h"

typedef struct {
    const char *catalog;       /* a libpq connection string */
    const char *store;         /* as store_open takes it */
    GbDutyRound *advise_round; /* from the layer above */
} GbKeeperOptions;

/*
 * Works until shutdown_requested(), and outlasts a catalog or a store that is down. Fails if the
 * store is not the catalog's.
 */
bool keeper_run(const GbKeeperOptions *options, GbError *error);
