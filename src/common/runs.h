/* A set of integers, such as event ids or times, as its runs. Zeroed, it is empty. */
#pragma once

#include "common/buffer.h"
#include "common/cursor.h"

typedef struct {
    int64_t first;
    int64_t last; /* included */
} GbRun;

/* Push runs in any order, then call runs_settle before anything else. */
typedef GB_ARRAY(GbRun) GbRuns;

/* Sorts the runs, and joins those that overlap or touch. */
void runs_settle(GbRuns *runs);

/* Whether the set has any of the run's integers, or all of them. */
bool runs_meet(const GbRuns *runs, GbRun run);
bool runs_cover(const GbRuns *runs, GbRun run);

static inline bool runs_contain(const GbRuns *runs, int64_t value)
{
    return runs_meet(runs, (GbRun){value, value});
}

void runs_encode(GbBuffer *out, const GbRuns *runs);
GbRuns runs_decode(GbArena *arena, GbCursor *cursor);
