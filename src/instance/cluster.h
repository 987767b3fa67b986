/* The instance's private PostgreSQL, in postgres/data. */
#pragma once

#include "instance/process.h"

#define GB_CLUSTER_HOST "127.0.0.1"
#define GB_CLUSTER_DATABASE "gobble"

/*
 * Creates the cluster if it is new, whole or not at all, and says how to start its server.
 * No earlier server of this instance may be running.
 */
bool cluster_prepare(const GbInstance *instance, uint16_t port, GbLaunch *launch, GbError *error);

/* Before each start: removes the lock file of a server of ours that was killed. */
void cluster_clear_stale_lock(const GbInstance *instance);

/* Whether the server with this process id accepts connections yet. */
bool cluster_is_ready(const GbInstance *instance, pid_t server);
