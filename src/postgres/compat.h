/*
 * All that differs between the PostgreSQL versions that the extension is built for: 18, and 17
 * from 17.6 on, which first exported ExecCheckOneRelPerms.
 */
#pragma once

#include <postgres.h>

#if PG_VERSION_NUM >= 180000

#include <commands/explain_format.h>
#include <commands/explain_state.h>

/* A path's rows, and its count of disabled nodes. */
#define PATH_ROWS(rows) rows, 0

#define RUN_PARAMETERS(query, direction, count) query, direction, count
#define RUN_ARGUMENTS(query, direction, count) query, direction, count

#else

#include <commands/explain.h>

#define PATH_ROWS(rows) rows

/* ExecutorRun and its hook take a last argument, which the server ignores. */
#define RUN_PARAMETERS(query, direction, count)                                                    \
    query, direction, count, bool execute_once pg_attribute_unused()
#define RUN_ARGUMENTS(query, direction, count) query, direction, count, false

#endif
