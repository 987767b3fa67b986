/*
 * A batch: events as one versioned, compressed, immutable blob, the unit of the hot tail.
 *
 * It names its own paths and holds no event ids or ingest time. Those are in its catalog row: ids
 * count up from the row's first, in the order of the events.
 */
#pragma once

#include "common/error.h"
#include "common/hash.h"
#include "event/events.h"

typedef struct {
    GbBytes blob;
    GbSha256 hash;
    size_t event_count;
    int64_t min_time;
    int64_t max_time;
    size_t memory_bytes; /* about what batch_decode will take, so that a seal can bound itself */
} GbBatch;

/* There must be at least one event. */
GbBatch batch_encode(GbArena *arena, const GbEvents *events);

/* Borrows nothing from the blob. */
GbEvents *batch_decode(GbArena *arena, GbBytes blob, GbError *error);
