#include "executor/scan/rolled.h"

#include <inttypes.h>

#include "executor/scan/condense.h"
#include "query/bucket.h"
#include "segment/vector.h"
#include "synopsis/kinds/rollup/rewrite.h"

/* A plan's expressions, over cells. */
typedef struct {
    GbCellRewrite rewrite;
    GbExprList conditions;
    GbExprList columns;
} CellPlan;

bool rollups_may_serve(const GbJob *job)
{
    const GbTask *task = job->task;
    if (!task->pruning || !task->query.aggregates)
        return false;

    GbArena *scratch = arena_create();
    bool serves = false;
    for (size_t i = 0; i < task->segments.count && !serves; i++) {
        GbStoredRollup stored;
        arena_reset(scratch);
        serves = rollup_choose(scratch, &task->segments.items[i], &task->query, &stored);
    }
    arena_destroy(scratch);
    return serves;
}

static CellPlan plan_cells(GbArena *arena, const GbPlan *plan, const GbRollup *rollup)
{
    CellPlan cells = {.rewrite = {.arena = arena, .rollup = *rollup}};
    for (size_t i = 0; i < plan->conditions.count; i++) {
        ARRAY_PUSH(arena, &cells.conditions,
                   cells_rewrite(&cells.rewrite, plan->conditions.items[i], GB_OP_COLUMN));
    }
    for (size_t i = 0; i < plan->columns.count; i++) {
        const GbExpr *column = plan->columns.items[i];
        ARRAY_PUSH(arena, &cells.columns,
                   cells_rewrite(&cells.rewrite, column, plan->column_uses.items[i]));
    }
    return cells;
}

static GbBytes cache_key(GbArena *arena, const GbRolledSegment *rolled)
{
    return bytes_of(arena_printf(arena, "%s#%" PRIu64, rolled->segment->synopsis_key,
                                 rolled->stored.cells.offset));
}

static bool choose(GbArena *arena, const GbJob *job, GbRolledSegment *rolled)
{
    if (!rollup_choose(arena, rolled->segment, job->plan->query, &rolled->stored))
        return false;

    GbCellRewrite rewrite = plan_cells(arena, job->plan, &rolled->stored.rollup).rewrite;
    rolled->time_uses = rewrite.time_uses;
    return !rewrite.failed;
}

/* Cells hold events' values, so they go with the batches, which a purge empties. */
static void decode(GbArena *arena, const GbJob *job, GbRolledSegment *rolled,
                   const GbCacheRead *read)
{
    GbArena *own = arena_create();
    const GbCells *cells = cells_decode(own, &rolled->stored, rolled->segment, read->bytes);
    rolled->is_unusable = !cells;
    if (cells)
        rolled->cells = lru_insert(job->caches->batches, cache_key(arena, rolled), own, cells);
    else
        arena_destroy(own);
}

bool rolled_open(GbArena *arena, const GbJob *job, GbRolledSegment *rolled, size_t count,
                 GbError *error)
{
    if (!job->plan->for_rollups || !job->plan->weighted)
        return true;

    GbCacheReadList reads = {0};
    GB_ARRAY(GbRolledSegment *) missing = {0};
    for (GbRolledSegment *next = rolled; next < rolled + count; next++) {
        if (!choose(arena, job, next))
            continue;

        GbCacheRead read = {.key = next->segment->synopsis_key, .extent = next->stored.cells};
        next->cells = lru_find(job->caches->batches, cache_key(arena, next));
        if (next->cells) {
            job->io->bytes_read += read.extent.length;
        } else {
            ARRAY_PUSH(arena, &reads, read);
            ARRAY_PUSH(arena, &missing, next);
        }
    }

    if (!cache_read_optional(job->caches->ranges, arena, reads.items, reads.count, job->io, error))
        return false;
    for (size_t i = 0; i < missing.count; i++)
        decode(arena, job, missing.items[i], &reads.items[i]);
    return true;
}

static bool is_constant_over(const GbExpr *time_use, GbTimeSpan times)
{
    if (expr_is_bucket(time_use)) {
        int64_t until = 0;
        bucket_of_time(time_use, times.first, &until);
        return until > times.last;
    }

    GbTruths truths = atom_test_range(time_use, (GbDatum){.integer = times.first},
                                      (GbDatum){.integer = times.last});
    return truths == GB_TRUE || truths == GB_FALSE || truths == GB_UNKNOWN;
}

bool rolled_covers(const GbRolledSegment *rolled, size_t block)
{
    if (!rolled->cells)
        return false;

    const GbCells *cells = lru_value(rolled->cells);
    const GbCellBlock *own = &cells->blocks.items[block];
    for (size_t cell = own->first_cell; cell < own->first_cell + own->cell_count; cell++) {
        if (cell > own->first_cell && cells->buckets[cell] == cells->buckets[cell - 1])
            continue;

        GbTimeSpan times = cell_times(cells, rolled->stored.rollup.grain, own, cell);
        for (size_t i = 0; i < rolled->time_uses.count; i++) {
            if (!is_constant_over(rolled->time_uses.items[i], times))
                return false;
        }
    }
    return true;
}

static const int64_t *first_times(GbArena *arena, GbRolledRun run, int64_t grain, size_t count)
{
    int64_t *times = ARENA_UNSET_ARRAY(arena, int64_t, count);
    int64_t *next = times;
    for (size_t i = 0; i < run.block_count; i++) {
        const GbCellBlock *block = &run.cells->blocks.items[run.first_block + i];
        for (size_t cell = 0; cell < block->cell_count; cell++)
            *next++ = cell_times(run.cells, grain, block, block->first_cell + cell).first;
    }
    return times;
}

static GbVector read_input(GbArena *arena, GbRolledRun run, int64_t grain, GbCellInput input,
                           size_t count)
{
    const GbCells *cells = run.cells;
    size_t first = cells->blocks.items[run.first_block].first_cell;

    if (input.kind == GB_INPUT_DIMENSION) {
        const GbCellDimension *dimension = &cells->dimensions[input.number];
        GbValueVector values = {dimension->values.count, dimension->codes + first,
                                dimension->values.items};
        return values_read(arena, values, input.reading);
    }
    if (input.kind == GB_INPUT_MEASURE) {
        const GbCellMeasure *measure = &cells->measures[input.number];
        return (GbVector){.entry_count = count,
                          .nulls = measure->nulls + first,
                          .integers = &measure->figures[input.figure][first].integer};
    }
    if (input.kind == GB_INPUT_TIME)
        return (GbVector){.entry_count = count, .integers = first_times(arena, run, grain, count)};
    return (GbVector){.entry_count = count, .integers = cells->rows + first};
}

bool rolled_read(GbArena *arena, const GbJob *job, GbRolledRun run, GbChunk *chunk, GbError *error)
{
    GbStoredRollup stored;
    rollup_choose(arena, run.segment, job->plan->query, &stored);
    CellPlan plan = plan_cells(arena, job->plan, &stored.rollup);

    GbRows rows = {0};
    for (size_t i = 0; i < run.block_count; i++)
        rows.count += run.cells->blocks.items[run.first_block + i].cell_count;

    GbVector weights = read_input(arena, run, 0, (GbCellInput){.kind = GB_INPUT_ROWS}, rows.count);
    GbVector *inputs = ARENA_ARRAY(arena, GbVector, plan.rewrite.inputs.count);
    for (size_t i = 0; i < plan.rewrite.inputs.count; i++) {
        inputs[i] =
            read_input(arena, run, stored.rollup.grain, plan.rewrite.inputs.items[i], rows.count);
    }

    GbExprInput source = {.arena = arena, .columns = inputs, .canceled = &job->io->canceled};
    if (!evaluate_filter(&source, &plan.conditions, &rows, error))
        return false;

    GbChunk passed = {rows.count, evaluate_list(&source, &plan.columns, rows, error)};
    if (!passed.columns)
        return false;

    *chunk =
        chunk_with_weights(arena, passed, plan.columns.count, vector_take(arena, &weights, rows));
    return true;
}
