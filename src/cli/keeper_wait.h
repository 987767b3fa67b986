/* Waiting for a keeper to do what a command has asked of it. */
#pragma once

#include "cli/command.h"
#include "catalog/connection.h"

typedef struct {
    GbCatalog *catalog; /* as the tenant; the caller closes it */
    GbArena *arena;
    const char *dataset;
    int64_t keeper_seen_at;
    int64_t pause;
} GbKeeperWait;

/* For the dataset that is the command's first operand. */
bool keeper_wait_begin(const GbInvocation *invocation, const char *application, GbKeeperWait *wait,
                       GbError *error);

/* Sleeps until it is time to look again. Fails once no keeper has been running for a while. */
bool keeper_wait_pause(GbKeeperWait *wait, bool keeper_is_running, GbError *error);

/* Waits until filters are merged, so that lookups are as cheap as they will get, and until the
 * journal has what has been done. */
bool keeper_wait_until_settled(GbKeeperWait *wait, GbError *error);
