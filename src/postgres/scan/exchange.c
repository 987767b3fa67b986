#include "postgres/scan/exchange.h"

#include <miscadmin.h>

#include "common/limits.h"
#include "postgres/scan/call.h"
#include "postgres/scan/roster.h"
#include "postgres/scan/spread.h"
#include "postgres/settings.h"

enum {
    LEAST_HELD_KIB = 64,
};

typedef enum {
    WHOLE,
    STREAMS,
    PARTIALS,
    MERGE,
    ENDED,
} Phase;

struct GbExchange {
    MemoryContext memory;
    GbCallTerms terms; /* what its calls have in common */
    const GbTask *task;
    uint64 earlier_bytes; /* in the shares, from the scan's other runs */

    Phase phase;
    GbCalls calls;
    size_t next_call;
    const GbCall *last_heard;
    GbIntakes partials; /* during the merge */

    GbCursor rows;
    uint64 rows_left;
    uint64 rows_repeated;
    GbDatum *row;
    int64 offset_left;
    int64 limit_left; /* or GB_NO_LIMIT */
};

static uint64 bytes_in(const GbShares *shares)
{
    return shares->total.bytes_read + shares->total.hot_bytes;
}

static void add_call(GbExchange *exchange, const GbTask *task, const GbWorkerAddress *worker,
                     GbIntake *intake)
{
    GbCallTerms terms = exchange->terms;
    terms.task = task;
    terms.worker = worker;
    terms.intake = intake;
    terms.parts = exchange->partials;
    ARRAY_PUSH(terms.arena, &exchange->calls, call_create(terms));
}

static void enter(GbExchange *exchange, Phase phase)
{
    exchange->phase = phase;
    exchange->calls.count = 0;
    exchange->next_call = 0;
    exchange->last_heard = NULL;
}

static void start_whole(GbExchange *exchange, uint64 most_rows, size_t worker_count)
{
    GbTask task = *exchange->task;
    task.most_rows = most_rows;

    /* Holding rows back delays the first of them, which is worth it only with a worker to spare. */
    size_t most_held = worker_count > 1 ? (size_t)work_mem * GB_KIB : 0;
    bool can_resume = query_streams(&task.query) && task.query.offset == 0;
    enter(exchange, WHOLE);
    add_call(exchange, &task, NULL,
             can_resume ? intake_counting(exchange->terms.arena)
                        : intake_holding(most_held, work_mem));
}

static void start_parts(GbExchange *exchange)
{
    GbArena *arena = exchange->terms.arena;
    GbTask task = *exchange->task;
    bool streams = query_streams(&task.query);
    task.stage = streams ? GB_STAGE_WHOLE : GB_STAGE_PART;
    if (streams) {
        task.query.limit = query_last_row(&task.query);
        task.query.offset = 0;
    }

    GbParts parts = spread_parts(arena, exchange->terms.dataset, &task);
    if (parts.count == 0) {
        start_whole(exchange, 0, 0);
        return;
    }

    enter(exchange, streams ? STREAMS : PARTIALS);
    exchange->offset_left = streams ? exchange->task->query.offset : 0;
    int memory_kib = Max(work_mem / (int)parts.count, LEAST_HELD_KIB);
    for (size_t i = 0; i < parts.count; i++) {
        add_call(exchange, &parts.items[i].task, &parts.items[i].worker,
                 streams ? intake_counting(arena) : intake_holding(SIZE_MAX, memory_kib));
    }
}

static void start_merge(GbExchange *exchange)
{
    const GbCalls *calls = &exchange->calls;
    for (size_t i = 0; i < calls->count; i++)
        ARRAY_PUSH(exchange->terms.arena, &exchange->partials, call_intake(calls->items[i]));

    GbTask task = task_without_sources(exchange->task);
    task.stage = GB_STAGE_MERGE;

    /* The one that sent rows last is the likeliest to be alive still. */
    const GbWorkerAddress *worker = call_worker(exchange->last_heard);
    enter(exchange, MERGE);
    add_call(exchange, &task, worker, intake_holding(SIZE_MAX, work_mem));
}

GbExchange *exchange_create(GbArena *arena, const GbDataset *dataset, const GbTask *task,
                            double partial_groups, GbShares *shares)
{
    GbExchange *exchange = palloc_object(GbExchange);
    *exchange = (GbExchange){
        .memory = CurrentMemoryContext,
        .terms = {.arena = arena, .dataset = dataset, .shares = shares},
        .task = task,
        .earlier_bytes = bytes_in(shares),
        .row = ARENA_ARRAY(arena, GbDatum, task->query.outputs.count),
        .limit_left = task->query.limit,
    };

    /* A read plan wants each segment described whole, and reads too little to be worth spreading.
     */
    if (task->query.locating.is_wanted) {
        start_whole(exchange, 0, 0);
        return exchange;
    }
    if (setting_distribute == GB_DISTRIBUTE_ALWAYS) {
        start_parts(exchange);
        return exchange;
    }

    size_t workers = roster_workers(dataset).count;
    bool may_spread = setting_distribute == GB_DISTRIBUTE_AUTO;
    start_whole(exchange, may_spread ? spread_threshold(&task->query, partial_groups, workers) : 0,
                workers);
    return exchange;
}

static void use_rows(GbExchange *exchange, GbRowBatch rows)
{
    exchange->rows = cursor_over(rows.datums);
    exchange->rows_left = rows.count;
    exchange->rows_repeated = rows.repeated;
}

static GbCallStatus step(GbExchange *exchange, GbCall *call, GbError *error)
{
    GbRowBatch rows;
    bool has_own_rows = exchange->phase != PARTIALS;
    GbCallStatus status = has_own_rows && intake_next(call_intake(call), &rows)
                              ? GB_CALL_ROWS
                              : call_step(call, &rows, error);
    if (status == GB_CALL_DONE && has_own_rows && intake_next(call_intake(call), &rows))
        status = GB_CALL_ROWS;
    if (status == GB_CALL_ROWS)
        use_rows(exchange, rows);
    if (status == GB_CALL_HELD || !exchange->last_heard)
        exchange->last_heard = call;

    /* Each worker can check only its own part against the quota. */
    uint64 bytes = bytes_in(exchange->terms.shares) - exchange->earlier_bytes;
    bool may_go_on = status == GB_CALL_FAILED || exchange->calls.count == 1 ||
                     task_check_bytes(exchange->task, bytes, error);
    return may_go_on ? status : GB_CALL_FAILED;
}

/* Steps the calls in turn until one has news. DONE only if all are. */
static GbCallStatus step_all(GbExchange *exchange, GbError *error)
{
    const GbCalls *calls = &exchange->calls;
    GbCallStatus outcome = GB_CALL_DONE;
    for (size_t i = 0; i < calls->count; i++) {
        GbCall *call = calls->items[exchange->next_call++ % calls->count];
        GbCallStatus status = step(exchange, call, error);
        if (status == GB_CALL_WAITING)
            outcome = status;
        else if (status != GB_CALL_DONE)
            return status;
    }
    return outcome;
}

/* Until there are rows, or it has ended, or it may not wait. */
static bool advance(GbExchange *exchange, bool may_wait, GbError *error)
{
    MemoryContext caller_memory = MemoryContextSwitchTo(exchange->memory);
    GbCallStatus status = GB_CALL_HELD;
    while (exchange->rows_left == 0 && exchange->phase != ENDED && status != GB_CALL_FAILED &&
           (may_wait || status != GB_CALL_WAITING)) {
        CHECK_FOR_INTERRUPTS();
        status = step_all(exchange, error);
        if (status == GB_CALL_WAITING && may_wait)
            calls_wait(&exchange->calls);
        else if (status == GB_CALL_DECLINED)
            start_parts(exchange);
        else if (status == GB_CALL_DONE && exchange->phase == PARTIALS)
            start_merge(exchange);
        else if (status == GB_CALL_DONE)
            exchange_finish(exchange);
    }
    MemoryContextSwitchTo(caller_memory);
    return status != GB_CALL_FAILED;
}

bool exchange_start(GbExchange *exchange, GbError *error)
{
    return advance(exchange, false, error);
}

static bool decode_row(GbExchange *exchange, GbError *error)
{
    const GbExprList *outputs = &exchange->task->query.outputs;
    for (size_t i = 0; i < outputs->count; i++)
        exchange->row[i] = datum_decode(&exchange->rows, outputs->items[i]->type);
    exchange->rows_left--;
    return !exchange->rows.failed ||
           error_set(error, GB_ERROR_INTERNAL, "a worker's rows are damaged");
}

/* A task that runs again under a limit may find other rows, so the limit is kept here too. */
static bool keeps_row(GbExchange *exchange)
{
    if (exchange->rows_repeated > 0) {
        exchange->rows_repeated--;
        return false;
    }
    if (exchange->offset_left > 0) {
        exchange->offset_left--;
        return false;
    }
    if (exchange->limit_left == 0)
        return false;

    exchange->limit_left -= exchange->limit_left != GB_NO_LIMIT;
    return true;
}

const GbDatum *exchange_next(GbExchange *exchange, GbError *error)
{
    /* One worker is about to say that it is done. Of several, the others may search on for long. */
    if (exchange->limit_left == 0 && exchange->phase == STREAMS)
        exchange_finish(exchange);

    do {
        if (exchange->rows_left == 0 && !advance(exchange, true, error))
            return NULL;

        error->kind = GB_OK;
        if (exchange->phase == ENDED || !decode_row(exchange, error))
            return NULL;
    } while (!keeps_row(exchange));
    return exchange->row;
}

void exchange_finish(GbExchange *exchange)
{
    for (size_t i = 0; i < exchange->calls.count; i++)
        call_finish(exchange->calls.items[i]);
    for (size_t i = 0; i < exchange->partials.count; i++)
        intake_close(exchange->partials.items[i]);

    exchange->rows_left = 0;
    enter(exchange, ENDED);
}
