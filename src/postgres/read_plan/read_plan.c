/* gobble.read_plan: prunes as a scan does, and says what is left to read. See docs/engines.md. */
#include "postgres/bridge.h"

#include <executor/executor.h>
#include <miscadmin.h>
#include <tcop/utility.h>
#include <utils/builtins.h>
#include <utils/lsyscache.h>
#include <utils/timestamp.h>

#include "common/clock.h"
#include "common/json_text.h"
#include "postgres/observe/watch.h"
#include "postgres/read_plan/files.h"
#include "postgres/read_plan/hold.h"
#include "postgres/read_plan/wording.h"
#include "postgres/scan/hidden.h"
#include "postgres/scan/sources.h"
#include "postgres/settings.h"

enum {
    PLAN_FORMAT = 1,
    DEFAULT_MINUTES = 15,
    /* A plan delays a purge for as long, and its URLs cannot be taken back. */
    MAX_HOURS = 12,
};

enum {
    ARGUMENT_DATASET,
    ARGUMENT_COLUMNS,
    ARGUMENT_PREDICATE,
    ARGUMENT_AS_OF,
    ARGUMENT_LIFETIME,
    ARGUMENT_PRESIGN,
};

typedef struct {
    GbSelection selection;
    GbPlanTerms terms;
    GbTask task;
    GbScanFigures figures;
    GbHotPieces hot;
    GbPlanFiles files;
    GbHold hold;
} ReadPlan;

PG_FUNCTION_INFO_V1(gobble_read_plan);

static const char *text_argument(FunctionCallInfo fcinfo, int place, const char *otherwise)
{
    return PG_ARGISNULL(place) ? otherwise : text_to_cstring(PG_GETARG_TEXT_PP(place));
}

static GbSelection read_selection(GbArena *arena, FunctionCallInfo fcinfo)
{
    const char *dataset = text_argument(fcinfo, ARGUMENT_DATASET, "");
    const char *predicate = text_argument(fcinfo, ARGUMENT_PREDICATE, NULL);
    if (PG_ARGISNULL(ARGUMENT_COLUMNS))
        return selection_make(arena, dataset, NULL, predicate);

    Datum *items = NULL;
    int count = 0;
    deconstruct_array_builtin(PG_GETARG_ARRAYTYPE_P(ARGUMENT_COLUMNS), TEXTOID, &items, NULL,
                              &count);
    List *names = NIL;
    for (int i = 0; i < count; i++)
        names = lappend(names, makeString(TextDatumGetCString(items[i])));
    return selection_make(arena, dataset, &(const List *){names}, predicate);
}

static GbPlanTerms read_terms(FunctionCallInfo fcinfo)
{
    double seconds = DEFAULT_MINUTES * SECS_PER_MINUTE;
    if (!PG_ARGISNULL(ARGUMENT_LIFETIME)) {
        seconds = DatumGetFloat8(DirectFunctionCall2(interval_part, CStringGetTextDatum("epoch"),
                                                     PG_GETARG_DATUM(ARGUMENT_LIFETIME)));
    }
    if (seconds < 1 || seconds > MAX_HOURS * SECS_PER_HOUR) {
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("a read plan lasts from a second to %d hours", MAX_HOURS));
    }

    return (GbPlanTerms){
        .as_of = text_argument(fcinfo, ARGUMENT_AS_OF, setting_as_of),
        .seconds = (int64)seconds,
        .is_presigned = !PG_ARGISNULL(ARGUMENT_PRESIGN) && PG_GETARG_BOOL(ARGUMENT_PRESIGN),
    };
}

/* The plan is admitted and logged as a query of its own would be. */
static GbWatch *watch_plan(EState *state, ReadPlan *plan)
{
    const char *statement = wording_statement(&plan->selection, (GbTimeSpan){1, 0});
    state->es_plannedstmt = makeNode(PlannedStmt);
    state->es_sourceText = psprintf("read plan: %s", statement);
    return watch_scan(state, &plan->selection.dataset, &plan->figures);
}

static void prune(GbArena *arena, ReadPlan *plan)
{
    const GbDataset *dataset = &plan->selection.dataset;
    GbTask *task = &plan->task;
    GbSourceCounts counts = sources_choose(arena, dataset, task);
    counts.removed_by_time += hidden_find(arena, dataset, plan->terms.as_of, task);
    plan->figures = (GbScanFigures){
        .worker = counts.stats,
        .shares.memory = CurrentMemoryContext,
        .segments = counts.totals.segment_count,
        .removed_by_time = counts.removed_by_time,
        .removed_by_partition = counts.removed_by_partition,
        .removed_by_summaries = counts.removed_by_summaries,
        .logical_bytes = counts.totals.bytes,
    };

    plan->hot = hold_split_batches(arena, task);
    task->batches.count = 0;
    if (task->segments.count > 0)
        translate_fill_zones(&plan->selection.translator, sources_span(task));
    plan->files = files_locate(arena, dataset, task, &plan->figures.shares);
}

static void append_text(GbBuffer *out, const char *member, const char *text)
{
    buffer_printf(out, ",\"%s\":", member);
    if (text && text[0])
        json_append_string(out, bytes_of(text));
    else
        buffer_append_string(out, "null");
}

static void append_hot(GbBuffer *out, const ReadPlan *plan)
{
    buffer_append_string(out, ",\"hot\":[");
    for (size_t i = 0; i < plan->hot.count; i++) {
        const GbHotPiece *piece = &plan->hot.items[i];
        json_begin_item(out);
        buffer_printf(out, "{\"rows\":" UINT64_FORMAT ",\"request\":{\"as_of\":\"plan:%s:%zu\"",
                      piece->row_count, plan->hold.id, i + 1);
        append_text(out, "query", wording_statement(&plan->selection, piece->span));
        buffer_append_string(out, "}}");
    }
    buffer_put_u8(out, ']');
}

static void append_deleted(GbBuffer *out, const GbRuns *ids)
{
    buffer_append_string(out, ",\"deleted_ids\":[");
    for (size_t i = 0; i < ids->count; i++) {
        json_begin_item(out);
        buffer_printf(out, "[" INT64_FORMAT "," INT64_FORMAT "]", ids->items[i].first,
                      ids->items[i].last);
    }
    buffer_put_u8(out, ']');
}

static void append_pruning(GbBuffer *out, const GbScanFigures *figures)
{
    const GbTaskStats *worker = &figures->shares.total;
    const struct {
        const char *name;
        uint64 value;
    } members[] = {
        {"segments_total", figures->segments},
        {"segments_removed_by_time", figures->removed_by_time},
        {"segments_removed_by_partition", figures->removed_by_partition},
        {"segments_removed_by_synopsis", figures->removed_by_summaries + worker->segments_pruned},
        {"segments_planned", worker->segments_opened},
        {"row_groups_total", worker->blocks_total},
        {"row_groups_planned", worker->blocks_opened},
        {"logical_bytes", figures->logical_bytes},
        {"object_requests", worker->object_requests},
    };
    buffer_append_string(out, ",\"pruning\":{");
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        buffer_printf(out, "%s\"%s\":" UINT64_FORMAT, i > 0 ? "," : "", members[i].name,
                      members[i].value);
    }
    buffer_put_u8(out, '}');
}

static GbBytes plan_json(GbArena *arena, const ReadPlan *plan)
{
    GbBuffer out = {.arena = arena};
    buffer_printf(&out, "{\"format\":%d,\"id\":\"%s\",\"expires_at\":%s", PLAN_FORMAT,
                  plan->hold.id, plan->hold.expiry);
    append_text(&out, "dataset", get_rel_name(plan->selection.table));
    append_text(&out, "as_of", plan->terms.as_of);
    buffer_put_u8(&out, ',');
    wording_append_json(&out, &plan->selection);
    append_text(&out, "remaining", wording_predicate(&plan->selection, !plan->files.all_match));
    append_pruning(&out, &plan->figures);

    append_hot(&out, plan);
    append_deleted(&out, &plan->task.hidden.ids);
    buffer_append_string(&out, ",\"files\":");
    buffer_append_bytes(&out, plan->files.json);
    buffer_put_u8(&out, '}');
    return buffer_bytes(&out);
}

static GbBytes make_plan(EState *state, FunctionCallInfo fcinfo)
{
    GbArena *arena = arena_in_current_context();
    ReadPlan *plan = palloc0_object(ReadPlan);
    plan->terms = read_terms(fcinfo);
    plan->selection = read_selection(arena, fcinfo);
    plan->task = (GbTask){.pruning = setting_pruning, .query = selection_query(&plan->selection)};
    if (plan->terms.is_presigned) {
        selection_check_presigning(&plan->selection);
        plan->task.query.locating.url_seconds = plan->terms.seconds;
    }

    GbWatch *watch = watch_plan(state, plan);
    watch_task(watch, &plan->task);
    prune(arena, plan);
    plan->hold = hold_create(arena, &plan->selection.dataset, &plan->terms, plan->files.segment_ids,
                             &plan->hot);
    watch_succeed(watch);
    return plan_json(arena, plan);
}

Datum gobble_read_plan(PG_FUNCTION_ARGS)
{
    PreventCommandIfReadOnly("gobble.read_plan()");

    EState *state = CreateExecutorState();
    MemoryContext caller_memory = MemoryContextSwitchTo(state->es_query_cxt);
    GbBytes json = make_plan(state, fcinfo);
    MemoryContextSwitchTo(caller_memory);

    text *result = cstring_to_text_with_len(json.data, (int)json.length);
    FreeExecutorState(state);
    PG_RETURN_TEXT_P(result);
}
