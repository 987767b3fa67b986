/* How a role learns that it should stop. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* From now on SIGTERM and SIGINT ask for a shutdown, and SIGPIPE is ignored. */
void shutdown_watch_signals(void);

bool shutdown_requested(void);

/* Sleeps for `duration` microseconds or until asked to stop; returns shutdown_requested(). */
bool shutdown_wait(int64_t duration);

/* Becomes readable, and stays so, once a shutdown is asked for: for poll(). */
int shutdown_descriptor(void);
