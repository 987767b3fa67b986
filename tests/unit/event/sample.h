/* Events for tests: from text, or drawn at random to be awkward. */
#pragma once

#include "common/clock.h"
#include "common/random.h"
#include "event/events.h"

/* 2026-01-01 00:00:00 UTC: the time of a sample event that names none. */
#define SAMPLE_TIME (INT64_C(1767225600) * GB_SECOND)

/* One event from each line that is not empty. The test fails if one is rejected. */
GbEvents *sample_events(GbArena *arena, const char *ndjson);

/* The value that this JSON text is, canonical or not. */
GbValue sample_value(GbArena *arena, const char *json);

/*
 * NDJSON with steady, sparse and mixed fields; numbers at every boundary; awkward keys and strings;
 * repeated keys; deep objects; and times, within a month of SAMPLE_TIME, in many spellings.
 */
const char *sample_random_ndjson(GbArena *arena, GbRandom *random, size_t count);
GbEvents *sample_random_events(GbArena *arena, GbRandom *random, size_t count);

/* An event's canonical text. */
const char *sample_render(GbArena *arena, const GbEvents *events, size_t index);
