#include "lifecycle/building/relayout_plan.h"

#include "lifecycle/building/merge_plan.h"
#include "lifecycle/building/order.h"

typedef struct {
    GbLaidSegment sum; /* of those taken so far */
    const GbMergePolicy *policy;
} Group;

/* A seal overshoots its size by up to a batch. */
static uint64_t with_margin(uint64_t size)
{
    return size + (size / 16);
}

/* Late events make neighbours overlap a little, but only partitions share half their time. */
static bool is_sibling(const GbLaidSegment *group, const GbLaidSegment *next)
{
    int64_t shared = next->max_time - GB_MAX(group->min_time, next->min_time);
    int64_t shorter = GB_MIN(group->max_time - group->min_time, next->max_time - next->min_time);
    return (group->is_partitioned || next->is_partitioned) && shared >= shorter / 2;
}

static bool belongs(const Group *group, const GbLaidSegment *next)
{
    const GbLaidSegment *sum = &group->sum;
    const GbMergePolicy *policy = group->policy;
    if (sum->memory_bytes + next->memory_bytes > with_margin(policy->full_bytes))
        return false;
    if (is_sibling(sum, next))
        return true;

    bool expires_on_time =
        policy->longest_span == 0 || sum->max_time - next->min_time <= policy->longest_span;
    return sum->is_resized && next->is_resized && expires_on_time &&
           sum->min_time - next->max_time < GB_STRAGGLER_GAP &&
           sum->row_count + next->row_count <= with_margin(policy->full_events);
}

GbRelayoutGroup relayout_group(const GbMergePolicy *policy, const GbLaidSegment *segments,
                               size_t count)
{
    Group group = {segments[0], policy};
    GbLaidSegment *sum = &group.sum;

    size_t taken = 1;
    for (; taken < count && belongs(&group, &segments[taken]); taken++) {
        const GbLaidSegment *next = &segments[taken];
        sum->row_count += next->row_count;
        sum->memory_bytes += next->memory_bytes;
        sum->min_time = GB_MIN(sum->min_time, next->min_time);
        sum->is_partitioned |= next->is_partitioned;
    }
    return (GbRelayoutGroup){taken, sum->row_count, sum->is_resized};
}

GbParts relayout_arrange(GbArena *arena, const GbLayout *layout, GbRelayoutGroup group,
                         GbEventRef *rows)
{
    size_t count = group.row_count;
    size_t nearest = (count + (layout->segment_rows / 2)) / layout->segment_rows;
    size_t pieces = group.is_recut ? GB_MIN(GB_MAX(nearest, 1), GB_MAX_MERGE_SOURCES) : 1;
    order_by_time(rows, count);

    GbParts parts = {0};
    for (size_t piece = 0; piece < pieces; piece++) {
        size_t first = count * piece / pieces;
        size_t end = count * (piece + 1) / pieces;
        GbParts made = order_into_segments(arena, &layout->keys, rows + first, end - first);
        for (size_t i = 0; i < made.count; i++)
            ARRAY_PUSH(arena, &parts, made.items[i]);
    }
    return parts;
}
