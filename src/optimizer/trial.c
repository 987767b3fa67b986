#include "optimizer/trial.h"

#include "common/limits.h"
#include "executor/scan/rolled.h"
#include "executor/scan/scan.h"
#include "lifecycle/building/build.h"

#define DECODED_BYTES (64 * GB_MIB)

struct GbTrial {
    GbArena *arena;
    GbStore *store;
    GbWorkerCaches caches;
    GbTurns *turns;
    GB_ARRAY(GbSegmentRef) segments;
    uint64_t stored_bytes;
    double cohesion;
    const GbSegmentIndex *largest;
};

/* A block that holds a third of the events of its span has a third of each one's neighbours. */
static double cohesion_of(const GbSample *sample, GbPart rows, const GbSegmentRecord *segment)
{
    double together = 0;
    for (const uint32_t *start = segment->block_starts; *start < rows.count; start++) {
        GbTimeSpan span = {INT64_MAX, INT64_MIN};
        for (uint32_t row = start[0]; row < start[1]; row++) {
            span.first = GB_MIN(span.first, rows.rows[row].time);
            span.last = GB_MAX(span.last, rows.rows[row].time);
        }

        double count = start[1] - start[0];
        together += count * count / (double)sample_rows_between(sample, span);
    }
    return together / (double)sample_size(sample);
}

static bool add_segment(GbTrial *trial, const GbSample *sample, const GbLayout *layout, GbPart rows,
                        GbIo *io, GbError *error)
{
    GbArena *arena = trial->arena;
    GbBuildSetting setting = {"", "", layout, &(GbSchema){0}, trial->store, io};
    GbSegmentRecord built = build_outline(&setting, arena, rows);
    built.id = (int64_t)trial->segments.count + 1;
    built.parquet.key = arena_printf(arena, "%zu.parquet", trial->segments.count);
    built.synopsis.key = arena_printf(arena, "%zu.synopsis", trial->segments.count);
    if (!build_segment(&setting, arena, rows, &built, error))
        return false;

    GbSegmentRef segment = {
        .id = built.id,
        .key = built.parquet.key,
        .synopsis_key = built.synopsis.key,
        .index = built.index,
        .row_count = built.row_count,
        .block_count = built.block_count,
        .min_time = built.min_time,
        .max_time = built.max_time,
        .partition = built.partition,
        .summary_count = built.synopses.summary_count,
        .summaries = built.synopses.summaries,
    };
    ARRAY_PUSH(arena, &trial->segments, segment);
    trial->stored_bytes += built.parquet.bytes + built.synopsis.bytes;
    trial->cohesion += cohesion_of(sample, rows, &built);
    return true;
}

static GbEventRef *gather_rows(GbArena *arena, const GbSample *sample, size_t first,
                               GbRelayoutGroup group)
{
    GbEventRef *rows = ARENA_UNSET_ARRAY(arena, GbEventRef, group.row_count);
    size_t filled = 0;
    for (size_t i = first; i < first + group.count; i++) {
        size_t count = sample->segments.items[i].row_count;
        memcpy(rows + filled, sample->rows_of[i], count * sizeof(*rows));
        filled += count;
    }
    return rows;
}

static bool add_segments(GbTrial *trial, const GbSample *sample, const GbLayout *layout,
                         bool is_rewritten, GbIo *io, GbError *error)
{
    GbMergePolicy policy = sample->policy;
    policy.full_events = layout->segment_rows;

    size_t count = sample->segments.count;
    GbLaidSegment *segments = ARENA_UNSET_ARRAY(trial->arena, GbLaidSegment, count);
    for (size_t i = 0; i < count; i++) {
        segments[i] = sample->segments.items[i];
        segments[i].is_resized |= policy.full_events != sample->policy.full_events;
        segments[i].is_resized &= is_rewritten;
    }

    for (size_t first = 0; first < count;) {
        GbRelayoutGroup group = relayout_group(&policy, segments + first, count - first);
        GbEventRef *rows = gather_rows(trial->arena, sample, first, group);
        GbParts parts = relayout_arrange(trial->arena, layout, group, rows);
        for (size_t i = 0; i < parts.count; i++) {
            if (!add_segment(trial, sample, layout, parts.items[i], io, error))
                return false;
        }
        first += group.count;
    }
    return true;
}

static bool open_largest(GbTrial *trial, GbIo *io, GbError *error)
{
    const GbSegmentRef *largest = trial->segments.items;
    for (size_t i = 1; i < trial->segments.count; i++) {
        if (trial->segments.items[i].row_count > largest->row_count)
            largest = &trial->segments.items[i];
    }

    GbCacheRead read = {.key = largest->key, .extent = largest->index};
    if (!cache_read(trial->caches.ranges, trial->arena, &read, 1, io, error))
        return false;
    trial->largest = segment_index_decode(trial->arena, read.key, read.bytes, error);
    return trial->largest != NULL;
}

GbTrial *trial_build(const GbSample *sample, const GbLayout *layout, bool is_rewritten, GbIo *io,
                     GbError *error)
{
    GbArena *arena = arena_create();
    GbTrial *trial = ARENA_NEW(arena, GbTrial);
    trial->arena = arena;
    trial->store = store_in_memory();
    trial->turns = turns_create(arena, 1);
    trial->caches = (GbWorkerCaches){
        .ranges = cache_open_cold(trial->store),
        .indexes = lru_create(DECODED_BYTES),
        .batches = lru_create(DECODED_BYTES),
        .suspect = ARENA_NEW(arena, GbSuspect),
    };

    if (add_segments(trial, sample, layout, is_rewritten, io, error) &&
        open_largest(trial, io, error))
        return trial;

    trial_destroy(trial);
    return NULL;
}

void trial_destroy(GbTrial *trial)
{
    lru_destroy(trial->caches.batches);
    lru_destroy(trial->caches.indexes);
    cache_close(trial->caches.ranges);
    turns_destroy(trial->turns);
    store_close(trial->store);
    arena_destroy(trial->arena);
}

uint64_t trial_stored_bytes(const GbTrial *trial)
{
    return trial->stored_bytes;
}

/* As a backend chooses them. */
static void choose_segments(GbArena *arena, const GbTrial *trial, GbTask *task)
{
    const GbExpr *filter = task->query.filter;
    for (size_t i = 0; i < trial->segments.count; i++) {
        const GbSegmentRef *segment = &trial->segments.items[i];
        if ((partition_truths(arena, segment->partition, filter) & GB_TRUE) &&
            summary_verdict(arena, segment, filter) != GB_MATCH_NONE)
            ARRAY_PUSH(arena, &task->segments, *segment);
    }
}

static GbTaskStats scan_all(GbJob *job)
{
    GbError ignored;
    job->plan = plan_query(job->arena, &job->task->query, rollups_may_serve(job), &ignored);
    GbScan *scan = job->plan ? scan_open(job, &ignored) : NULL;
    if (!scan)
        return (GbTaskStats){0};

    GbScanReader *reader = scan_reader_create(scan);
    GbChunk chunk;
    while (scan_read(reader, &chunk)) {
    }
    scan_reader_destroy(reader);

    GbTaskStats stats = scan_stats(scan);
    scan_close(scan);
    return stats;
}

static uint64_t block_bytes(GbArena *arena, const GbTrial *trial, const GbQuery *query)
{
    GbFieldList fields = query_fields(arena, query);
    GbCacheReadList reads = {0};
    size_t middle = (segment_block_count(trial->largest) - 1) / 2;
    segment_list_chunks(arena, trial->largest, middle, fields.items, fields.count, &reads);

    uint64_t bytes = 0;
    for (size_t i = 0; i < reads.count; i++)
        bytes += reads.items[i].extent.length;
    return bytes;
}

GbTrialRun trial_run(GbTrial *trial, const GbQuery *query)
{
    GbArena *arena = arena_create();
    GbTask task = {.pruning = true, .query = *query};
    choose_segments(arena, trial, &task);

    GbJob job = {
        .arena = arena,
        .caches = &trial->caches,
        .threads = 1,
        .io = ARENA_NEW(arena, GbIo),
        .meter = meter_create(arena),
        .share = turns_join(trial->turns, 0, 1),
        .task = &task,
    };
    GbTrialRun run = {scan_all(&job), task.segments.count, block_bytes(arena, trial, query),
                      trial->cohesion};

    turns_leave(job.share);
    arena_destroy(arena);
    return run;
}
