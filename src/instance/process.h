/*
 * Starting a role's process. It logs to logs/ROLE.log, holds the role's presence, and is asked to
 * stop if the supervisor dies.
 */
#pragma once

#include "instance/account.h"
#include "instance/instance.h"

/* These tell a gateway which of its descriptors are the sockets to serve. */
#define GB_HTTP_SOCKET_VARIABLE "GOBBLE_HTTP_SOCKET"
#define GB_GRPC_SOCKET_VARIABLE "GOBBLE_GRPC_SOCKET"

typedef struct {
    GbRole role;
    const char *const *arguments; /* the program's path first, NULL last */
    int input;                    /* a descriptor to be its standard input, or 0 for none */
    int inherited[2];             /* descriptors that it keeps under their numbers, or 0 */
    int stop_signal;
    GbAccount account;
    const char *const *needed_paths; /* see account_assume */
} GbLaunch;

/* Returns the child's id, or -1. */
pid_t process_start(const GbInstance *instance, const GbLaunch *launch, GbError *error);

/* Sends standard output and error to the role's log, and empties standard input. */
bool process_redirect(const GbInstance *instance, GbRole role, GbError *error);

/* Says how the role ended, given waitpid's status, with what it logged last. Returns false. */
bool process_explain_exit(const GbInstance *instance, GbRole role, int status, GbError *error);

/* This program's own path. */
const char *process_program(GbArena *arena, GbError *error);
