#include "postgres/scan/call.h"

#include <miscadmin.h>
#include <storage/latch.h>
#include <utils/resowner.h>
#include <utils/wait_event.h>

#include "postgres/scan/roster.h"
#include "postgres/settings.h"

enum {
    /* A task that takes its worker down, or finds the store down, must not go on doing so. */
    MAX_LOST_TASKS = 4,
    /* How far to read ahead for the end of a task, which saves its connection. */
    MAX_SKIPPED_MESSAGES = 4,
};

#define CONNECT_TIMEOUT (2 * GB_SECOND)

/* Long enough for a supervisor to restart a worker. */
#define RETRY_PERIOD (10 * GB_SECOND)
#define RETRY_PAUSE (50 * GB_MILLISECOND)

struct GbCall {
    GbConversation talk;
    GbIntake *intake;
    MemoryContextCallback cleanup;
    bool has_worker; /* in talk, even before it begins */
    GbLoad load;
    bool is_done;

    GbShares *shares;
    GbWorkerShare *share; /* from this try's first report on */
    GbTaskStats reported;

    int failures;
    int lost_tasks;
    int64 searching_since; /* for a worker that can be reached */
    int64 paused_until;
};

static int64 stall_time(void)
{
    return setting_worker_timeout * GB_MILLISECOND;
}

static void hang_up(void *argument)
{
    GbCall *call = argument;
    link_close(&call->talk.link);
    roster_remove_load(&call->load);
}

GbCall *call_create(GbCallTerms terms)
{
    GbCall *call = palloc0_object(GbCall);
    call->talk.dataset = terms.dataset;
    call->talk.task = *terms.task;
    call->talk.parts = terms.parts;
    call->talk.output.arena = terms.arena;
    call->talk.input.arena = terms.arena;
    call->has_worker = terms.worker != NULL;
    if (terms.worker)
        call->talk.worker = *terms.worker;
    call->intake = terms.intake;
    call->shares = terms.shares;

    call->cleanup = (MemoryContextCallback){.func = hang_up, .arg = call};
    MemoryContextRegisterResetCallback(CurrentMemoryContext, &call->cleanup);
    return call;
}

GbIntake *call_intake(const GbCall *call)
{
    return call->intake;
}

const GbWorkerAddress *call_worker(const GbCall *call)
{
    return &call->talk.worker;
}

static void record(GbCall *call, GbTaskStats stats)
{
    const GbWorkerAddress *worker = &call->talk.worker;
    if (!call->share) {
        call->share = shares_of_worker(call->shares, worker->name, worker->threads);
        call->share->tasks++;
    }

    GbTaskStats news = stats;
    stats_subtract(&news, &call->reported);
    stats_add(&call->share->stats, &news);
    stats_add(&call->shares->total, &news);
    call->reported = stats;
}

/* Of a try that is given up, only the costs count. Another will count what it has found. */
static void write_off(GbCall *call)
{
    if (!call->share)
        return;

    const GbTaskStats *spent = &call->reported;
    record(call, (GbTaskStats){.object_requests = spent->object_requests,
                               .cache_misses = spent->cache_misses,
                               .cpu_time = spent->cpu_time,
                               .wall_time = spent->wall_time});
    call->share->tasks--;
    call->share = NULL;
    call->reported = (GbTaskStats){0};
}

/* The work of a worker that stays away goes to the same other one each time. */
static bool pick_worker(const GbCall *call, GbWorkerAddress *picked)
{
    const GbConversation *talk = &call->talk;
    const GbWorkerAddress *last = call->has_worker ? &talk->worker : NULL;
    uint64 key = last ? last->cache_id : (uint64)talk->dataset->id;
    return roster_pick(talk->dataset, key, last, picked);
}

static bool begin(GbCall *call, GbError *error)
{
    GbWorkerAddress worker = call->talk.worker;
    if ((!call->has_worker || call->failures > 0) && !pick_worker(call, &worker))
        return error_set(error, GB_ERROR_UNAVAILABLE, "no worker is running");

    call->has_worker = true;
    call->load = roster_add_load(&worker);
    return conversation_begin(&call->talk, &worker, error);
}

/* After a failure: whether the task is to be tried again. */
static bool prepare_retry(GbCall *call, GbError *error)
{
    hang_up(call);
    if (error->kind != GB_ERROR_UNAVAILABLE && error->kind != GB_ERROR_CANCELED)
        return false;

    /* A worker cancels a task of its own accord only when it shuts down. */
    error->kind = GB_ERROR_UNAVAILABLE;
    if (!intake_restart(call->intake))
        return error_hint(error, "Some rows had been returned already. Run the query again.");

    int64 now = clock_monotonic();
    bool was_lost = call->talk.has_sent_task;
    call->talk.has_sent_task = false;
    call->lost_tasks += was_lost;
    call->shares->retries += was_lost;
    if (was_lost || call->failures == 0)
        call->searching_since = now;
    if (call->lost_tasks >= MAX_LOST_TASKS || now - call->searching_since > RETRY_PERIOD) {
        return error->hint[0] ? false
                              : error_hint(error, "See `gobble status` and the worker's log.");
    }

    /* The query may well succeed, and then nothing else would tell of a worker out of reach. */
    if (call->failures == 0)
        ereport(LOG_SERVER_ONLY, errmsg("gobble: trying a task again: %s", error->message),
                errhidestmt(true));

    write_off(call);
    roster_expire();
    call->paused_until = call->failures++ > 0 ? now + RETRY_PAUSE : 0;
    return true;
}

static int64 patience_left(const GbCall *call)
{
    return (call->talk.has_sent_task ? stall_time() : CONNECT_TIMEOUT) - call->talk.silence;
}

/* A silent worker that has no stand-in may yet come round, for as long as its lease lasts. */
static bool check_patience(GbCall *call, GbError *error)
{
    GbConversation *talk = &call->talk;
    if (patience_left(call) > 0)
        return true;

    GbWorkerAddress other;
    if (talk->has_sent_task && pick_worker(call, &other) && is_same_worker(&other, &talk->worker)) {
        talk->silence = 0;
        return true;
    }
    return error_set(error, GB_ERROR_UNAVAILABLE, "worker %s: %s", talk->worker.name,
                     talk->has_sent_task ? "it has stalled" : "connecting timed out");
}

static bool hear(GbCall *call, GbReport *report, GbError *error)
{
    bool is_sound = (call->talk.link || begin(call, error)) &&
                    conversation_advance(&call->talk, report, error) &&
                    (report->kind != GB_MESSAGE_PULSE || check_patience(call, error));
    if (!is_sound && call->has_worker)
        roster_shun(&call->talk.worker);
    return is_sound && report->kind != GB_MESSAGE_ERROR;
}

static GbCallStatus conclude(GbCall *call, GbMessageKind kind)
{
    hang_up(call);
    call->is_done = true;
    if (kind == GB_MESSAGE_DECLINED) {
        write_off(call);
        return GB_CALL_DECLINED;
    }
    intake_release(call->intake);
    return GB_CALL_DONE;
}

GbCallStatus call_step(GbCall *call, GbRowBatch *rows, GbError *error)
{
    while (!call->is_done) {
        GbReport report;
        if (!call->talk.link && clock_monotonic() < call->paused_until)
            return GB_CALL_WAITING;
        if (!hear(call, &report, error)) {
            if (!prepare_retry(call, error))
                return GB_CALL_FAILED;
            continue;
        }
        if (report.kind == GB_MESSAGE_PULSE)
            return GB_CALL_WAITING;

        record(call, report.stats);
        if (report.kind != GB_MESSAGE_ROWS)
            return conclude(call, report.kind);

        *rows = report.rows;
        return intake_take(call->intake, rows) ? GB_CALL_ROWS : GB_CALL_HELD;
    }
    return GB_CALL_DONE;
}

static int64 time_to_wait(const GbCalls *calls, int64 now)
{
    int64 time = GB_HOUR;
    for (size_t i = 0; i < calls->count; i++) {
        const GbCall *call = calls->items[i];
        if (!call->is_done)
            time = Min(time, call->talk.link ? patience_left(call) : call->paused_until - now);
    }
    return Max(time, 0);
}

static void wait_for_links(const GbCalls *calls, int64 time)
{
    static uint32 wait_event;
    if (wait_event == 0)
        wait_event = WaitEventExtensionNew("GobbleWorker");

    WaitEventSet *set = CreateWaitEventSet(CurrentResourceOwner, (int)calls->count + 2);
    AddWaitEventToSet(set, WL_LATCH_SET, PGINVALID_SOCKET, MyLatch, NULL);
    if (IsUnderPostmaster)
        AddWaitEventToSet(set, WL_EXIT_ON_PM_DEATH, PGINVALID_SOCKET, NULL, NULL);
    for (size_t i = 0; i < calls->count; i++) {
        const GbLink *link = calls->items[i]->talk.link;
        if (link)
            AddWaitEventToSet(set, link_awaited(link), link_socket(link), NULL, NULL);
    }

    WaitEvent event = {0};
    WaitEventSetWait(set, (time + GB_MILLISECOND - 1) / GB_MILLISECOND, &event, 1, wait_event);
    FreeWaitEventSet(set);
    if (event.events & WL_LATCH_SET)
        ResetLatch(MyLatch);
}

/* Only time spent here counts as silence: a cursor may leave its workers unheard for hours. */
void calls_wait(const GbCalls *calls)
{
    int64 started_at = clock_monotonic();
    wait_for_links(calls, time_to_wait(calls, started_at));
    CHECK_FOR_INTERRUPTS();

    int64 waited = clock_monotonic() - started_at;
    for (size_t i = 0; i < calls->count; i++)
        calls->items[i]->talk.silence += waited;
}

void call_finish(GbCall *call)
{
    GbConversation *talk = &call->talk;
    for (int i = 0; i < MAX_SKIPPED_MESSAGES && talk->link && call->share; i++) {
        GbError ignored;
        GbReport report;
        if (!conversation_advance(talk, &report, &ignored) || report.kind == GB_MESSAGE_PULSE ||
            report.kind == GB_MESSAGE_ERROR)
            break;
        record(call, report.stats);
    }

    hang_up(call);
    call->is_done = true;
    intake_close(call->intake);
}
