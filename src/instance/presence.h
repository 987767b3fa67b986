/*
 * Which of an instance's roles are running. Each holds a lock on run/ROLE.pid, and so do its
 * children. The kernel drops the lock when the last of them dies, so no file is ever stale and a
 * reused process id misleads nobody.
 */
#pragma once

#include <sys/types.h>

#include "instance/instance.h"

/* Returns a descriptor that holds the lock, or -1. GB_ERROR_CONFLICT if the role is running. */
int presence_claim(const GbInstance *instance, GbRole role, GbError *error);

/* Writes the holder's process id into the claimed file. */
void presence_announce(int claim, pid_t pid);

bool presence_is_running(const GbInstance *instance, GbRole role);

/* The role's latest process id, whether or not it still runs; 0 if it has none. */
pid_t presence_last_pid(const GbInstance *instance, GbRole role);

/* Whether the role stopped within `patience` microseconds. */
bool presence_await_exit(const GbInstance *instance, GbRole role, int64_t patience);

/* Kills every process that holds the role's lock, such as the children of a dead server. */
void presence_kill_holders(const GbInstance *instance, GbRole role);
