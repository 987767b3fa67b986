#include "executor/session.h"

#include <errno.h>
#include <pthread.h>
#include <sys/socket.h>

#include "common/log.h"
#include "executor/run.h"
#include "common/clock.h"

enum {
    /* Of one tenant. Each has a thread and, under a quota of memory, that much outside our own. */
    MAX_TASKS = 512,
    MAX_TASKS_WITH_OWN_MEMORY = 32,
};

#define STRANGER_PATIENCE GB_MINUTE

struct GbWorkerSession {
    GbArena *arena;
    const GbWorker *worker;
    GbEngineSession *engine;
    GbChannel channel;
    GbIo io;
    pthread_t thread;
    int64_t started_at;
    atomic_bool is_trusted;
    atomic_bool is_busy;
    atomic_bool ended;
};

/* Gives the kind of the last message. */
static GbMessageKind run_task(GbWorkerSession *session, GbArena *arena, GbBytes message,
                              GbTaskStats *stats, GbError *error)
{
    const GbWorker *worker = session->worker;
    session->io.bytes_read = 0;
    session->io.requests = 0;
    session->io.extents_read = 0;
    session->io.extents_fetched = 0;
    GbJob job = {
        .arena = arena,
        .caches = &worker->caches,
        .threads = worker->threads,
        .io = &session->io,
        .meter = meter_create(arena),
    };
    meter_tick(job.meter);
    job.task = task_decode(arena, message, worker->secret, clock_now(), error);
    if (!job.task)
        return GB_MESSAGE_ERROR;
    session->is_trusted = true;

    size_t most = job.task->max_memory ? MAX_TASKS_WITH_OWN_MEMORY : MAX_TASKS;
    job.share = turns_join(worker->turns, job.task->tenant_id, most);
    if (!job.share) {
        error_fill(error, GB_ERROR_BUSY, "the tenant has %zu scans running in a worker", most);
        return GB_MESSAGE_ERROR;
    }

    bool succeeded = run_job(&job, session->engine, &session->channel, stats, error);
    turns_leave(job.share);
    if (!succeeded)
        return GB_MESSAGE_ERROR;
    return job.is_declined ? GB_MESSAGE_DECLINED : GB_MESSAGE_DONE;
}

/* Faults of the query itself are the user's to see; the others are the operator's too. */
static bool concerns_operator(const GbError *error)
{
    return error_http_status(error) >= 500;
}

static void answer_task(GbWorkerSession *session, GbArena *arena)
{
    GbError error;
    GbBytes message;
    if (!channel_receive(&session->channel, arena, GB_MESSAGE_TASK, &message, &error))
        return;

    GbTaskStats stats;
    session->is_busy = true;
    GbMessageKind outcome = run_task(session, arena, message, &stats, &error);
    bool succeeded = outcome != GB_MESSAGE_ERROR;
    if (session->channel.broken || session->io.canceled)
        return;

    GbBuffer reply = {.arena = arena};
    size_t start = message_start(&reply, outcome);
    if (succeeded)
        stats_encode(&reply, &stats);
    else
        failure_encode(&reply, &error);
    message_finish(&reply, start);

    if (!succeeded && concerns_operator(&error))
        log_failure(&error, "a query failed");
    channel_send(&session->channel, buffer_bytes(&reply), &error);
}

static void *serve(void *argument)
{
    GbWorkerSession *session = argument;
    while (!session->channel.broken && !session->io.canceled) {
        GbArena *arena = arena_create();
        answer_task(session, arena);
        session->is_busy = false;
        arena_destroy(arena);
    }

    session->ended = true;
    shutdown(session->channel.wire.socket, SHUT_RDWR);
    return NULL;
}

GbWorkerSession *worker_session_start(const GbWorker *worker, int socket, GbError *error)
{
    GbArena *arena = arena_create();
    GbWorkerSession *session = ARENA_NEW(arena, GbWorkerSession);
    session->arena = arena;
    session->worker = worker;
    session->started_at = clock_monotonic();
    session->channel = (GbChannel){.wire.socket = socket, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (worker->uses_tls)
        wire_encrypt(&session->channel.wire, worker->secret, true);
    session->engine = engine_session_create(arena, worker->engine);

    errno = pthread_create(&session->thread, NULL, serve, session);
    if (errno == 0)
        return session;

    error_from_errno(error, "cannot start a thread");
    wire_close(&session->channel.wire);
    arena_destroy(arena);
    return NULL;
}

void worker_session_cancel(GbWorkerSession *session)
{
    session->io.canceled = true;
    shutdown(session->channel.wire.socket, SHUT_RDWR);
    engine_interrupt(session->engine);
}

void worker_session_tend(GbWorkerSession *session)
{
    if (!session->is_trusted && clock_monotonic() - session->started_at > STRANGER_PATIENCE)
        worker_session_cancel(session);
    else if (session->is_busy)
        channel_pulse(&session->channel);
}

bool worker_session_is_stranger(const GbWorkerSession *session)
{
    return !session->is_trusted && !session->io.canceled;
}

int64_t worker_session_started_at(const GbWorkerSession *session)
{
    return session->started_at;
}

bool worker_session_is_busy(const GbWorkerSession *session)
{
    return session->is_busy;
}

bool worker_session_has_ended(const GbWorkerSession *session)
{
    return session->ended;
}

void worker_session_destroy(GbWorkerSession *session)
{
    pthread_join(session->thread, NULL);
    engine_disconnect(session->engine);
    wire_close(&session->channel.wire);
    arena_destroy(session->arena);
}
