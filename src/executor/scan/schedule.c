#include "executor/scan/schedule.h"

#include <pthread.h>
#include <stdlib.h>

#include "common/clock.h"
#include "executor/hot.h"

enum {
    WIDEST_WAVE = 64,   /* segments opened together */
    WIDEST_WINDOW = 64, /* blocks fetched together */
    /* Up to this many blocks, fetching all of raw ahead costs less than another round trip. */
    FEW_BLOCKS = 4,
    MANY_ROWS = 250000, /* about 10 ms of work */
};

struct GbSchedule {
    const GbJob *job;
    const GbLeaders *leaders;
    bool may_stop_early;
    GbArena *arena;
    GbArena *scratch;

    pthread_mutex_t lock;
    pthread_cond_t progressed;
    const GbSegmentRef **unopened; /* best first */
    size_t unopened_count;
    size_t wave;
    GbWorkList ready; /* best last */
    size_t taken;
    size_t filtered;
    atomic_bool stopped;
    GbTaskStats stats;
};

static int64_t segment_rank(const GbSchedule *schedule, const GbSegmentRef *segment)
{
    return leaders_best_rank(schedule->leaders, segment->min_time, segment->max_time);
}

static int best_segment_first(const void *left, const void *right, void *schedule)
{
    const GbSegmentRef *a = *(const GbSegmentRef *const *)left;
    const GbSegmentRef *b = *(const GbSegmentRef *const *)right;
    int order = GB_COMPARE(segment_rank(schedule, b), segment_rank(schedule, a));
    return order ? order : GB_COMPARE(a->min_time, b->min_time);
}

static int best_unit_last(const void *left, const void *right)
{
    const GbWorkUnit *a = left;
    const GbWorkUnit *b = right;
    if (a->rank != b->rank)
        return GB_COMPARE(a->rank, b->rank);

    /* Else a hot tail a little larger than the cache would evict each batch just before its turn.
     */
    if (a->decoded != b->decoded)
        return GB_COMPARE(a->decoded, b->decoded);
    return GB_COMPARE(b->rows.min_time, a->rows.min_time);
}

static void add_ready(GbSchedule *schedule, GbWorkUnit unit)
{
    unit.rank = leaders_best_rank(schedule->leaders, unit.rows.min_time, unit.rows.max_time);
    ARRAY_PUSH(schedule->arena, &schedule->ready, unit);
}

static void sort_ready(GbSchedule *schedule)
{
    if (schedule->ready.count > 1)
        qsort(schedule->ready.items, schedule->ready.count, sizeof(GbWorkUnit), best_unit_last);
}

GbSchedule *schedule_create(const GbJob *job, const GbLeaders *leaders)
{
    const GbTask *task = job->task;
    GbSchedule *schedule = ARENA_NEW(job->arena, GbSchedule);
    schedule->job = job;
    schedule->leaders = leaders;
    schedule->may_stop_early =
        job->plan->results_needed != GB_NO_LIMIT && (leaders || !job->plan->uses_duckdb);
    schedule->wave = schedule->may_stop_early ? 1 : WIDEST_WAVE;
    schedule->arena = arena_create();
    schedule->scratch = arena_create();
    pthread_mutex_init(&schedule->lock, NULL);
    pthread_cond_init(&schedule->progressed, NULL);

    schedule->unopened_count = task->segments.count;
    schedule->unopened = ARENA_ARRAY(job->arena, const GbSegmentRef *, task->segments.count);
    for (size_t i = 0; i < task->segments.count; i++)
        schedule->unopened[i] = &task->segments.items[i];
    qsort_r((void *)schedule->unopened, task->segments.count, sizeof(const GbSegmentRef *),
            best_segment_first, schedule);

    for (size_t i = 0; i < task->batches.count; i++) {
        const GbBatchRef *batch = &task->batches.items[i];
        GbWorkUnit unit = {
            .kind = GB_UNIT_OF_HOT_BATCH,
            .rows = {(uint32_t)batch->row_count, batch->min_time, batch->max_time},
            .all_match = !task->query.filter,
            .may_hide = runs_meet(&task->hidden.ids, batch_event_ids(batch)),
            .number = i,
            .decoded = hot_is_decoded(job, i),
        };
        add_ready(schedule, unit);
    }
    sort_ready(schedule);
    return schedule;
}

void schedule_destroy(GbSchedule *schedule)
{
    for (size_t i = 0; i < schedule->ready.count; i++)
        lru_release(schedule->ready.items[i].index);
    pthread_cond_destroy(&schedule->progressed);
    pthread_mutex_destroy(&schedule->lock);
    arena_destroy(schedule->scratch);
    arena_destroy(schedule->arena);
}

static const GbWorkUnit *best_ready(const GbSchedule *schedule)
{
    return schedule->ready.count ? &schedule->ready.items[schedule->ready.count - 1] : NULL;
}

static bool unopened_segment_is_best(const GbSchedule *schedule)
{
    if (schedule->unopened_count == 0)
        return false;

    int64_t rank = segment_rank(schedule, schedule->unopened[0]);
    const GbWorkUnit *ready = best_ready(schedule);
    return rank >= leaders_threshold(schedule->leaders) && (!ready || rank > ready->rank);
}

static bool open_wave(GbSchedule *schedule, GbError *error)
{
    size_t count = GB_MIN(schedule->wave, schedule->unopened_count);
    GbWorkList units = {0};
    arena_reset(schedule->scratch);
    bool opened = open_segments(schedule->scratch, schedule->job, schedule->unopened, count, &units,
                                &schedule->stats, error);

    for (size_t i = 0; i < units.count; i++)
        add_ready(schedule, units.items[i]);
    if (!opened)
        return false;

    sort_ready(schedule);
    schedule->unopened += count;
    schedule->unopened_count -= count;
    schedule->wave = GB_MIN(schedule->wave * 2, WIDEST_WAVE);
    return true;
}

/* Opens segments until the best unit of all is a ready one. */
static bool open_waves(GbSchedule *schedule, GbError *error)
{
    while (unopened_segment_is_best(schedule)) {
        if (!open_wave(schedule, error))
            return false;
    }
    return true;
}

static bool reads_raw(const GbFieldList *fields)
{
    for (size_t i = 0; i < fields->count; i++) {
        if (fields->items[i].path.length == 0)
            return true;
    }
    return false;
}

static void list_chunks(GbArena *arena, const GbWorkUnit *unit, const GbFieldList *fields,
                        GbCacheReadList *reads)
{
    segment_list_chunks(arena, lru_value(unit->index), unit->number, fields->items, fields->count,
                        reads);
}

static bool prefetch_window(GbSchedule *schedule, GbError *error)
{
    const GbJob *job = schedule->job;
    size_t window = schedule->may_stop_early ? schedule->taken + 1 : WIDEST_WINDOW;
    window = GB_MIN(GB_MIN(window, WIDEST_WINDOW), schedule->ready.count);
    bool columns_are_cheap = window <= FEW_BLOCKS || !reads_raw(&job->plan->column_fields);

    arena_reset(schedule->scratch);
    GbField id = event_id_field();
    GbCacheReadList reads = {0};
    for (size_t i = schedule->ready.count - window; i < schedule->ready.count; i++) {
        GbWorkUnit *unit = &schedule->ready.items[i];
        bool wanted = unit->kind == GB_UNIT_OF_BLOCK && !unit->prefetched &&
                      unit->rank >= leaders_threshold(schedule->leaders);
        unit->prefetched = true;

        if (wanted && unit->may_hide)
            list_chunks(schedule->scratch, unit, &(GbFieldList){&id, 1, 1}, &reads);
        if (wanted && !unit->all_match)
            list_chunks(schedule->scratch, unit, &job->plan->condition_fields, &reads);
        if (wanted && (columns_are_cheap || (unit->all_match && !schedule->leaders)))
            list_chunks(schedule->scratch, unit, &job->plan->column_fields, &reads);
    }
    return reads.count == 0 ||
           cache_prefetch(job->caches->ranges, reads.items, reads.count, job->io, error);
}

bool schedule_start(GbSchedule *schedule, size_t *threads, GbError *error)
{
    /* A task that may be declined is judged by a full wave, though hot batches could go first. */
    bool is_on_trial = schedule->job->task->most_rows > 0 && schedule->unopened_count > 0;
    if (is_on_trial)
        schedule->wave = WIDEST_WAVE;
    if ((is_on_trial && !open_wave(schedule, error)) || !open_waves(schedule, error))
        return false;

    size_t units = schedule->unopened_count ? SIZE_MAX : GB_MAX(schedule->ready.count, 1);
    *threads = GB_MIN(units, schedule->job->threads);
    return true;
}

bool schedule_is_long(const GbSchedule *schedule)
{
    if (schedule->may_stop_early)
        return false;

    uint64_t rows = 0;
    for (size_t i = 0; i < schedule->ready.count; i++) {
        const GbWorkUnit *unit = &schedule->ready.items[i];
        if (unit->kind == GB_UNIT_OF_BLOCK || unit->kind == GB_UNIT_OF_HOT_BATCH)
            rows += unit->rows.row_count;
    }
    return rows >= MANY_ROWS;
}

static uint64_t rows_to_read(const GbSchedule *schedule, const GbWorkUnit *unit)
{
    bool has_rows = unit->kind == GB_UNIT_OF_BLOCK || unit->kind == GB_UNIT_OF_HOT_BATCH;
    return has_rows && unit_needs_reading(schedule->job->plan, unit) ? unit->rows.row_count : 0;
}

uint64_t schedule_rows_ahead(const GbSchedule *schedule)
{
    uint64_t hot = 0;
    uint64_t sealed = 0;
    for (size_t i = 0; i < schedule->ready.count; i++) {
        const GbWorkUnit *unit = &schedule->ready.items[i];
        *(unit->segment ? &sealed : &hot) += rows_to_read(schedule, unit);
    }

    size_t segments = schedule->job->task->segments.count;
    size_t opened = segments - schedule->unopened_count;
    return hot + (opened > 0 ? sealed * segments / opened : 0);
}

static void count_unit(GbSchedule *schedule, const GbWorkUnit *unit)
{
    schedule->stats.rows_read += rows_to_read(schedule, unit);
    if (unit->kind == GB_UNIT_OF_HOT_BATCH)
        schedule->stats.hot_rows += unit->rows.row_count;
    else if (unit->kind == GB_UNIT_OF_BLOCK && unit_needs_reading(schedule->job->plan, unit))
        schedule->stats.blocks_opened++;
    schedule->taken++;
}

static bool take_locked(GbSchedule *schedule, GbWorkUnit *unit, bool *found, GbError *error)
{
    /* Under a limit, no more units are under way than have already failed to satisfy it. */
    while (schedule->may_stop_early && schedule->taken > schedule->filtered &&
           schedule->taken >= schedule->filtered * 2)
        pthread_cond_wait(&schedule->progressed, &schedule->lock);

    if (schedule->job->io->canceled)
        return error_set(error, GB_ERROR_CANCELED, "the query was canceled");
    if (schedule->stopped)
        return true;
    if (!open_waves(schedule, error))
        return false;

    const GbWorkUnit *best = best_ready(schedule);
    if (!best || best->rank < leaders_threshold(schedule->leaders))
        return true;
    if (!best->prefetched && !prefetch_window(schedule, error))
        return false;

    *unit = schedule->ready.items[--schedule->ready.count];
    *found = true;
    count_unit(schedule, unit);
    return true;
}

bool schedule_take(GbSchedule *schedule, GbWorkUnit *unit, bool *found, GbError *error)
{
    *found = false;
    pthread_mutex_lock(&schedule->lock);
    bool succeeded = take_locked(schedule, unit, found, error);
    if (!succeeded)
        schedule_stop(schedule);
    pthread_mutex_unlock(&schedule->lock);
    return succeeded;
}

void schedule_filtered(GbSchedule *schedule)
{
    if (!schedule->may_stop_early)
        return;

    pthread_mutex_lock(&schedule->lock);
    schedule->filtered++;
    pthread_cond_broadcast(&schedule->progressed);
    pthread_mutex_unlock(&schedule->lock);
}

void schedule_stop(GbSchedule *schedule)
{
    schedule->stopped = true;
}

GbTaskStats schedule_stats(GbSchedule *schedule)
{
    pthread_mutex_lock(&schedule->lock);
    GbTaskStats stats = schedule->stats;
    pthread_mutex_unlock(&schedule->lock);

    const GbJob *job = schedule->job;
    meter_tick(job->meter);
    stats.cpu_time = job->meter->cpu_time;
    stats.wall_time = (uint64_t)(clock_monotonic() - job->meter->started_at);
    stats.hot_bytes = job->meter->hot_bytes;
    stats.blocks_matched = job->meter->blocks_matched;
    stats.rows_matched = job->meter->rows_matched;
    stats.bytes_read = job->io->bytes_read;
    stats.object_requests = job->io->requests;

    uint64_t extents = job->io->extents_read;
    stats.cache_misses = job->io->extents_fetched;
    stats.cache_hits = extents - GB_MIN(extents, stats.cache_misses);
    return stats;
}
