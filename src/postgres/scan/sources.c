#include "postgres/scan/sources.h"

#include <miscadmin.h>

#include "partition/partition.h"

enum {
    /* Summaries are read for so many segments at a time, and kept only for those that survive. */
    SEGMENTS_AT_ONCE = 512,
};

static GbTruths any_truth(void *context, const GbExpr *atom)
{
    (void)context;
    (void)atom;
    return GB_ANY_TRUTH;
}

static GbTimeSpan span_to_read(const GbTask *task)
{
    const GbExpr *filter = task->query.filter;
    if (!task->pruning)
        return GB_ALL_TIME;

    bool can_hold = predicate_truths(filter, any_truth, NULL) & GB_TRUE;
    return can_hold ? filter_time_span(filter) : (GbTimeSpan){PG_INT64_MAX, PG_INT64_MIN};
}

static void keep_segment(GbArena *arena, GbTask *task, GbSegmentRef segment)
{
    GbFieldSummary *summaries = ARENA_ARRAY(arena, GbFieldSummary, segment.summary_count);
    for (size_t i = 0; i < segment.summary_count; i++) {
        summaries[i].path = arena_copy(arena, segment.summaries[i].path);
        summaries[i].summary = arena_copy(arena, segment.summaries[i].summary);
    }
    segment.summaries = summaries;
    ARRAY_PUSH(arena, &task->segments, segment);
}

static void keep_possible(GbArena *arena, const GbDataset *dataset, GbSegmentRefs candidates,
                          GbTask *task, GbSynopsisEffect *effects)
{
    GbPathList paths = task->pruning ? summary_paths_wanted(arena, &task->query) : (GbPathList){0};
    const GbExpr *filter = task->pruning ? task->query.filter : NULL;
    GbArena *scratch = arena_in_current_context();

    for (size_t first = 0; first < candidates.count; first += SEGMENTS_AT_ONCE) {
        CHECK_FOR_INTERRUPTS();
        GbSegmentRef *segments = &candidates.items[first];
        size_t count = Min(candidates.count - first, SEGMENTS_AT_ONCE);
        dataset_read_summaries(scratch, dataset, segments, count, paths);

        for (size_t i = 0; i < count; i++) {
            if (!summary_rules_out(scratch, &segments[i], filter, effects))
                keep_segment(arena, task, segments[i]);
        }
        arena_reset(scratch);
    }
}

GbSourceCounts sources_choose(GbArena *arena, const GbDataset *dataset, GbTask *task)
{
    GbSourceCounts counts = {.totals = dataset_totals(dataset)};
    counts.removed_by_time = counts.totals.segment_count;

    GbTimeSpan span = span_to_read(task);
    if (span.first > span.last)
        return counts;

    GbBatchRefs batches = dataset_batches(arena, dataset, span);
    for (size_t i = 0; i < batches.count; i++)
        ARRAY_PUSH(arena, &task->batches, batches.items[i]);

    GbSegmentRefs candidates = dataset_segments(arena, dataset, span, GB_ALL_SEGMENTS);
    counts.removed_by_time -= (int64)candidates.count;

    size_t in_span = candidates.count;
    if (task->pruning)
        candidates.count = partitions_prune(arena, candidates.items, in_span, task->query.filter);
    counts.removed_by_partition = (int64)(in_span - candidates.count);

    keep_possible(arena, dataset, candidates, task, counts.stats.effects);
    counts.removed_by_summaries = (int64)(candidates.count - task->segments.count);
    return counts;
}

GbTimeSpan sources_span(const GbTask *task)
{
    GbTimeSpan span = {PG_INT64_MAX, PG_INT64_MIN};
    for (size_t i = 0; i < task->segments.count; i++) {
        span.first = Min(span.first, task->segments.items[i].min_time);
        span.last = Max(span.last, task->segments.items[i].max_time);
    }
    for (size_t i = 0; i < task->batches.count; i++) {
        span.first = Min(span.first, task->batches.items[i].min_time);
        span.last = Max(span.last, task->batches.items[i].max_time);
    }
    return span;
}
