/*
 * A connection to one catalog. It belongs to one thread at a time.
 *
 * It connects when first used, and again after a loss, but never inside a transaction, and it
 * never repeats a statement. A lost connection is GB_ERROR_UNAVAILABLE; if a commit fails so, its
 * outcome is unknown.
 */
#pragma once

#include "catalog/values.h"
#include "common/error.h"
#include "common/runs.h"

typedef struct GbCatalog GbCatalog;

/* Copies a libpq connection string, and the name to show in pg_stat_activity. Sends nothing. */
GbCatalog *catalog_open(const char *connection_string, const char *application);

/* Accepts NULL. */
void catalog_close(GbCatalog *catalog);

/* Connects now, if not connected. */
bool catalog_connect(GbCatalog *catalog, GbError *error);

/* Once connected: whether to this host. */
bool catalog_is_local(const GbCatalog *catalog);

/* Runs one statement, for its effect or for its rows, which are copied into the arena. */
bool catalog_execute(GbCatalog *catalog, const char *sql, GbParams params, GbError *error);
bool catalog_query(GbCatalog *catalog, GbArena *arena, const char *sql, GbParams params,
                   GbResult *result, GbError *error);

/* For a statement that gives one value. No row, and NULL, are 0 or false. */
bool catalog_query_integer(GbCatalog *catalog, GbArena *arena, const char *sql, GbParams params,
                           int64_t *value, GbError *error);
bool catalog_query_boolean(GbCatalog *catalog, GbArena *arena, const char *sql, GbParams params,
                           bool *value, GbError *error);

typedef GB_ARRAY(int64_t) GbIdList;

/* Appends the first column of each row. */
bool catalog_query_ids(GbCatalog *catalog, GbArena *arena, const char *sql, GbParams params,
                       GbIdList *ids, GbError *error);

/* For rows of a first and a last integer. It settles the runs. */
bool catalog_query_runs(GbCatalog *catalog, GbArena *arena, const char *sql, GbParams params,
                        GbRuns *runs, GbError *error);

/* Starts a transaction. If that succeeds, catalog_finish must follow. */
bool catalog_begin(GbCatalog *catalog, GbError *error);

/* Commits if `succeeded`, or else rolls back and keeps the error. Returns whether it committed. */
bool catalog_finish(GbCatalog *catalog, bool succeeded, GbError *error);

/* Sleeps until the catalog calls for a keeper, `timeout` has passed, or shutdown is asked for. */
void catalog_wait_for_work(GbCatalog *catalog, int64_t timeout);

/* The SCRAM verifier of a password, so that the password reaches no statement and no log. */
const char *catalog_password_verifier(GbCatalog *catalog, GbArena *arena, const char *password,
                                      GbError *error);
