#include "common/runs.h"

#include <stdlib.h>

static int compare_runs(const void *left, const void *right)
{
    return GB_COMPARE(((const GbRun *)left)->first, ((const GbRun *)right)->first);
}

void runs_settle(GbRuns *runs)
{
    if (runs->count == 0)
        return;
    qsort(runs->items, runs->count, sizeof(GbRun), compare_runs);

    GbRun *open = runs->items;
    for (size_t i = 1; i < runs->count; i++) {
        GbRun run = runs->items[i];
        if (run.first <= open->last || run.first - 1 == open->last)
            open->last = GB_MAX(open->last, run.last);
        else
            *++open = run;
    }
    runs->count = (size_t)(open - runs->items) + 1;
}

/* The first run that does not end before the value, or NULL. */
static const GbRun *run_reaching(const GbRuns *runs, int64_t value)
{
    size_t low = 0;
    size_t high = runs->count;
    while (low < high) {
        size_t middle = low + ((high - low) / 2);
        if (runs->items[middle].last < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low < runs->count ? &runs->items[low] : NULL;
}

bool runs_meet(const GbRuns *runs, GbRun run)
{
    const GbRun *found = run_reaching(runs, run.first);
    return found && found->first <= run.last;
}

bool runs_cover(const GbRuns *runs, GbRun run)
{
    const GbRun *found = run_reaching(runs, run.last);
    return found && found->first <= run.first;
}

/* Each bound travels as its distance from the one before, modulo 2^64. */
void runs_encode(GbBuffer *out, const GbRuns *runs)
{
    uint64_t previous = 0;
    buffer_put_varint(out, runs->count);
    for (size_t i = 0; i < runs->count; i++) {
        uint64_t first = (uint64_t)runs->items[i].first;
        buffer_put_varint(out, first - previous);
        previous = (uint64_t)runs->items[i].last;
        buffer_put_varint(out, previous - first);
    }
}

GbRuns runs_decode(GbArena *arena, GbCursor *cursor)
{
    size_t count = cursor_count(cursor);
    GbRuns runs = {ARENA_UNSET_ARRAY(arena, GbRun, count), count, count};

    uint64_t previous = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t first = previous + cursor_varint(cursor);
        previous = first + cursor_varint(cursor);
        runs.items[i] = (GbRun){(int64_t)first, (int64_t)previous};
    }
    return runs;
}
