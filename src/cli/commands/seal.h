/* What `gobble seal` does, for the commands that start with it. */
#pragma once

#include "cli/keeper_wait.h"

/* Has the keeper seal all that is hot now, and waits for it. */
bool seal_and_wait(GbKeeperWait *wait, GbError *error);
