/*
 * Where the core's ways meet PostgreSQL's: arenas and memory contexts, returned errors and raised
 * ones. Every file of the extension includes this first, through its own header.
 */
#pragma once

#include <postgres.h>

#include "common/arena.h"
#include "common/error.h"

/* An arena that is destroyed when the current memory context is reset or deleted. */
GbArena *arena_in_current_context(void);

/* Its SQLSTATE, as errcode takes it. */
int error_code(const GbError *error);

void raise_error(const GbError *error) __attribute__((noreturn));

/*
 * Runs the action in a subtransaction, and returns the error that it raised, or NULL. A cancel is
 * not caught. The action must not leave anything open, such as a subquery's scan.
 */
ErrorData *attempt(void (*action)(void *context), void *context);

/* Makes running out of memory in an arena an ordinary error. */
void bridge_install(void);
