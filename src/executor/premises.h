/*
 * A worker's own folder, for its range cache and its spills. A lock keeps other workers out of it,
 * and they move on to worker-2, worker-3... inside it.
 */
#pragma once

#include <stdint.h>

#include "common/arena.h"
#include "common/error.h"

typedef struct {
    const char *folder;
    uint64_t cache_id; /* drawn when the folder was first used, so a restart gets the same work */
    int lock;          /* to be closed at the end */
} GbPremises;

bool premises_claim(GbArena *arena, const char *folder, GbPremises *premises, GbError *error);
