#include "postgres/observe/watch.h"

#include <access/xact.h>
#include <executor/executor.h>
#include <lib/ilist.h>

#include "common/clock.h"
#include "postgres/access/deadline.h"
#include "postgres/compat.h"
#include "postgres/observe/entry.h"
#include "postgres/observe/example.h"
#include "postgres/observe/normalize.h"
#include "postgres/observe/shape.h"
#include "postgres/observe/spool.h"
#include "postgres/settings.h"

struct GbWatch {
    dlist_node node;
    MemoryContextCallback ending;
    const EState *state;
    GbAllowance allowance;
    List *figures; /* of each scan */
    GbLogEntry entry;
    bool has_started_task;
};

/* One call of the executor. */
typedef struct {
    QueryDesc *query;
    bool is_finishing;
    ScanDirection direction;
    uint64 count;
} Step;

static dlist_head watches = DLIST_STATIC_INIT(watches);
static ExecutorRun_hook_type next_run;
static ExecutorFinish_hook_type next_finish;

static struct {
    TimestampTz statement; /* so that a plan that never ran is not charged to the next */
    int64 started_at;
    int64 time;
} planning;

void watch_planning_begins(void)
{
    if (planning.statement != GetCurrentStatementStartTimestamp()) {
        planning.statement = GetCurrentStatementStartTimestamp();
        planning.started_at = clock_monotonic();
    }
}

void watch_planning_ends(void)
{
    planning.time = clock_monotonic() - planning.started_at;
}

static int64 take_planning_time(void)
{
    bool is_ours = planning.statement == GetCurrentStatementStartTimestamp();
    planning.statement = 0;
    return is_ours ? planning.time : 0;
}

static GbScanFigures total_figures(const GbWatch *watch)
{
    GbScanFigures total = {0};
    foreach_ptr (GbScanFigures, figures, watch->figures) {
        stats_add(&total.worker, &figures->worker);
        stats_add(&total.worker, &figures->shares.total);
        total.segments += figures->segments;
        total.removed_by_time += figures->removed_by_time;
        total.removed_by_partition += figures->removed_by_partition;
        total.removed_by_summaries += figures->removed_by_summaries;
        total.logical_bytes = Max(total.logical_bytes, figures->logical_bytes);
    }
    return total;
}

static void end_watch(void *argument)
{
    GbWatch *watch = argument;
    dlist_delete(&watch->node);
    allowance_release(&watch->allowance);

    if (!setting_query_log)
        return;

    GbScanFigures figures = total_figures(watch);
    figures.shares.memory = watch->state->es_query_cxt;
    foreach_ptr (GbScanFigures, of_scan, watch->figures)
        shares_add(&figures.shares, &of_scan->shares);
    entry_spool(&watch->entry, &figures);
}

static void note_error(GbWatch *watch, int code, const char *message)
{
    watch->entry.error_code = code;
    watch->entry.error = MemoryContextStrdup(watch->state->es_query_cxt, message);
}

static void refuse(GbWatch *watch, int code, const GbError *refusal)
{
    note_error(watch, code, refusal->message);
    spool_refusal(watch->entry.tenant_id, watch->entry.login, refusal->message);
    ereport(ERROR, errcode(code), errmsg("%s", refusal->message), errhint("%s", refusal->hint));
}

static GbWatch *create_watch(EState *state, const GbDataset *dataset)
{
    spool_attach();
    GbArena *arena = arena_in_current_context();
    GbWatch *watch = palloc0_object(GbWatch);
    watch->state = state;
    watch->allowance = allowance_read(arena, dataset);
    watch->entry = (GbLogEntry){
        .tenant_id = watch->allowance.tenant_id,
        .dataset_id = dataset->id,
        .started_at = clock_now(),
        .login = spool_login(),
        .query = setting_query_log ? normalize_statement(state) : "",
        .shape.arena = arena,
        .planning_time = take_planning_time(),
    };

    /* Callbacks run in reverse, so this one still has the arena. */
    watch->ending = (MemoryContextCallback){.func = end_watch, .arg = watch};
    MemoryContextRegisterResetCallback(CurrentMemoryContext, &watch->ending);
    dlist_push_tail(&watches, &watch->node);

    GbError refusal;
    if (!allowance_admit(&watch->allowance, &refusal))
        refuse(watch, error_code(&refusal), &refusal);
    return watch;
}

/* The query's next watch after `previous`, which may be NULL; or NULL. */
static GbWatch *next_watch(const EState *state, GbWatch *previous)
{
    dlist_node *node = previous ? previous->node.next : watches.head.next;
    for (; node != &watches.head; node = node->next) {
        GbWatch *watch = dlist_container(GbWatch, node, node);
        if (watch->state == state)
            return watch;
    }
    return NULL;
}

#define FOR_EACH_WATCH(watch, state)                                                               \
    for (GbWatch * (watch) = next_watch(state, NULL); (watch); (watch) = next_watch(state, watch))

GbWatch *watch_scan(EState *state, const GbDataset *dataset, const GbScanFigures *figures)
{
    GbWatch *watch = next_watch(state, NULL);
    while (watch && watch->entry.dataset_id != dataset->id)
        watch = next_watch(state, watch);

    MemoryContext caller_memory = MemoryContextSwitchTo(state->es_query_cxt);
    if (!watch)
        watch = create_watch(state, dataset);
    watch->figures = lappend(watch->figures, (void *)figures);
    MemoryContextSwitchTo(caller_memory);
    return watch;
}

void watch_task(GbWatch *watch, GbTask *task)
{
    if (setting_query_log && watch->entry.shape.length == 0)
        shape_append(&watch->entry.shape, &task->query);

    GbTaskStats spent = total_figures(watch).worker;
    allowance_limit_task(&watch->allowance, task);
    task->spent_bytes = spent.bytes_read + spent.hot_bytes;
}

void watch_query(GbWatch *watch, const GbQuery *query)
{
    /* The values of a DELETE are what is to be forgotten. */
    bool reads = watch->state->es_plannedstmt->commandType == CMD_SELECT;
    if (setting_query_log && reads && !watch->has_started_task)
        example_append(&watch->entry, query);
    watch->has_started_task = true;
}

void watch_succeed(GbWatch *watch)
{
    watch->entry.has_succeeded = true;
}

bool watch_needs_turns(const GbWatch *watch)
{
    return watch->allowance.max_bytes > 0 || watch->allowance.max_memory > 0;
}

static void take_step(void *argument)
{
    const Step *step = argument;
    if (step->is_finishing)
        (next_finish ? next_finish : standard_ExecutorFinish)(step->query);
    else
        (next_run ? next_run
                  : standard_ExecutorRun)(RUN_ARGUMENTS(step->query, step->direction, step->count));
}

static int64 time_left(const GbWatch *watch)
{
    int64 limit = watch->allowance.max_time;
    return limit > 0 ? limit - watch->entry.execution_time : GB_NO_DEADLINE;
}

/* Returns the watch whose quota of time has run out, or NULL. */
static GbWatch *take_step_in_time(Step *step)
{
    GbWatch *strictest = next_watch(step->query->estate, NULL);
    FOR_EACH_WATCH(watch, step->query->estate)
    {
        if (time_left(watch) < time_left(strictest))
            strictest = watch;
    }
    return deadline_run(time_left(strictest), take_step, step) ? NULL : strictest;
}

static void note_failure(const EState *state)
{
    MemoryContext error_memory = MemoryContextSwitchTo(state->es_query_cxt);
    const ErrorData *failure = CopyErrorData();
    MemoryContextSwitchTo(error_memory);

    FOR_EACH_WATCH(watch, state)
    note_error(watch, failure->sqlerrcode, failure->message);

    /* A worker's refusal. */
    const GbWatch *first = next_watch(state, NULL);
    if (failure->sqlerrcode == ERRCODE_CONFIGURATION_LIMIT_EXCEEDED)
        spool_refusal(first->entry.tenant_id, first->entry.login, failure->message);
}

static void charge_step(const EState *state, int64 started_at, int64 cpu_before)
{
    int64 time = clock_monotonic() - started_at;
    int64 cpu_time = clock_thread_cpu() - cpu_before;
    FOR_EACH_WATCH(watch, state)
    {
        watch->entry.execution_time += time;
        watch->entry.cpu_time += cpu_time;
        watch->entry.rows = state->es_total_processed;
    }
}

static void watch_step(Step *step)
{
    const EState *state = step->query->estate;
    if (!next_watch(state, NULL)) {
        take_step(step);
        return;
    }

    int64 started_at = clock_monotonic();
    int64 cpu_before = clock_thread_cpu();
    GbWatch *volatile late = NULL;
    PG_TRY();
    {
        late = take_step_in_time(step);
    }
    PG_CATCH();
    {
        charge_step(state, started_at, cpu_before);
        note_failure(state);
        PG_RE_THROW();
    }
    PG_END_TRY();

    charge_step(state, started_at, cpu_before);
    if (late) {
        GbError refusal = allowance_time_refusal(&late->allowance);
        refuse(late, ERRCODE_QUERY_CANCELED, &refusal);
    }
}

static void watch_run(RUN_PARAMETERS(QueryDesc *query, ScanDirection direction, uint64 count))
{
    watch_step(&(Step){.query = query, .direction = direction, .count = count});
}

static void watch_finish(QueryDesc *query)
{
    watch_step(&(Step){.query = query, .is_finishing = true});
}

void watch_install(void)
{
    next_run = ExecutorRun_hook;
    ExecutorRun_hook = watch_run;
    next_finish = ExecutorFinish_hook;
    ExecutorFinish_hook = watch_finish;
}
