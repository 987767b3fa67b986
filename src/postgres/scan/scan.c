#include "postgres/scan/scan.h"

#include <executor/executor.h>
#include <utils/memutils.h>

#include "postgres/scan/exchange.h"
#include "postgres/scan/hidden.h"
#include "postgres/scan/link.h"
#include "postgres/scan/rollups.h"
#include "postgres/scan/row.h"
#include "postgres/scan/sources.h"
#include "postgres/settings.h"
#include "postgres/observe/watch.h"

enum {
    /* Scans start before their rows are wanted only while fewer tasks than these are under way. */
    MAX_LINKS_AHEAD = 16,
};

/* One pass over the rows. All that it holds goes with the scan's run_memory. */
typedef struct {
    GbTranslator translator;
    GbTask task;
    GbExchange *exchange; /* NULL if there can be no rows */
    GbRowReader *reader;
} Run;

typedef struct {
    GbScanSpec spec;
    GbDataset dataset;
    const char *as_of; /* as it was when the query started, which a cursor must keep */
    List *value_states;
    MemoryContext run_memory;
    Run *run;
    GbScanFigures figures;
    bool names_rollups; /* only EXPLAIN wants them */
    GbWatch *watch;     /* NULL under a plain EXPLAIN */
} DatasetScan;

void scan_begin(ForeignScanState *node, int flags)
{
    const ForeignScan *plan = (ForeignScan *)node->ss.ps.plan;
    EState *state = node->ss.ps.state;

    DatasetScan *scan = palloc0_object(DatasetScan);
    scan->spec = spec_from_list(plan->fdw_private);
    scan->dataset = dataset_of_table(scan->spec.table, state->es_snapshot);
    scan->as_of = pstrdup(setting_as_of);
    scan->value_states = ExecInitExprList(plan->fdw_exprs, &node->ss.ps);
    scan->run_memory =
        AllocSetContextCreate(state->es_query_cxt, "gobble scan", ALLOCSET_DEFAULT_SIZES);
    scan->names_rollups = state->es_instrument != 0 && scan->spec.aggregates;
    node->fdw_state = scan;
    scan->figures.shares.memory = state->es_query_cxt;

    if (!(flags & EXEC_FLAG_EXPLAIN_ONLY))
        scan->watch = watch_scan(state, &scan->dataset, &scan->figures);
}

/* Of a LIMIT or an OFFSET; `otherwise` if it is missing or NULL. */
static int64 evaluate_count(GbTranslator *translator, Expr *count, const char *name, int state,
                            int64 otherwise)
{
    const Const *value = count ? translate_evaluate(translator, count) : NULL;
    if (!value || value->constisnull)
        return otherwise;
    if (DatumGetInt64(value->constvalue) < 0)
        ereport(ERROR, errcode(state), errmsg("%s must not be negative", name));
    return DatumGetInt64(value->constvalue);
}

static void choose_sources(DatasetScan *scan, Run *run)
{
    GbSourceCounts counts = sources_choose(run->translator.arena, &scan->dataset, &run->task);
    counts.removed_by_time +=
        hidden_find(run->translator.arena, &scan->dataset, scan->as_of, &run->task);
    stats_add(&scan->figures.worker, &counts.stats);
    scan->figures.segments += counts.totals.segment_count;
    scan->figures.removed_by_time += counts.removed_by_time;
    scan->figures.removed_by_partition += counts.removed_by_partition;
    scan->figures.removed_by_summaries += counts.removed_by_summaries;
    scan->figures.logical_bytes = counts.totals.bytes;
}

static void note_rollups(DatasetScan *scan, const GbTask *task)
{
    List *names =
        rollups_of_segments(NIL, task->segments.items, task->segments.count, &task->query);
    MemoryContext run_memory = MemoryContextSwitchTo(MemoryContextGetParent(scan->run_memory));
    names = list_difference(names, scan->figures.rollups);
    scan->figures.rollups = list_concat(scan->figures.rollups, copyObjectImpl(names));
    MemoryContextSwitchTo(run_memory);
}

/* Not before the first row is wanted: a scan that never runs evaluates nothing. */
static Run *start_run(DatasetScan *scan, ExprContext *context)
{
    const GbScanSpec *spec = &scan->spec;
    Run *run = palloc0_object(Run);
    GbTranslator *translator = &run->translator;
    *translator = (GbTranslator){
        .arena = arena_in_current_context(),
        .table = spec->table,
        .varno = spec->varno,
        .values = spec->values,
        .value_states = scan->value_states,
        .context = context,
    };

    int64 offset = evaluate_count(translator, spec->offset, "OFFSET",
                                  ERRCODE_INVALID_ROW_COUNT_IN_RESULT_OFFSET_CLAUSE, 0);
    int64 limit = evaluate_count(translator, spec->limit, "LIMIT",
                                 ERRCODE_INVALID_ROW_COUNT_IN_LIMIT_CLAUSE, GB_NO_LIMIT);
    if (limit == 0)
        return run;

    GbTask *task = &run->task;
    *task = (GbTask){.pruning = setting_pruning, .query = spec_translate(spec, translator)};
    task->query.limit = limit;
    task->query.offset = offset;
    watch_task(scan->watch, task);
    choose_sources(scan, run);

    bool always_has_row = spec->aggregates && spec->group_keys == NIL;
    if (task->segments.count == 0 && task->batches.count == 0 && !always_has_row)
        return run;

    translate_fill_zones(translator, sources_span(task));
    watch_query(scan->watch, &task->query);
    if (scan->names_rollups)
        note_rollups(scan, task);
    run->reader = row_reader_create(spec, &task->query);
    run->exchange = exchange_create(translator->arena, &scan->dataset, task, spec->partial_groups,
                                    &scan->figures.shares);
    return run;
}

static void ensure_run(ForeignScanState *node)
{
    DatasetScan *scan = node->fdw_state;
    if (scan->run)
        return;

    MemoryContext caller_memory = MemoryContextSwitchTo(scan->run_memory);
    scan->run = start_run(scan, node->ss.ps.ps_ExprContext);
    MemoryContextSwitchTo(caller_memory);
}

static void raise_failure(Run *run, const GbError *error)
{
    translate_raise_deferred(&run->translator, error);
    raise_error(error);
}

bool scan_start(ForeignScanState *node)
{
    const DatasetScan *scan = node->fdw_state;
    if (scan->run)
        return false;
    if (watch_needs_turns(scan->watch) || link_count_busy() >= MAX_LINKS_AHEAD)
        return true;

    GbError error;
    ensure_run(node);
    if (scan->run->exchange && !exchange_start(scan->run->exchange, &error))
        raise_failure(scan->run, &error);
    return true;
}

TupleTableSlot *scan_iterate(ForeignScanState *node)
{
    DatasetScan *scan = node->fdw_state;
    TupleTableSlot *slot = ExecClearTuple(node->ss.ss_ScanTupleSlot);

    /* EXPLAIN's "Rows Removed by Filter" would count the hidden rows that a condition finds. */
    if (scan->spec.is_filtered && node->ss.ps.instrument)
        node->ss.ps.instrument->nfiltered1 = 0;

    ensure_run(node);
    if (!scan->run->exchange)
        return slot;

    GbError error;
    const GbDatum *row = exchange_next(scan->run->exchange, &error);
    if (error.kind != GB_OK)
        raise_failure(scan->run, &error);
    if (!row)
        return slot;

    memset(slot->tts_isnull, true, slot->tts_tupleDescriptor->natts);
    row_read(scan->run->reader, row, slot->tts_values, slot->tts_isnull);
    return ExecStoreVirtualTuple(slot);
}

void scan_stop(ForeignScanState *node)
{
    DatasetScan *scan = node->fdw_state;
    if (scan->run && scan->run->exchange)
        exchange_finish(scan->run->exchange);

    scan->run = NULL;
    MemoryContextReset(scan->run_memory);
}

void scan_end(ForeignScanState *node)
{
    const DatasetScan *scan = node->fdw_state;
    scan_stop(node);
    if (scan->watch)
        watch_succeed(scan->watch);
}

GbScanFigures scan_figures(ForeignScanState *node)
{
    scan_stop(node);
    GbScanFigures figures = ((DatasetScan *)node->fdw_state)->figures;
    stats_add(&figures.worker, &figures.shares.total);
    return figures;
}
