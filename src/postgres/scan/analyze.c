/* ANALYZE: a sample of the events, read from a bounded number of segments. */
#include "postgres/scan/scan.h"

#include <access/htup_details.h>
#include <utils/memutils.h>
#include <utils/rel.h>
#include <utils/snapmgr.h>

#include "postgres/scan/exchange.h"
#include "postgres/scan/hidden.h"
#include "postgres/scan/row.h"
#include "postgres/scan/sources.h"
#include "postgres/table.h"
#include "postgres/access/allowance.h"
#include "postgres/access/row_filter.h"

enum {
    MAX_SAMPLED_SEGMENTS = 32,
    /* Ids are scattered over this prime, so that no period in the data aligns with the sample. */
    SCATTER_RANGE = 1000003,
    SCATTER_FACTOR = 618033,
};

typedef struct {
    GbArena *arena;
    GbDataset dataset;
    GbTask task;
    GbShares shares;
    double total_rows;
    double kept_rows; /* in the task's sources */
} Sampling;

/* Keeps the same share of the segments and of the batches, evenly spread. */
static void choose_sources(Sampling *sampling)
{
    GbTask all = {0};
    GbTask *task = &sampling->task;
    sampling->total_rows =
        (double)sources_choose(sampling->arena, &sampling->dataset, &all).totals.row_count;

    GbAllowance allowance = allowance_read(sampling->arena, &sampling->dataset);
    allowance_limit_task(&allowance, task);

    size_t stride = 1 + (all.segments.count / MAX_SAMPLED_SEGMENTS);
    for (size_t i = 0; i < all.segments.count; i += stride) {
        ARRAY_PUSH(sampling->arena, &task->segments, all.segments.items[i]);
        sampling->kept_rows += (double)all.segments.items[i].row_count;
    }
    for (size_t i = 0; i < all.batches.count; i++) {
        sampling->total_rows += (double)all.batches.items[i].row_count;
        if (i % stride == 0) {
            ARRAY_PUSH(sampling->arena, &task->batches, all.batches.items[i]);
            sampling->kept_rows += (double)all.batches.items[i].row_count;
        }
    }
}

static const GbDatum *next_row(GbExchange *exchange)
{
    GbError error;
    const GbDatum *row = exchange_next(exchange, &error);
    if (error.kind != GB_OK)
        raise_error(&error);
    return row;
}

static const GbExpr *with_integer(GbArena *arena, GbOp op, const GbExpr *left, int64 right)
{
    return expr_binary(arena, op, op_is_comparison(op) ? GB_TYPE_BOOLEAN : GB_TYPE_INTEGER, left,
                       expr_constant(arena, GB_TYPE_INTEGER, (GbDatum){.integer = right}));
}

/* A predicate on ids, which are drawn first so that whole events are built only for the sample. */
static const GbExpr *draw_ids(Sampling *sampling, int wanted)
{
    GbArena *arena = sampling->arena;
    const GbExpr *id = expr_field(arena, event_id_field());
    const GbExpr *scattered = with_integer(arena, GB_OP_MODULO, id, SCATTER_RANGE);
    scattered = with_integer(arena, GB_OP_MULTIPLY, scattered, SCATTER_FACTOR);
    scattered = with_integer(arena, GB_OP_MODULO, scattered, SCATTER_RANGE);

    GbTask task = sampling->task;
    int64 threshold = (int64)(SCATTER_RANGE * (wanted / sampling->kept_rows));
    task.query = (GbQuery){
        .filter = with_integer(arena, GB_OP_LESS_EQUAL, scattered, threshold),
        .outputs = {&id, 1, 1},
        .limit = wanted,
    };

    GB_ARRAY(GbDatum) ids = {0};
    GbExchange *exchange = exchange_create(arena, &sampling->dataset, &task, 0, &sampling->shares);
    for (const GbDatum *row = next_row(exchange); row; row = next_row(exchange))
        ARRAY_PUSH(arena, &ids, row[0]);
    exchange_finish(exchange);
    return expr_in(arena, id, ids.items, ids.count);
}

static int read_tuples(Sampling *sampling, const GbScanSpec *spec, TupleDesc description,
                       HeapTuple *tuples, int wanted)
{
    GbRowReader *reader = row_reader_create(spec, &sampling->task.query);
    Datum *values = palloc0_array(Datum, description->natts);
    bool *nulls = palloc_array(bool, description->natts);
    memset(nulls, true, description->natts);
    MemoryContext row_memory =
        AllocSetContextCreate(CurrentMemoryContext, "gobble sample", ALLOCSET_DEFAULT_SIZES);

    int count = 0;
    GbExchange *exchange =
        exchange_create(sampling->arena, &sampling->dataset, &sampling->task, 0, &sampling->shares);
    for (const GbDatum *row = next_row(exchange); row && count < wanted; row = next_row(exchange)) {
        MemoryContext sample_memory = MemoryContextSwitchTo(row_memory);
        row_read(reader, row, values, nulls);
        MemoryContextSwitchTo(sample_memory);
        tuples[count++] = heap_form_tuple(description, values, nulls);
        MemoryContextReset(row_memory);
    }
    exchange_finish(exchange);
    return count;
}

/* Every role can read the counts that ANALYZE leaves in pg_class. The planner does not need them.
 */
static bool hides_its_size(const GbDataset *dataset)
{
    return dataset_has_neighbours(dataset) || row_filter_exists(dataset);
}

static int sample_rows(Relation relation, int log_level, HeapTuple *tuples, int wanted,
                       double *total_rows, double *dead_rows)
{
    Oid table = RelationGetRelid(relation);
    Sampling sampling = {
        .arena = arena_in_current_context(),
        .dataset = dataset_of_table(table, GetActiveSnapshot()),
        .shares.memory = CurrentMemoryContext,
    };
    choose_sources(&sampling);

    *total_rows = hides_its_size(&sampling.dataset) ? wanted : sampling.total_rows;
    *dead_rows = 0;
    if (row_filter_exists(&sampling.dataset)) {
        ereport(NOTICE, errmsg("\"%s\" has a row filter, so no statistics are kept of it",
                               RelationGetRelationName(relation)));
        return 0;
    }
    if (sampling.kept_rows == 0)
        return 0;

    hidden_find(sampling.arena, &sampling.dataset, "", &sampling.task);

    GbScanSpec spec = {.table = table, .varno = 1, .outputs = table_columns(table, 1)};
    GbTranslator translator = {.arena = sampling.arena, .table = table, .varno = spec.varno};
    sampling.task.query = spec_translate(&spec, &translator);
    sampling.task.query.filter = sampling.kept_rows > wanted ? draw_ids(&sampling, wanted) : NULL;

    int count = read_tuples(&sampling, &spec, RelationGetDescr(relation), tuples, wanted);
    ereport(log_level, errmsg("\"%s\": %d rows in the sample, of %.0f in all",
                              RelationGetRelationName(relation), count, sampling.total_rows));
    return count;
}

bool scan_analyze(Relation relation, AcquireSampleRowsFunc *sampler, BlockNumber *pages)
{
    GbDataset dataset = dataset_of_table(RelationGetRelid(relation), GetActiveSnapshot());
    int64 bytes = hides_its_size(&dataset) ? 0 : dataset_totals(&dataset).bytes;
    *pages = (BlockNumber)Min(1 + (bytes / BLCKSZ), PG_INT32_MAX);
    *sampler = sample_rows;
    return true;
}
