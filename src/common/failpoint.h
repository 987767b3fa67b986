/*
 * Named points at durable steps, where a test can pause, fail or kill a role.
 *
 * They do nothing unless GOBBLE_FAILPOINTS names a folder. A file there with a point's name arms
 * it, and holds one word:
 *
 *   fail    the step fails as unavailable, for as long as the file exists
 *   pause   the step waits until the file is removed or changed
 *   kill    the file is removed and the process dies by SIGKILL
 *
 * Reaching an armed point creates NAME.reached beside it, so a test waits for that, not for time.
 */
#pragma once

#include "common/error.h"

/* Returns false, with the error filled, if the step is to fail. */
bool failpoint(const char *name, GbError *error);
