#include "executor/scan/scan.h"

#include <pthread.h>

#include "event/path.h"
#include "executor/hot.h"
#include "executor/scan/condense.h"
#include "executor/scan/rolled.h"
#include "executor/scan/schedule.h"
#include "query/predicate.h"

struct GbScan {
    const GbJob *job;
    GbLeaders *leaders;
    GbSchedule *schedule;
    size_t threads;
    _Atomic int64_t rows_granted; /* toward a limit without an order */

    pthread_mutex_t lock;
    GbError failure;
};

struct GbScanReader {
    GbScan *scan;
    GbArena *own_arena;
    GbArena *unit_arena;
    GbLruEntry *held; /* the index or the events behind the current unit */
    uint64_t origin;
};

/* A unit, ready to be evaluated. */
typedef struct {
    GbExprInput source;
    GbRows rows;
    GbVector weights; /* for GB_UNIT_OF_COUNTS */
} OpenUnit;

GbScan *scan_open(const GbJob *job, GbError *error)
{
    GbScan *scan = ARENA_NEW(job->arena, GbScan);
    scan->job = job;
    scan->leaders = job->task->pruning ? leaders_create(job->arena, job->plan) : NULL;
    scan->schedule = schedule_create(job, scan->leaders);
    pthread_mutex_init(&scan->lock, NULL);

    if (!schedule_start(scan->schedule, &scan->threads, error)) {
        scan_close(scan);
        return NULL;
    }
    return scan;
}

void scan_close(GbScan *scan)
{
    schedule_destroy(scan->schedule);
    pthread_mutex_destroy(&scan->lock);
}

size_t scan_threads(const GbScan *scan)
{
    return scan->threads;
}

bool scan_is_long(const GbScan *scan)
{
    return schedule_is_long(scan->schedule);
}

uint64_t scan_rows_ahead(const GbScan *scan)
{
    return schedule_rows_ahead(scan->schedule);
}

void scan_fail(GbScan *scan, const GbError *error)
{
    pthread_mutex_lock(&scan->lock);
    if (scan->failure.kind == GB_OK)
        scan->failure = *error;
    pthread_mutex_unlock(&scan->lock);
    schedule_stop(scan->schedule);
}

bool scan_succeeded(GbScan *scan, GbError *error)
{
    pthread_mutex_lock(&scan->lock);
    bool succeeded = scan->failure.kind == GB_OK;
    if (!succeeded)
        *error = scan->failure;
    pthread_mutex_unlock(&scan->lock);
    return succeeded;
}

GbTaskStats scan_stats(GbScan *scan)
{
    return schedule_stats(scan->schedule);
}

GbScanReader *scan_reader_create(GbScan *scan)
{
    GbArena *arena = arena_create();
    GbScanReader *reader = ARENA_NEW(arena, GbScanReader);
    *reader = (GbScanReader){.scan = scan, .own_arena = arena, .unit_arena = arena_create()};
    return reader;
}

void scan_reader_destroy(GbScanReader *reader)
{
    lru_release(reader->held);
    arena_destroy(reader->unit_arena);
    arena_destroy(reader->own_arena);
}

uint64_t scan_reader_origin(const GbScanReader *reader)
{
    return reader->origin;
}

static uint64_t origin_of(const GbTask *task, const GbWorkUnit *unit)
{
    uint64_t source = unit->segment ? 1 + (uint64_t)(unit->segment - task->segments.items) : 0;
    return source << 32 | unit->number;
}

/* Presents a segment as one row for each value of the only field that the query needs of it. */
static OpenUnit open_counts(GbArena *arena, const GbPlan *plan, const GbWorkUnit *unit)
{
    GbValueCounts counts = {.count = 1, .rows = ARENA_NEW(arena, uint64_t)};
    counts.rows[0] = unit->segment->row_count;

    GbVector *values = ARENA_NEW(arena, GbVector);
    GbFieldList fields = unit_fields(arena, plan, unit->all_match);
    if (fields.count > 0 && summary_value_counts(arena, unit->segment, fields.items[0], &counts)) {
        GbType type = reading_type(fields.items[0].reading);
        GbVectorBuilder builder = vector_start(arena, type, counts.count);
        for (size_t i = 0; i < counts.count; i++)
            vector_set(&builder, i, counts.values[i]);
        *values = builder.vector;
    }

    return (OpenUnit){
        .source = {.arena = arena, .columns = values},
        .rows = {counts.count, NULL},
        .weights = {.entry_count = counts.count, .integers = (const int64_t *)counts.rows},
    };
}

static bool open_unit(GbScanReader *reader, const GbWorkUnit *unit, OpenUnit *open, GbError *error)
{
    const GbJob *job = reader->scan->job;
    GbArena *arena = reader->unit_arena;
    *open = (OpenUnit){
        .source = {.arena = arena, .canceled = &job->io->canceled},
        .rows = {unit->rows.row_count, NULL},
    };

    if (unit->kind == GB_UNIT_OF_COUNTS) {
        *open = open_counts(arena, job->plan, unit);
    } else if (unit->kind == GB_UNIT_OF_BLOCK) {
        reader->held = unit->index;
        open->source.block = block_open_sealed(arena, lru_value(unit->index), unit->number,
                                               job->caches->ranges, job->io);
    } else if (unit_needs_reading(job->plan, unit)) {
        const GbBatchRef *batch = &job->task->batches.items[unit->number];
        job->meter->hot_bytes += ((const GbBytes *)lru_value(job->blobs[unit->number]))->length;
        reader->held = hot_events(job, unit->number, error);
        if (!reader->held)
            return false;
        open->source.block = block_open_hot(arena, lru_value(reader->held), batch->first_event_id,
                                            batch->ingest_time);
    }
    return true;
}

/* This comes before the conditions, which must not fail on an event that is not there. */
static bool drop_hidden(const GbRuns *hidden_ids, OpenUnit *open, GbError *error)
{
    GbVector ids;
    if (!block_read(open->source.arena, open->source.block, event_id_field(), open->rows, &ids,
                    error))
        return false;

    uint32_t *visible = ARENA_UNSET_ARRAY(open->source.arena, uint32_t, open->rows.count);
    size_t count = 0;
    for (uint32_t row = 0; row < open->rows.count; row++) {
        if (!runs_contain(hidden_ids, ids.integers[vector_entry_of(&ids, row)]))
            visible[count++] = row;
    }
    if (count < open->rows.count)
        open->rows = (GbRows){count, visible};
    return true;
}

static GbTruths judge_by_time(void *context, const GbExpr *atom)
{
    const GbBlockInfo *rows = context;
    if (!bytes_equal(atom_field(atom)->path, bytes_of(GB_PATH_EVENT_TIME)))
        return GB_ANY_TRUTH;
    return atom_test_range(atom, (GbDatum){.integer = rows->min_time},
                           (GbDatum){.integer = rows->max_time});
}

static bool apply_conditions(const GbJob *job, GbWorkUnit *unit, OpenUnit *open, GbError *error)
{
    const GbExprList *conditions = &job->plan->conditions;
    bool knows_times = job->task->pruning && unit->kind != GB_UNIT_OF_COUNTS;

    GbExprList undecided = {0};
    for (size_t i = 0; !unit->all_match && i < conditions->count; i++) {
        const GbExpr *condition = conditions->items[i];
        if (!knows_times || predicate_truths(condition, judge_by_time, &unit->rows) != GB_TRUE)
            ARRAY_PUSH(open->source.arena, &undecided, condition);
    }
    return undecided.count == 0 || evaluate_filter(&open->source, &undecided, &open->rows, error);
}

/* Under a limit without an order, any rows will do, and only so many are built. */
static GbRows grant_rows(GbScan *scan, GbArena *arena, GbRows rows)
{
    int64_t needed = scan->job->plan->results_needed;
    int64_t left = needed - atomic_fetch_add(&scan->rows_granted, (int64_t)rows.count);
    if (left > (int64_t)rows.count)
        return rows;

    schedule_stop(scan->schedule);
    size_t count = (size_t)GB_MAX(left, 0);
    uint32_t *first_rows = ARENA_UNSET_ARRAY(arena, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        first_rows[i] = rows_at(rows, i);
    return (GbRows){count, first_rows};
}

static uint64_t total_weight(const GbVector *weights, GbRows rows)
{
    uint64_t total = 0;
    for (size_t i = 0; i < rows.count; i++)
        total += (uint64_t)weights->integers[vector_entry_of(weights, rows_at(rows, i))];
    return total;
}

static void count_matches(const GbJob *job, const GbWorkUnit *unit, const OpenUnit *open)
{
    if (open->rows.count == 0)
        return;

    job->meter->rows_matched +=
        open->weights.integers ? total_weight(&open->weights, open->rows) : open->rows.count;
    if (unit->kind == GB_UNIT_OF_BLOCK && unit_needs_reading(job->plan, unit))
        job->meter->blocks_matched++;
}

static bool choose_rows(GbScanReader *reader, GbWorkUnit *unit, OpenUnit *open, GbError *error)
{
    GbScan *scan = reader->scan;
    const GbPlan *plan = scan->job->plan;
    if (!open_unit(reader, unit, open, error) ||
        (unit->may_hide && !drop_hidden(&scan->job->task->hidden.ids, open, error)) ||
        !apply_conditions(scan->job, unit, open, error))
        return false;

    count_matches(scan->job, unit, open);
    if (!plan->uses_duckdb && plan->results_needed != GB_NO_LIMIT)
        open->rows = grant_rows(scan, reader->unit_arena, open->rows);
    return !scan->leaders || leaders_enter(scan->leaders, &open->source, &open->rows, error);
}

static bool build_columns(const GbPlan *plan, const OpenUnit *open, GbChunk *chunk, GbError *error)
{
    GbArena *arena = open->source.arena;
    const GbFieldList *fields = &plan->column_fields;
    if (open->source.block && !block_fetch(open->source.block, fields->items, fields->count, error))
        return false;

    chunk->row_count = open->rows.count;
    chunk->columns = evaluate_list(&open->source, &plan->columns, open->rows, error);
    if (!chunk->columns)
        return false;

    if (open->weights.integers) {
        GbVector weights = vector_take(arena, &open->weights, open->rows);
        *chunk = chunk_with_weights(arena, *chunk, plan->columns.count, weights);
    } else if (plan->weighted) {
        *chunk = condense(arena, plan, *chunk);
    }
    return true;
}

static bool read_cells(GbScanReader *reader, const GbWorkUnit *unit, GbChunk *chunk, GbError *error)
{
    const GbJob *job = reader->scan->job;
    reader->held = unit->index;
    schedule_filtered(reader->scan->schedule);

    GbRolledRun run = {unit->segment, lru_value(unit->index), unit->number, unit->block_count};
    if (!rolled_read(reader->unit_arena, job, run, chunk, error))
        return false;

    const GbVector *weights = &chunk->columns[job->plan->columns.count];
    job->meter->rows_matched += total_weight(weights, (GbRows){chunk->row_count, NULL});
    return true;
}

/* Leaves the chunk without rows if none of the unit's pass, or if no unit is found. */
static bool read_unit(GbScanReader *reader, GbChunk *chunk, bool *found, GbError *error)
{
    GbScan *scan = reader->scan;
    lru_release(reader->held);
    reader->held = NULL;
    arena_reset(reader->unit_arena);

    GbWorkUnit unit;
    if (!schedule_take(scan->schedule, &unit, found, error))
        return false;
    if (!*found)
        return true;
    if (unit.kind == GB_UNIT_OF_CELLS)
        return read_cells(reader, &unit, chunk, error);

    OpenUnit open;
    reader->origin = origin_of(scan->job->task, &unit);
    bool chosen = choose_rows(reader, &unit, &open, error);
    schedule_filtered(scan->schedule);
    return chosen && (open.rows.count == 0 || build_columns(scan->job->plan, &open, chunk, error));
}

bool scan_read(GbScanReader *reader, GbChunk *chunk)
{
    const GbJob *job = reader->scan->job;
    GbError error;
    *chunk = (GbChunk){0};
    meter_tick(job->meter);

    bool succeeded = true;
    for (bool found = true; succeeded && found && chunk->row_count == 0;) {
        turn_begin(job->share);
        succeeded = read_unit(reader, chunk, &found, &error) &&
                    meter_check_bytes(job->meter, job->task, job->io->bytes_read, &error);
        turn_end(job->share);
    }

    meter_tick(job->meter);
    if (!succeeded)
        scan_fail(reader->scan, &error);
    return succeeded && chunk->row_count > 0;
}
