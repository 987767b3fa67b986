#include "optimizer/sample.h"

#include <stdlib.h>

#include "catalog/advice.h"

enum {
    /* A full segment of the default size, with what a seal overshoots it by. */
    MAX_SAMPLE_ROWS = (1 << 20) + (1 << 16),
    MAX_SAMPLE_GROUPS = 64,
};

typedef GB_ARRAY(GbRelayoutGroup) Groups;

static Groups list_groups(GbArena *arena, const GbMergePolicy *policy, GbLaidSegments newest)
{
    Groups groups = {0};
    for (size_t next = 0; next < newest.count; next += groups.items[groups.count - 1].count)
        ARRAY_PUSH(arena, &groups,
                   relayout_group(policy, newest.items + next, newest.count - next));
    return groups;
}

static uint64_t memory_of(const GbLaidSegment *segments, size_t count)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += segments[i].memory_bytes;
    return bytes;
}

/* The very newest are often small ones that are yet to be merged, and like few of the others. */
static GbLaidSegments choose_segments(GbArena *arena, const GbMergePolicy *policy,
                                      GbLaidSegments newest)
{
    Groups groups = list_groups(arena, policy, newest);
    uint64_t most_rows = 0;
    for (size_t i = 0; i < groups.count; i++)
        most_rows = GB_MAX(most_rows, groups.items[i].row_count);

    const GbRelayoutGroup *group = groups.items;
    GbLaidSegments chosen = {.items = newest.items};
    for (; group->row_count * 2 < most_rows; group++)
        chosen.items += group->count;

    size_t left = GB_MIN((size_t)(groups.items + groups.count - group), MAX_SAMPLE_GROUPS);
    for (uint64_t rows = 0; left > 0; left--, group++) {
        rows += group->row_count;
        bool fits = rows <= MAX_SAMPLE_ROWS &&
                    memory_of(chosen.items, chosen.count + group->count) <= policy->full_bytes;
        if (!fits && chosen.count > 0)
            break;
        chosen.count += group->count;
    }
    return chosen;
}

/* The rows lie in the order of the sources. */
static void place_rows(GbArena *arena, const GbSourceSegments *sources, GbSample *sample)
{
    const GbLaidSegment *segments = sample->segments.items;
    const GbEventRef *rows = sample->sealed.loaded.rows.items;
    sample->rows_of = ARENA_ARRAY(arena, const GbEventRef *, sources->count);

    for (size_t i = 0; i < sources->count; i++) {
        size_t place = 0;
        while (segments[place].id != sources->items[i].id)
            place++;

        sample->rows_of[place] = rows;
        rows += segments[place].row_count;
    }
}

static int compare_times(const void *a, const void *b)
{
    return GB_COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

static void sort_times(GbArena *arena, GbSample *sample)
{
    size_t count = sample_size(sample);
    sample->times = ARENA_UNSET_ARRAY(arena, int64_t, count);
    for (size_t i = 0; i < count; i++)
        sample->times[i] = sample->sealed.loaded.rows.items[i].time;

    qsort(sample->times, count, sizeof(int64_t), compare_times);
    sample->span = (GbTimeSpan){sample->times[0], sample->times[count - 1]};
}

static bool read_segments(const GbDutyContext *context, GbSample *sample, GbError *error)
{
    GbIdList ids = {0};
    uint64_t row_count = 0;
    for (size_t i = 0; i < sample->segments.count; i++) {
        ARRAY_PUSH(context->arena, &ids, sample->segments.items[i].id);
        row_count += sample->segments.items[i].row_count;
    }

    GbSourceSegments sources = {0};
    if (!catalog_source_segments(context->catalog, context->arena, &ids, &sources, error))
        return false;
    if (sources.count != ids.count)
        return error_set(error, GB_ERROR_CONFLICT, "a segment was replaced in the meantime");
    if (!sealed_rows_read(context, &sources, &sample->sealed, error))
        return false;
    if (sample_size(sample) != row_count)
        return error_set(error, GB_ERROR_CORRUPT, "a segment has other rows than the catalog says");

    place_rows(context->arena, &sources, sample);
    sort_times(context->arena, sample);
    return true;
}

bool sample_read(const GbDutyContext *context, int64_t dataset_id, GbSample *sample, GbError *error)
{
    *sample = (GbSample){0};
    GbLaidSegments newest = {0};
    if (!catalog_merge_policy(context->catalog, context->arena, dataset_id, &sample->policy,
                              error) ||
        !catalog_segments_to_sample(context->catalog, context->arena, dataset_id, &newest, error))
        return false;
    if (newest.count == 0)
        return error_set(error, GB_ERROR_NOT_FOUND, "the dataset has no segment that can be read");

    sample->segments = choose_segments(context->arena, &sample->policy, newest);
    return read_segments(context, sample, error);
}

/* Of those before the time, or with `or_at`, up to it. */
static size_t count_before(const GbSample *sample, int64_t time, bool or_at)
{
    size_t low = 0;
    size_t high = sample_size(sample);
    while (low < high) {
        size_t middle = low + ((high - low) / 2);
        if (sample->times[middle] < time || (or_at && sample->times[middle] == time))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t sample_rows_between(const GbSample *sample, GbTimeSpan span)
{
    if (span.first > span.last)
        return 0;
    return count_before(sample, span.last, true) - count_before(sample, span.first, false);
}
