/*
 * Bulk work runs at a lower priority, so that on busy cores the kernel serves short requests first.
 * It loses nothing while cores are free. Never used inside a PostgreSQL backend.
 */
#pragma once

#include <stdbool.h>

#include "common/error.h"

/* For this thread, and those that it starts from now on. Only root could raise it again. */
void priority_lower(void);

typedef bool GbPriorityWork(void *context, GbError *error);

/* Gives the result of `work`, which runs on a lowered thread of its own if it is bulk. */
bool priority_run(bool is_bulk, GbPriorityWork *work, void *context, GbError *error);
