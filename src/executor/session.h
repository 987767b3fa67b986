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

typedef struct GbSession GbSession;

/* Takes over the socket, even if it fails. */
GbSession *session_start(const GbWorker *worker, int socket, GbError *error);

/* Hangs up, and abandons the task under way, if any. */
void session_cancel(GbSession *session);

/*
 * To be called every GB_PULSE_INTERVAL or so. Tells the backend that its task is still running, and
 * hangs up on a peer that has long failed to show a task signed with the secret.
 */
void session_tend(GbSession *session);

/* Whether it is still waiting for a first task that is signed with the secret. */
bool session_is_stranger(const GbSession *session);

/* By the monotonic clock. */
int64_t session_started_at(const GbSession *session);

/* Whether it has a task that it has not answered yet. */
bool session_is_busy(const GbSession *session);

/* Whether its thread has ended, so that session_destroy will not wait. */
bool session_has_ended(const GbSession *session);

void session_destroy(GbSession *session);
