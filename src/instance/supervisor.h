/* The supervisor role: starts the others, restarts any that dies, and stops them in order. */
#pragma once

#include "instance/instance.h"

typedef void GbOnReady(const GbInstance *instance, void *context);

/*
 * Creates whatever the instance lacks, calls `on_ready` once ingest and queries work, and
 * supervises until SIGTERM or SIGINT. If the instance is running already: GB_ERROR_CONFLICT.
 */
bool supervisor_run(const GbInstance *instance, GbOnReady *on_ready, void *context, GbError *error);

/* The same in a process of its own. Returns once that is ready, or with its error. */
bool supervisor_detach(const GbInstance *instance, GbError *error);
