/* What EXPLAIN shows of a scan. */
#include "postgres/scan/scan.h"

#include <commands/explain.h>
#include <optimizer/optimizer.h>
#include <rewrite/rewriteManip.h>
#include <utils/builtins.h>
#include <utils/lsyscache.h>
#include <utils/ruleutils.h>

#include "common/clock.h"
#include "postgres/compat.h"
#include "postgres/scan/rollups.h"
#include "postgres/settings.h"
#include "postgres/table.h"
#include "synopsis/kind.h"

typedef struct {
    ExplainState *explain;
    List *context;
    int varno_offset; /* from the planner's numbering to the finished plan's */
} Printer;

static char *print_expression(const Printer *printer, const void *expression)
{
    Node *renumbered = copyObjectImpl(expression);
    OffsetVarNodes(renumbered, printer->varno_offset, 0);

    bool names_tables =
        printer->explain->verbose || bms_num_members(pull_varnos(NULL, renumbered)) > 1;
    return deparse_expression(renumbered, printer->context, names_tables, false);
}

static void show_list(const Printer *printer, const char *label, List *items)
{
    if (items != NIL)
        ExplainPropertyList(label, items, printer->explain);
}

static void show_expressions(const Printer *printer, const char *label, List *expressions)
{
    List *items = NIL;
    foreach_ptr (Expr, expression, expressions) {
        if (expression)
            items = lappend(items, print_expression(printer, expression));
    }
    show_list(printer, label, items);
}

static void show_order(const Printer *printer, const GbScanSpec *spec)
{
    static const char *const directions[] = {
        [0] = "",
        [GB_SORT_NULLS_FIRST] = " NULLS FIRST",
        [GB_SORT_DESCENDING] = " DESC NULLS LAST",
        [GB_SORT_DESCENDING | GB_SORT_NULLS_FIRST] = " DESC",
    };
    List *items = NIL;
    foreach_ptr (Expr, key, spec->sort_keys) {
        const char *direction = directions[list_nth_int(spec->sort_flags, list_length(items))];
        items = lappend(items, psprintf("%s%s", print_expression(printer, key), direction));
    }
    show_list(printer, "Pushed Order", items);
}

static void show_refusals(const Printer *printer, const GbScanSpec *spec)
{
    List *items = NIL;
    foreach_node (List, refusal, spec->refusals) {
        char *reason = strVal(linitial(refusal));
        if (lsecond(refusal))
            reason = psprintf("%s: %s", print_expression(printer, lsecond(refusal)), reason);
        items = lappend(items, reason);
    }
    show_list(printer, "Not Pushed", items);
}

/* The column that shows it, or else its path under raw. */
static char *field_name(Oid table, List *columns, GbField field)
{
    foreach_node (Var, column, columns) {
        if (fields_equal(table_column_field(table, column->varattno), field))
            return pstrdup(quote_identifier(get_attname(table, column->varattno, false)));
    }
    return psprintf("raw%.*s", BYTES_ARGS(field.path));
}

static void show_columns(const Printer *printer, const GbScanSpec *spec)
{
    GbArena *arena = arena_in_current_context();
    GbTranslator translator = {.arena = arena, .table = spec->table, .varno = spec->varno};
    GbQuery query = spec_translate(spec, &translator);
    GbFieldList fields = query_fields(arena, &query);

    List *columns = table_columns(spec->table, spec->varno);
    GbInternTable seen = {.arena = arena};
    List *names = NIL;
    for (size_t i = 0; i < fields.count; i++) {
        char *name = field_name(spec->table, columns, fields.items[i]);
        if (intern_add(&seen, bytes_of(name)) == (uint32)list_length(names))
            names = lappend(names, name);
    }
    if (names != NIL || printer->explain->format != EXPLAIN_FORMAT_TEXT)
        ExplainPropertyList("Columns Read", names, printer->explain);
}

static List *rollups_used(ForeignScanState *node, const GbScanSpec *spec, bool has_run)
{
    if (has_run) {
        GbScanFigures figures = scan_figures(node);
        return figures.worker.effects[GB_KIND_ROLLUP].blocks_removed > 0 ? figures.rollups : NIL;
    }

    GbArena *arena = arena_in_current_context();
    GbTranslator translator = {.arena = arena, .table = spec->table, .varno = spec->varno};
    GbQuery query = spec_translate(spec, &translator);
    translate_fill_zones(&translator, (GbTimeSpan){clock_now(), clock_now()});
    GbDataset dataset = dataset_of_table(spec->table, node->ss.ps.state->es_snapshot);
    return rollups_expected(&dataset, &query);
}

static void show_rollups(const Printer *printer, ForeignScanState *node, const GbScanSpec *spec)
{
    if (!spec->aggregates || spec->is_filtered || !setting_pruning)
        return;

    List *names = NIL;
    foreach_node (String, name, rollups_used(node, spec, printer->explain->analyze))
        names = lappend(names, strVal(name));
    show_list(printer, "Rollups", names);
}

static void show_share(const GbShares *shares, const GbWorkerShare *share, ExplainState *explain)
{
    const GbTaskStats *stats = &share->stats;
    double busy_ms = (double)stats->wall_time / GB_MILLISECOND;
    double cpu_ms = (double)stats->cpu_time / GB_MILLISECOND;
    if (explain->format == EXPLAIN_FORMAT_TEXT) {
        ExplainPropertyText(psprintf("Worker %s", share->worker),
                            psprintf("share=%.3f rows=" UINT64_FORMAT " bytes=" UINT64_FORMAT
                                     " busy=%.3f cpu=%.3f utilisation=%.3f",
                                     share_of_rows(shares, share), stats->rows_read,
                                     stats->bytes_read, busy_ms, cpu_ms, share_utilisation(share)),
                            explain);
        return;
    }

    ExplainOpenGroup("Worker Share", NULL, true, explain);
    ExplainPropertyText("Worker", share->worker, explain);
    ExplainPropertyFloat("Share", NULL, share_of_rows(shares, share), 3, explain);
    ExplainPropertyUInteger("Rows Read", NULL, stats->rows_read, explain);
    ExplainPropertyUInteger("Bytes Read", NULL, stats->bytes_read, explain);
    ExplainPropertyFloat("Busy Time", "ms", busy_ms, 3, explain);
    ExplainPropertyFloat("CPU Time", "ms", cpu_ms, 3, explain);
    ExplainPropertyFloat("Utilisation", NULL, share_utilisation(share), 3, explain);
    ExplainCloseGroup("Worker Share", NULL, true, explain);
}

/* As text, a lone worker's share and no retries go without saying. */
static void show_shares(const GbShares *shares, ExplainState *explain)
{
    bool says_all = explain->verbose || explain->format != EXPLAIN_FORMAT_TEXT;
    if (says_all || shares->retries > 0)
        ExplainPropertyUInteger("Task Retries", NULL, shares->retries, explain);

    List *taken = shares_taken(shares);
    if (!says_all && list_length(taken) < 2)
        return;

    ExplainOpenGroup("Worker Shares", "Worker Shares", false, explain);
    foreach_ptr (GbWorkerShare, share, taken)
        show_share(shares, share, explain);
    ExplainCloseGroup("Worker Shares", "Worker Shares", false, explain);
}

static void show_figures(GbScanFigures figures, ExplainState *explain)
{
    const GbTaskStats *worker = &figures.worker;
    const struct {
        const char *label;
        uint64 value;
    } lines[] = {
        {"Hot Rows", worker->hot_rows},
        {"Segments Total", figures.segments},
        {"Segments Removed by Time", figures.removed_by_time},
        {"Segments Removed by Partition", figures.removed_by_partition},
        {"Segments Removed by Synopsis", figures.removed_by_summaries + worker->segments_pruned},
        {"Segments Settled", worker->segments_settled},
        {"Segments Opened", worker->segments_opened},
        {"Row Groups Total", worker->blocks_total},
        {"Row Groups Opened", worker->blocks_opened},
        {"Row Groups from Rollups", worker->effects[GB_KIND_ROLLUP].blocks_removed},
        {"Unusable Synopses", worker->unusable_synopses},
        {"Logical Bytes", figures.logical_bytes},
        {"Bytes Read", worker->bytes_read},
        {"Object Requests", worker->object_requests},
        {"Workers", list_length(shares_taken(&figures.shares))},
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        ExplainPropertyUInteger(lines[i].label, NULL, lines[i].value, explain);
    show_shares(&figures.shares, explain);
}

void scan_explain(ForeignScanState *node, ExplainState *explain)
{
    ForeignScan *plan = (ForeignScan *)node->ss.ps.plan;
    GbScanSpec spec = spec_from_list(plan->fdw_private);
    Printer printer = {
        .explain = explain,
        .context = set_deparse_context_plan(explain->deparse_cxt, &plan->scan.plan, NIL),
        .varno_offset = bms_next_member(plan->fs_base_relids, -1) - (int)spec.varno,
    };

    if (spec.aggregates)
        ExplainPropertyText("Dataset", quote_identifier(get_rel_name(spec.table)), explain);
    show_columns(&printer, &spec);
    show_expressions(&printer, "Pushed Filter", spec.filters);
    show_expressions(&printer, "Pushed in Part", spec.hints);
    show_expressions(&printer, "Pushed Group Key", spec.group_keys);
    if (spec.aggregates) {
        show_expressions(&printer, "Pushed Aggregates",
                         list_difference(spec.outputs, spec.group_keys));
    }
    show_expressions(&printer, "Pushed Having", spec.having);
    show_order(&printer, &spec);
    show_expressions(&printer, "Pushed Limit", list_make1(spec.limit));
    show_expressions(&printer, "Pushed Offset", list_make1(spec.offset));
    show_refusals(&printer, &spec);
    show_rollups(&printer, node, &spec);

    if (explain->analyze && !spec.is_filtered)
        show_figures(scan_figures(node), explain);
}
