/* One backend's connection to the worker: a thread that answers its tasks in turn. */
#pragma once

#include "executor/duckdb/engine.h"

/* What all sessions share. */
typedef struct {
    const char *secret;
    bool uses_tls;
    size_t threads;
    GbEngine *engine;
    GbTurns *turns;
    GbWorkerCaches caches;
} GbWorker;

typedef struct GbWorkerSession GbWorkerSession;

/* Takes over the socket, even if it fails. */
GbWorkerSession *worker_session_start(const GbWorker *worker, int socket, GbError *error);

/* Hangs up, and abandons the task under way, if any. */
void worker_session_cancel(GbWorkerSession *session);

/*
 * To be called every GB_PULSE_INTERVAL or so. Tells the backend that its task is still running, and
 * hangs up on a peer that has long failed to show a task signed with the secret.
 */
void worker_session_tend(GbWorkerSession *session);

/* Whether it is still waiting for a first task that is signed with the secret. */
bool worker_session_is_stranger(const GbWorkerSession *session);

/* By the monotonic clock. */
int64_t worker_session_started_at(const GbWorkerSession *session);

/* Whether it has a task that it has not answered yet. */
bool worker_session_is_busy(const GbWorkerSession *session);

/* Whether its thread has ended, so that worker_session_destroy will not wait. */
bool worker_session_has_ended(const GbWorkerSession *session);

void worker_session_destroy(GbWorkerSession *session);
