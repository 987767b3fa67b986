/*
 * A user's own SQL, passed through a login of the user's own and streamed back row by row.
 * A session belongs to one thread at a time.
 */
#pragma once

#include "catalog/values.h"
#include "common/error.h"
#include "common/row.h"

typedef struct GbSession GbSession;

typedef enum {
    GB_STEP_ROW,
    GB_STEP_STATEMENT_DONE,
    GB_STEP_WAITING, /* nothing has arrived yet */
    GB_STEP_ALL_DONE,
} GbStepKind;

/* Valid until the next step, but for the headings, which last as long as the session. */
typedef struct {
    GbStepKind kind;
    const GbHeading *headings; /* NULL if the statement gives no rows */
    size_t column_count;
    const char *const *cells;
    const char *tag; /* of a statement that is done, such as "INSERT 0 1" */
} GbStep;

/* Notices and warnings go to standard error if `shows_notices`. */
GbSession *session_open(const char *login, bool shows_notices, GbError *error);

/* Cancels what is still running. Accepts NULL. */
void session_close(GbSession *session);

/* Makes waiting end with GB_ERROR_CANCELED once poll() reports `events` on the descriptor. */
void session_watch(GbSession *session, int descriptor, short events);

/* Starts any number of statements. */
bool session_start_script(GbSession *session, const char *sql, GbError *error);

/*
 * Starts the one statement of {"query": "...", "params": [...], "as_of": "..."}. A JSON array is
 * passed as an SQL array where the statement expects one, and as JSON elsewhere.
 */
bool session_start_request(GbSession *session, GbBytes json, GbError *error);

/* Starts one statement, whose one parameter is of the type text. */
bool session_start_call(GbSession *session, const char *sql, GbBytes parameter, GbError *error);

/* Gives GB_STEP_WAITING only if told not to wait. */
bool session_next(GbSession *session, bool wait, GbStep *step, GbError *error);

/* Of a column of the latest step. */
GbSqlType session_column_type(const GbSession *session, size_t column);

/* The SQLSTATE of the server's last error, or NULL. */
const char *session_sqlstate(const GbSession *session);
