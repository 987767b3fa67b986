/*
 * A backend's connections to workers. None of these calls waits, so one backend can drive many
 * links at once. Idle ones are kept for the backend's next scans.
 */
#pragma once

#include "postgres/dataset.h"

typedef struct GbLink GbLink;

/* An idle link to the worker, or else a new one that has begun to connect. NULL on a failure. */
GbLink *link_acquire(const GbWorkerAddress *worker, GbError *error);

/* Both accept NULL, and clear the pointer. Only one that is between tasks may be kept. */
void link_keep(GbLink **link);
void link_close(GbLink **link);

/* Closes the idle ones to a worker that has failed or left. */
void link_close_idle(const GbWorkerAddress *worker);

/* How many are open and not idle. */
int link_count_busy(void);

/* Each of these gets as far as it can now, which may be nowhere. A failed link must be closed. */
bool link_connect(GbLink *link, bool *is_connected, GbError *error);
bool link_send(GbLink *link, GbBytes bytes, size_t *sent, GbError *error);
bool link_receive(GbLink *link, GbBuffer *input, size_t room, GbError *error);

/* Whether the last send stopped for want of room, rather than for a handshake or not at all. */
bool link_is_full(const GbLink *link);

/* What the last send and receive stopped for, as a socket and its WL_SOCKET_ events. */
pgsocket link_socket(const GbLink *link);
uint32 link_awaited(const GbLink *link);
