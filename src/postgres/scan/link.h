/*
 * A backend's connections to workers. Every wait is also on the latch, so a cancel or a timeout
 * raises its error at once. Idle connections are kept for the backend's next scans.
 */
#pragma once

#include "postgres/dataset.h"

typedef struct GbLink GbLink;

/*
 * Sets *link to an idle connection, or else a new one to a live worker. It is set before any wait,
 * so its holder can close it after an error, as it must after a failure of any function here.
 */
bool link_acquire(GbArena *arena, const GbDataset *dataset, GbLink **link, GbError *error);

/* Both accept NULL, and clear the pointer. Only one that is between tasks may be kept. */
void link_keep(GbLink **link);
void link_close(GbLink **link);

/* Closes the idle ones, when a failure suggests that their worker is gone. */
void link_close_idle(void);

const char *link_secret(const GbLink *link);

bool link_send(GbLink *link, GbBytes bytes, GbError *error);

/* Appends what has arrived, with room for at least `room`. If nothing has, it waits if it may. */
bool link_receive(GbLink *link, GbBuffer *input, size_t room, bool may_wait, GbError *error);

/* Sleeps, but not through an interrupt. */
void link_pause(int64 duration);
