#include "event/events.h"

GbEvents *events_create(GbArena *arena)
{
    GbEvents *events = ARENA_NEW(arena, GbEvents);
    events->arena = arena;
    events->paths.arena = arena;
    ARRAY_PUSH(arena, &events->leaf_starts, 0);
    return events;
}

void events_finish_event(GbEvents *events, int64_t time)
{
    ARRAY_PUSH(events->arena, &events->times, time);
    ARRAY_PUSH(events->arena, &events->leaf_starts, (uint32_t)events->leaf_paths.count);
}

void events_abandon_event(GbEvents *events)
{
    events->leaf_paths.count = events->leaf_starts.items[events_count(events)];
    events->leaf_values.count = events->leaf_paths.count;
}

size_t events_memory(GbEventSizes sizes)
{
    size_t path_bytes = 2 * (sizeof(GbBytes) + (4 * sizeof(GbInternSlot)));
    return sizeof(GbEvents) + sizes.text_bytes + (sizes.paths * path_bytes) +
           (sizes.events * (sizeof(int64_t) + sizeof(uint32_t))) +
           (sizes.leaves * (sizeof(uint32_t) + sizeof(GbValue)));
}
