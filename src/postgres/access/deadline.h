/* A time limit that, unlike statement_timeout, no setting of the user's can lift. */
#pragma once

#include "postgres/bridge.h"

#define GB_NO_DEADLINE PG_INT64_MAX

/*
 * Runs the action, and cancels it after `duration` microseconds. Then it returns false, and the
 * caller must raise an error at once, as nothing has been cleaned up. Calls may nest.
 */
bool deadline_run(int64 duration, void (*action)(void *context), void *context);
