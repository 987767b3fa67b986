/*
 * Hands units of work to the scanning threads, best rank first.
 *
 * Segments are opened in waves and chunks fetched a window ahead, so that many requests to the
 * store overlap. Under a limit all of that starts small and doubles: a query that is satisfied
 * early has touched little.
 */
#pragma once

#include "executor/scan/leaders.h"
#include "executor/scan/opener.h"

typedef struct GbSchedule GbSchedule;

/* `leaders` may be NULL. */
GbSchedule *schedule_create(const GbJob *job, const GbLeaders *leaders);
void schedule_destroy(GbSchedule *schedule);

/* Opens the first wave, and says how many threads are worth starting. */
bool schedule_start(GbSchedule *schedule, size_t *threads, GbError *error);

/* Whether the first wave has left many rows that must be read. */
bool schedule_is_long(const GbSchedule *schedule);

/* The rows that the first wave has left to be read, and as many again for the other segments. */
uint64_t schedule_rows_ahead(const GbSchedule *schedule);

/* Clears *found at the end. The caller releases the unit's index. */
bool schedule_take(GbSchedule *schedule, GbWorkUnit *unit, bool *found, GbError *error);

/* To be called for each unit taken, once it is known which of its rows are wanted. */
void schedule_filtered(GbSchedule *schedule);

/* No more units are wanted. */
void schedule_stop(GbSchedule *schedule);

GbTaskStats schedule_stats(GbSchedule *schedule);
