/*
 * Events in memory, row by row: what parsers make and batches hold.
 *
 * An event is a time and its leaves. A leaf is a path with any value but an object that has keys
 * (unless it lies at GB_MAX_PATH_DEPTH). So within an event no path repeats or lies inside another,
 * and {} has no leaves. Leaves are in no particular order.
 */
#pragma once

#include "common/intern.h"
#include "event/value.h"

typedef struct {
    GbArena *arena;
    GbInternTable paths;            /* may hold some that no leaf has */
    GB_ARRAY(int64_t) times;        /* one for each event */
    GB_ARRAY(uint32_t) leaf_starts; /* event i has the leaves from [i] up to [i + 1] */
    GB_ARRAY(uint32_t) leaf_paths;  /* numbers in `paths` */
    GB_ARRAY(GbValue) leaf_values;
} GbEvents;

GbEvents *events_create(GbArena *arena);

static inline size_t events_count(const GbEvents *events)
{
    return events->times.count;
}

/* Adds a leaf to the event under way. The value's text must live as long as the events. */
static inline void events_add_leaf(GbEvents *events, uint32_t path, GbValue value)
{
    ARRAY_PUSH(events->arena, &events->leaf_paths, path);
    ARRAY_PUSH(events->arena, &events->leaf_values, value);
}

/* Ends the event under way. */
void events_finish_event(GbEvents *events, int64_t time);

/* Forgets the leaves of the event under way. */
void events_abandon_event(GbEvents *events);

typedef struct {
    size_t events;
    size_t leaves;
    size_t paths;
    size_t text_bytes;
} GbEventSizes;

/* About the memory that so much takes as GbEvents. */
size_t events_memory(GbEventSizes sizes);
