/*
 * Keeping the range cache warm: the index, the times and the policy's warm_fields of the newest
 * segments are fetched before any query wants them, into a quarter of the cache at most.
 */
#pragma once

#include "store/cache.h"

typedef struct GbWarmer GbWarmer;

/* Works on a thread of its own, for all the catalogs of this login. */
GbWarmer *warmer_start(GbArena *arena, const char *login, GbCache *cache);

void warmer_stop(GbWarmer *warmer);
