/*
 * Sharing a worker's time between tenants. A scan takes a turn for each block or batch. A tenant
 * that is alone never waits. Beside others, it runs only as many turns at once as its share of the
 * threads, in the order asked for, so many queries win it no more time than one.
 */
#pragma once

#include <stdint.h>

#include "common/arena.h"

typedef struct GbTurns GbTurns;

/* One tenant's part. */
typedef struct GbShare GbShare;

GbTurns *turns_create(GbArena *arena, size_t threads);
void turns_destroy(GbTurns *turns);

/* For as long as a task runs. NULL if the tenant has `most` running already. */
GbShare *turns_join(GbTurns *turns, int64_t tenant_id, size_t most);
void turns_leave(GbShare *share);

/* Between these, a thread must wait for nothing that needs a turn still to be begun. */
void turn_begin(GbShare *share);
void turn_end(GbShare *share);
