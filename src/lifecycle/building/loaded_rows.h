/* The rows that segments are built from, with the memory of their events. */
#pragma once

#include "common/parallel.h"
#include "event/pivot.h"

typedef struct {
    GB_ARRAY(GbEventRef) rows;
    size_t arena_count;
    GbArena **arenas; /* one for each core, with the events that it decoded */
} GbLoadedRows;

static inline GbLoadedRows loaded_rows_create(GbArena *arena)
{
    GbLoadedRows loaded = {.arena_count = parallel_core_count()};
    loaded.arenas = ARENA_ARRAY(arena, GbArena *, loaded.arena_count);
    for (size_t lane = 0; lane < loaded.arena_count; lane++)
        loaded.arenas[lane] = arena_create();
    return loaded;
}

static inline void loaded_rows_release(GbLoadedRows *loaded)
{
    for (size_t lane = 0; lane < loaded->arena_count; lane++)
        arena_destroy(loaded->arenas[lane]);
    *loaded = (GbLoadedRows){0};
}
