/* The worker's main thread, which takes backends' connections and looks after their sessions. */
#pragma once

#include "executor/session.h"

/*
 * Serves until shutdown_requested(), and closes the listener. Then it drains: tasks under way get
 * `drain_timeout` to finish, and the rest are cut off, for their backends to run elsewhere.
 */
void server_run(const GbWorker *worker, int listener, int64_t drain_timeout);
