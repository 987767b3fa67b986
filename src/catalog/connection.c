#include "catalog/connection.h"

#include <assert.h>
#include <poll.h>

#include "catalog/failure.h"
#include "common/address.h"
#include "common/clock.h"
#include "common/shutdown.h"

enum {
    MAX_PARAMS = 24,
    BINARY_FORMAT = 1,
};

/*
 * The catalog's functions rely on these, whatever the server's defaults are. A connection serves
 * every tenant, so it must not wait for ever on a transaction that one of them has left open.
 */
static const char session_settings[] = "SET default_transaction_isolation = 'read committed';"
                                       "SET client_min_messages = error;"
                                       "SET jit = off;"
                                       "SET lock_timeout = '5s';"
                                       "SELECT set_config('synchronous_commit', 'on', false) "
                                       "WHERE current_setting('synchronous_commit') = 'off'";

struct GbCatalog {
    GbArena *arena;
    const char *connection_string;
    const char *application;
    PGconn *connection;
    bool in_transaction;
    bool listening;
};

GbCatalog *catalog_open(const char *connection_string, const char *application)
{
    GbArena *arena = arena_create();
    GbCatalog *catalog = ARENA_NEW(arena, GbCatalog);
    catalog->arena = arena;
    catalog->connection_string = arena_strdup(arena, connection_string);
    catalog->application = arena_strdup(arena, application);
    return catalog;
}

static void disconnect(GbCatalog *catalog)
{
    PQfinish(catalog->connection);
    catalog->connection = NULL;
    catalog->listening = false;
}

void catalog_close(GbCatalog *catalog)
{
    if (!catalog)
        return;
    disconnect(catalog);
    arena_destroy(catalog->arena);
}

static bool succeeded_or_fail(const GbCatalog *catalog, const PGresult *result, GbError *error)
{
    ExecStatusType status = PQresultStatus(result);
    return status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK ||
           catalog_failure(catalog->connection, result, error);
}

/* A server that went away while we were idle has left its last words and an end of file. */
static bool is_alive(const GbCatalog *catalog)
{
    struct pollfd input = {.fd = PQsocket(catalog->connection), .events = POLLIN};
    while (PQstatus(catalog->connection) == CONNECTION_OK && poll(&input, 1, 0) > 0) {
        if (!PQconsumeInput(catalog->connection))
            return false;
    }
    return PQstatus(catalog->connection) == CONNECTION_OK;
}

static void ignore_notice(void *context, const char *message)
{
    (void)context;
    (void)message;
}

bool catalog_connect(GbCatalog *catalog, GbError *error)
{
    if (catalog->in_transaction || is_alive(catalog))
        return true;
    disconnect(catalog);

    /* The connection string overrides what comes before it, and not what comes after. */
    const char *keywords[] = {"connect_timeout",
                              "keepalives_idle",
                              "tcp_user_timeout",
                              "dbname",
                              "application_name",
                              "client_encoding",
                              NULL};
    const char *values[] = {"10",   "30", "60000", catalog->connection_string, catalog->application,
                            "UTF8", NULL};
    catalog->connection = PQconnectdbParams(keywords, values, true);
    PQsetNoticeProcessor(catalog->connection, ignore_notice, NULL);

    bool connected = PQstatus(catalog->connection) == CONNECTION_OK;
    PGresult *result = connected ? PQexec(catalog->connection, session_settings) : NULL;
    connected = succeeded_or_fail(catalog, result, error);
    PQclear(result);

    if (!connected)
        disconnect(catalog);
    return connected;
}

bool catalog_is_local(const GbCatalog *catalog)
{
    return address_peer_is_local(PQsocket(catalog->connection));
}

static PGresult *run(GbCatalog *catalog, const char *sql, GbParams params, GbError *error)
{
    if (!catalog_connect(catalog, error))
        return NULL;

    assert(params.count <= MAX_PARAMS);
    Oid types[MAX_PARAMS] = {0};
    const char *values[MAX_PARAMS] = {0};
    int lengths[MAX_PARAMS] = {0};
    int formats[MAX_PARAMS] = {0};
    for (size_t i = 0; i < params.count; i++) {
        GbBytes bytes = param_bytes(&params.items[i]);
        types[i] = params.items[i].type;
        values[i] = bytes.data;
        lengths[i] = (int)bytes.length;
        formats[i] = BINARY_FORMAT;
    }

    PGresult *result = PQexecParams(catalog->connection, sql, (int)params.count, types, values,
                                    lengths, formats, BINARY_FORMAT);
    if (succeeded_or_fail(catalog, result, error))
        return result;
    PQclear(result);
    return NULL;
}

bool catalog_execute(GbCatalog *catalog, const char *sql, GbParams params, GbError *error)
{
    PGresult *result = run(catalog, sql, params, error);
    bool succeeded = result != NULL;
    PQclear(result);
    return succeeded;
}

bool catalog_query(GbCatalog *catalog, GbArena *arena, const char *sql, GbParams params,
                   GbResult *result, GbError *error)
{
    PGresult *rows = run(catalog, sql, params, error);
    if (!rows)
        return false;

    result->row_count = (size_t)PQntuples(rows);
    result->column_count = (size_t)PQnfields(rows);
    result->cells = ARENA_ARRAY(arena, GbBytes, result->row_count * result->column_count);

    GbBytes *cell = result->cells;
    for (int row = 0; row < PQntuples(rows); row++) {
        for (int column = 0; column < PQnfields(rows); column++, cell++) {
            GbBytes value = {PQgetvalue(rows, row, column), (size_t)PQgetlength(rows, row, column)};
            if (!PQgetisnull(rows, row, column))
                *cell = arena_copy(arena, value);
        }
    }

    PQclear(rows);
    return true;
}

bool catalog_query_integer(GbCatalog *catalog, GbArena *arena, const char *sql, GbParams params,
                           int64_t *value, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, sql, params, &result, error))
        return false;

    *value = result.row_count > 0 ? result_integer(&result, 0, 0) : 0;
    return true;
}

bool catalog_query_boolean(GbCatalog *catalog, GbArena *arena, const char *sql, GbParams params,
                           bool *value, GbError *error)
{
    int64_t number = 0;
    bool succeeded = catalog_query_integer(catalog, arena, sql, params, &number, error);
    *value = number != 0;
    return succeeded;
}

bool catalog_query_ids(GbCatalog *catalog, GbArena *arena, const char *sql, GbParams params,
                       GbIdList *ids, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, sql, params, &result, error))
        return false;

    for (size_t row = 0; row < result.row_count; row++)
        ARRAY_PUSH(arena, ids, result_integer(&result, row, 0));
    return true;
}

bool catalog_query_runs(GbCatalog *catalog, GbArena *arena, const char *sql, GbParams params,
                        GbRuns *runs, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, sql, params, &result, error))
        return false;

    for (size_t row = 0; row < result.row_count; row++)
        ARRAY_PUSH(arena, runs,
                   (GbRun){result_integer(&result, row, 0), result_integer(&result, row, 1)});
    runs_settle(runs);
    return true;
}

bool catalog_begin(GbCatalog *catalog, GbError *error)
{
    catalog->in_transaction = catalog_execute(catalog, "BEGIN", NO_PARAMS, error);
    return catalog->in_transaction;
}

bool catalog_finish(GbCatalog *catalog, bool succeeded, GbError *error)
{
    /* COMMIT after a failed statement would roll back and report success. */
    if (succeeded && PQtransactionStatus(catalog->connection) == PQTRANS_INERROR)
        succeeded = error_set(error, GB_ERROR_INTERNAL, "the transaction had already failed");

    GbError ignored;
    if (succeeded)
        succeeded = catalog_execute(catalog, "COMMIT", NO_PARAMS, error);
    else if (!catalog_execute(catalog, "ROLLBACK", NO_PARAMS, &ignored))
        disconnect(catalog);

    catalog->in_transaction = false;
    return succeeded;
}

static bool take_notifications(GbCatalog *catalog)
{
    bool any = false;
    for (PGnotify *notice; (notice = PQnotifies(catalog->connection)); any = true)
        PQfreemem(notice);
    return any;
}

void catalog_wait_for_work(GbCatalog *catalog, int64_t timeout)
{
    /* Calls made before listening began are lost, so the caller looks for work once more. */
    if (!catalog->listening) {
        GbError ignored;
        catalog->listening = catalog_execute(catalog, "LISTEN gobble_keeper", NO_PARAMS, &ignored);
        if (!catalog->listening)
            shutdown_wait(timeout);
        return;
    }

    if (take_notifications(catalog))
        return;

    struct pollfd inputs[] = {
        {.fd = PQsocket(catalog->connection), .events = POLLIN},
        {.fd = shutdown_descriptor(), .events = POLLIN},
    };
    poll(inputs, COUNT_OF(inputs), (int)(timeout / GB_MILLISECOND));
    if (is_alive(catalog))
        take_notifications(catalog);
}

const char *catalog_password_verifier(GbCatalog *catalog, GbArena *arena, const char *password,
                                      GbError *error)
{
    if (!catalog_connect(catalog, error))
        return NULL;

    char *verifier = PQencryptPasswordConn(catalog->connection, password, "", "scram-sha-256");
    if (!verifier) {
        catalog_failure(catalog->connection, NULL, error);
        return NULL;
    }

    const char *copy = arena_strdup(arena, verifier);
    PQfreemem(verifier);
    return copy;
}
