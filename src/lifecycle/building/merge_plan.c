#include "lifecycle/building/merge_plan.h"

#include <stdlib.h>

#include "lifecycle/building/order.h"

enum {
    LEAST_GROWTH = 4,
};

typedef struct {
    GbSmallSegment *first;
    size_t count;
    uint64_t row_count;
    uint64_t memory_bytes;
    int64_t max_time;
} Run;

static bool can_join(const GbMergePolicy *policy, const Run *run, const GbSmallSegment *next)
{
    /* Across a long gap, the merged segment would be opened for times of which it has nothing. */
    bool is_near = next->min_time - run->max_time < GB_STRAGGLER_GAP;
    int64_t span = GB_MAX(run->max_time, next->max_time) - run->first->min_time;
    bool is_short = policy->longest_span == 0 || span <= policy->longest_span;
    return is_near && is_short && next->family == run->first->family &&
           run->count < GB_MAX_MERGE_SOURCES &&
           run->row_count + next->row_count <= policy->full_events &&
           run->memory_bytes + next->memory_bytes <= policy->full_bytes;
}

static Run longest_run(const GbMergePolicy *policy, GbSmallSegment *first, size_t available)
{
    Run run = {first, 1, first->row_count, first->memory_bytes, first->max_time};
    while (run.count < available && can_join(policy, &run, &first[run.count])) {
        const GbSmallSegment *next = &first[run.count++];
        run.row_count += next->row_count;
        run.memory_bytes += next->memory_bytes;
        run.max_time = GB_MAX(run.max_time, next->max_time);
    }
    return run;
}

static int compare_sizes(const void *left, const void *right)
{
    const GbSmallSegment *a = left;
    const GbSmallSegment *b = right;
    return GB_COMPARE(a->row_count, b->row_count);
}

/* Moves the segments that are worth merging now to the front of the run, and counts them. */
static size_t worth_merging(const GbMergePolicy *policy, Run run)
{
    bool is_full =
        2 * run.row_count >= policy->full_events || 2 * run.memory_bytes >= policy->full_bytes;
    if (is_full || policy->is_requested)
        return run.count;

    qsort(run.first, run.count, sizeof(*run.first), compare_sizes);
    uint64_t growth = policy->least_segments >= 2 * (size_t)LEAST_GROWTH ? LEAST_GROWTH : 2;
    while (run.count > 0 && growth * run.first[run.count - 1].row_count > run.row_count)
        run.row_count -= run.first[--run.count].row_count;
    return run.count >= policy->least_segments ? run.count : 0;
}

GbIdList merge_plan(GbArena *arena, const GbMergePolicy *policy, GbSmallSegments segments)
{
    GbIdList ids = {0};
    for (size_t start = 0; start < segments.count && ids.count == 0;) {
        Run run = longest_run(policy, &segments.items[start], segments.count - start);
        size_t count = worth_merging(policy, run);
        for (size_t i = 0; count > 1 && i < count; i++)
            ARRAY_PUSH(arena, &ids, run.first[i].id);
        start += run.count;
    }
    return ids;
}
