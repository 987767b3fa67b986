#include "catalog/session.h"

#include <errno.h>
#include <libpq-fe.h>
#include <poll.h>
#include <stdlib.h>

struct GbSession {
    GbArena *arena;
    PGconn *connection;
    struct pollfd watched;
    PGresult *result; /* behind the latest step */
    GbHeading *headings;
    const char **cells;
    const char *sqlstate;
};

/* Built-in types keep their ids for good. Any other type is shown as its text. */
static const struct {
    Oid scalar;
    Oid array;
    GbCellKind kind;
} known_types[] = {
    {16, 1000, GB_CELL_BOOLEAN},     /* boolean */
    {19, 1003, GB_CELL_TEXT},        /* name */
    {20, 1016, GB_CELL_NUMBER},      /* bigint */
    {21, 1005, GB_CELL_NUMBER},      /* smallint */
    {23, 1007, GB_CELL_NUMBER},      /* integer */
    {25, 1009, GB_CELL_TEXT},        /* text */
    {114, 199, GB_CELL_JSON},        /* json */
    {700, 1021, GB_CELL_NUMBER},     /* real */
    {701, 1022, GB_CELL_NUMBER},     /* double precision */
    {869, 1041, GB_CELL_TEXT},       /* inet */
    {1043, 1015, GB_CELL_TEXT},      /* varchar */
    {1082, 1182, GB_CELL_TEXT},      /* date */
    {1114, 1115, GB_CELL_TIMESTAMP}, /* timestamp */
    {1184, 1185, GB_CELL_TIMESTAMP}, /* timestamptz */
    {1186, 1187, GB_CELL_TEXT},      /* interval */
    {1700, 1231, GB_CELL_NUMBER},    /* numeric */
    {2950, 2951, GB_CELL_TEXT},      /* uuid */
    {3802, 3807, GB_CELL_JSON},      /* jsonb */
};

/* By the start of a SQLSTATE. Every other error is the statement's own fault. */
static const struct {
    const char *prefix;
    GbErrorKind kind;
} error_kinds[] = {
    {"08P01", GB_ERROR_INVALID}, /* the wrong number of parameters */
    {"08", GB_ERROR_UNAVAILABLE}, {"40", GB_ERROR_UNAVAILABLE}, {"42501", GB_ERROR_FORBIDDEN},
    {"53400", GB_ERROR_QUOTA},    {"53", GB_ERROR_UNAVAILABLE}, {"57P", GB_ERROR_UNAVAILABLE},
    {"58", GB_ERROR_UNAVAILABLE}, {"XX001", GB_ERROR_CORRUPT},
};

/*
 * The server reads the request, so that numbers and escapes mean just what they mean in SQL.
 * It gives the query, then each parameter as text and, if it is an array, as an SQL array.
 * In passing, it sets the state to read.
 */
static const char read_request[] =
    "SELECT CASE json_typeof(body -> 'query') WHEN 'string' THEN body ->> 'query' END,"
    "       coalesce(json_typeof(body -> 'params'), 'null'), 0 AS place"
    "  FROM CAST($1 AS text) AS sent, CAST(sent AS json) AS body,"
    "       set_config('gobble.as_of', body ->> 'as_of', false)"
    " UNION ALL "
    "SELECT item #>> '{}', CASE json_typeof(item) WHEN 'array'"
    "       THEN ARRAY(SELECT json_array_elements_text(item))::text END, place"
    "  FROM CAST($1::text::json -> 'params' AS json) AS list,"
    "       json_array_elements(CASE json_typeof(list) WHEN 'array' THEN list END)"
    "       WITH ORDINALITY AS items (item, place)"
    " ORDER BY place";

static bool fail_connection(const GbSession *session, GbError *error)
{
    const char *message = PQerrorMessage(session->connection);
    return error_set(error, GB_ERROR_UNAVAILABLE, "PostgreSQL is unavailable: %.*s",
                     (int)strcspn(message, "\n"), message);
}

static bool fail_result(GbSession *session, const PGresult *result, GbError *error)
{
    const char *sqlstate = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (!sqlstate)
        return fail_connection(session, error);
    session->sqlstate = arena_strdup(session->arena, sqlstate);

    size_t match = 0;
    while (match < COUNT_OF(error_kinds) &&
           !bytes_start_with(bytes_of(sqlstate), bytes_of(error_kinds[match].prefix)))
        match++;
    GbErrorKind kind = match < COUNT_OF(error_kinds) ? error_kinds[match].kind : GB_ERROR_INVALID;
    error_set(error, kind, "%s", PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));

    const char *detail = PQresultErrorField(result, PG_DIAG_MESSAGE_DETAIL);
    const char *hint = PQresultErrorField(result, PG_DIAG_MESSAGE_HINT);
    return error_hint(error, "%s%s%s", detail ? detail : "", detail && hint ? " " : "",
                      hint ? hint : "");
}

static void ignore_notice(void *context, const char *message)
{
    (void)context;
    (void)message;
}

GbSession *session_open(const char *login, bool shows_notices, GbError *error)
{
    const char *const keywords[] = {"connect_timeout", "dbname", "client_encoding",
                                    "fallback_application_name", NULL};
    const char *const values[] = {"10", login, "UTF8", "gobble sql", NULL};

    GbArena *arena = arena_create();
    GbSession *session = ARENA_NEW(arena, GbSession);
    session->arena = arena;
    session->watched.fd = -1;
    session->connection = PQconnectdbParams(keywords, values, true);
    if (PQstatus(session->connection) != CONNECTION_OK) {
        fail_connection(session, error);
        session_close(session);
        return NULL;
    }

    if (!shows_notices)
        PQsetNoticeProcessor(session->connection, ignore_notice, NULL);
    return session;
}

void session_close(GbSession *session)
{
    if (!session)
        return;

    if (PQtransactionStatus(session->connection) == PQTRANS_ACTIVE && !session->sqlstate) {
        PGcancelConn *cancel = PQcancelCreate(session->connection);
        PQcancelBlocking(cancel);
        PQcancelFinish(cancel);
    }
    PQclear(session->result);
    PQfinish(session->connection);
    arena_destroy(session->arena);
}

void session_watch(GbSession *session, int descriptor, short events)
{
    session->watched = (struct pollfd){.fd = descriptor, .events = events};
}

static GbHeading heading_for(const char *name, Oid type)
{
    for (size_t i = 0; i < COUNT_OF(known_types); i++) {
        if (type == known_types[i].scalar || type == known_types[i].array)
            return (GbHeading){name, known_types[i].kind, type == known_types[i].array};
    }
    return (GbHeading){name, GB_CELL_TEXT, false};
}

static const char *cell_at(const PGresult *result, int row, int column)
{
    return PQgetisnull(result, row, column) ? NULL : PQgetvalue(result, row, column);
}

static bool stream_rows(GbSession *session, bool sent, GbError *error)
{
    return (sent && PQsetSingleRowMode(session->connection)) || fail_connection(session, error);
}

bool session_start_script(GbSession *session, const char *sql, GbError *error)
{
    return stream_rows(session, PQsendQuery(session->connection, sql), error);
}

bool session_start_call(GbSession *session, const char *sql, GbBytes parameter, GbError *error)
{
    const char *value = parameter.length ? parameter.data : "";
    bool sent = PQsendQueryParams(session->connection, sql, 1, &(Oid){GB_SQL_TEXT}, &value,
                                  &(int){(int)parameter.length}, &(int){1}, 0);
    return stream_rows(session, sent, error);
}

/* Takes over the result, which becomes the session's latest. */
static bool keep_result(GbSession *session, PGresult *result, GbError *error)
{
    PQclear(session->result);
    session->result = result;

    ExecStatusType status = PQresultStatus(result);
    if (status == PGRES_COPY_IN || status == PGRES_COPY_OUT) {
        error_set(error, GB_ERROR_INVALID, "COPY to or from the client cannot run here");
        return error_hint(error, "Use psql.");
    }
    return status != PGRES_FATAL_ERROR || fail_result(session, result, error);
}

static bool receive(GbSession *session, bool wait, GbError *error)
{
    struct pollfd watched[] = {
        {.fd = PQsocket(session->connection), .events = POLLIN},
        session->watched,
    };
    if (poll(watched, COUNT_OF(watched), wait ? -1 : 0) < 0 && errno != EINTR)
        return error_from_errno(error, "cannot wait for PostgreSQL");
    if (watched[1].revents)
        return error_set(error, GB_ERROR_CANCELED, "the query was canceled");
    return PQconsumeInput(session->connection) || fail_connection(session, error);
}

/* Waits for a command that was just sent. Even preparing may wait long, for a lock. */
static bool await_command(GbSession *session, bool sent, GbError *error)
{
    if (!sent)
        return fail_connection(session, error);

    for (;;) {
        while (PQisBusy(session->connection)) {
            if (!receive(session, true, error))
                return false;
        }

        PGresult *result = PQgetResult(session->connection);
        if (!result)
            return true;
        if (!keep_result(session, result, error))
            return false;
    }
}

static bool start_statement(GbSession *session, const PGresult *request, GbError *error)
{
    PGconn *connection = session->connection;
    const char *query = cell_at(request, 0, 0);
    const char *params_type = cell_at(request, 0, 1);
    if (!query)
        return error_set(error, GB_ERROR_INVALID, "the request needs a \"query\" that is a string");
    if (strcmp(params_type, "array") != 0 && strcmp(params_type, "null") != 0)
        return error_set(error, GB_ERROR_INVALID, "\"params\" must be an array");

    if (!await_command(session, PQsendPrepare(connection, "", query, 0, NULL), error) ||
        !await_command(session, PQsendDescribePrepared(connection, ""), error))
        return false;

    int count = PQntuples(request) - 1;
    if (count != PQnparams(session->result)) {
        return error_set(error, GB_ERROR_INVALID,
                         "the query has %d parameters, but \"params\" holds %d",
                         PQnparams(session->result), count);
    }

    const char **values = ARENA_ARRAY(session->arena, const char *, (size_t)count);
    for (int i = 0; i < count; i++) {
        bool wants_array = heading_for("", PQparamtype(session->result, i)).is_array;
        const char *as_array = wants_array ? cell_at(request, i + 1, 1) : NULL;
        values[i] = as_array ? as_array : cell_at(request, i + 1, 0);
    }
    return stream_rows(session, PQsendQueryPrepared(connection, "", count, values, NULL, NULL, 0),
                       error);
}

bool session_start_request(GbSession *session, GbBytes json, GbError *error)
{
    const char *value = json.length ? json.data : "";
    int length = (int)json.length;
    int binary = 1;
    PGresult *request =
        PQexecParams(session->connection, read_request, 1, NULL, &value, &length, &binary, 0);

    bool started = PQresultStatus(request) == PGRES_TUPLES_OK
                       ? start_statement(session, request, error)
                       : fail_result(session, request, error) ||
                             error_context(error, "cannot read the request");
    PQclear(request);
    return started;
}

static void read_headings(GbSession *session, size_t count)
{
    session->headings = ARENA_ARRAY(session->arena, GbHeading, count);
    session->cells = ARENA_ARRAY(session->arena, const char *, count);
    for (int i = 0; i < (int)count; i++) {
        const char *name = arena_strdup(session->arena, PQfname(session->result, i));
        session->headings[i] = heading_for(name, PQftype(session->result, i));
    }
}

static GbStep step_of_result(GbSession *session)
{
    PGresult *result = session->result;
    ExecStatusType status = PQresultStatus(result);
    size_t count = (size_t)PQnfields(result);
    if (!session->headings && (status == PGRES_SINGLE_TUPLE || status == PGRES_TUPLES_OK))
        read_headings(session, count);

    GbStep step = {GB_STEP_ROW, session->headings, count, session->cells, NULL};
    if (status == PGRES_SINGLE_TUPLE) {
        for (int i = 0; i < (int)count; i++)
            session->cells[i] = cell_at(result, 0, i);
        return step;
    }

    session->headings = NULL;
    step.kind = GB_STEP_STATEMENT_DONE;
    step.tag = PQcmdStatus(result);
    return step;
}

bool session_next(GbSession *session, bool wait, GbStep *step, GbError *error)
{
    while (PQisBusy(session->connection)) {
        if (!receive(session, wait, error))
            return false;
        if (!wait && PQisBusy(session->connection)) {
            *step = (GbStep){.kind = GB_STEP_WAITING};
            return true;
        }
    }

    PGresult *result = PQgetResult(session->connection);
    if (result && !keep_result(session, result, error))
        return false;
    *step = result ? step_of_result(session) : (GbStep){.kind = GB_STEP_ALL_DONE};
    return true;
}

GbSqlType session_column_type(const GbSession *session, size_t column)
{
    return (GbSqlType)PQftype(session->result, (int)column);
}

const char *session_sqlstate(const GbSession *session)
{
    return session->sqlstate;
}
