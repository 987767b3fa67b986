#include "catalog/failure.h"

#include "common/bytes.h"

/* By SQLSTATE or its class; the first match counts. */
static const struct {
    const char *prefix;
    GbErrorKind kind;
} kinds[] = {
    {"08", GB_ERROR_UNAVAILABLE}, /* connection exception */
    {"0A", GB_ERROR_UNSUPPORTED},
    {"22", GB_ERROR_INVALID},        /* data exception */
    {"23", GB_ERROR_CONFLICT},       /* integrity constraint violation */
    {"25006", GB_ERROR_UNAVAILABLE}, /* read-only, as a standby is until it is promoted */
    {"28", GB_ERROR_UNAUTHORIZED},
    {"40", GB_ERROR_UNAVAILABLE}, /* deadlock or serialization failure */
    {"42501", GB_ERROR_FORBIDDEN},
    {"42602", GB_ERROR_INVALID},   /* invalid name */
    {"42704", GB_ERROR_NOT_FOUND}, /* undefined object */
    {"42P01", GB_ERROR_NOT_FOUND}, /* undefined table */
    {"42710", GB_ERROR_CONFLICT},  /* duplicate object */
    {"42P06", GB_ERROR_CONFLICT},  /* duplicate schema */
    {"42P07", GB_ERROR_CONFLICT},  /* duplicate table */
    {"53400", GB_ERROR_QUOTA},
    {"53", GB_ERROR_UNAVAILABLE}, /* insufficient resources */
    {"54", GB_ERROR_LIMIT},
    {"55", GB_ERROR_UNAVAILABLE}, /* a lock that was not granted in time */
    {"57", GB_ERROR_UNAVAILABLE}, /* shutdown or cancel */
    {"58", GB_ERROR_UNAVAILABLE}, /* system error */
    {"XX001", GB_ERROR_CORRUPT},
};

static GbErrorKind kind_of(const char *sqlstate)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (bytes_start_with(bytes_of(sqlstate), bytes_of(kinds[i].prefix)))
            return kinds[i].kind;
    }
    return GB_ERROR_INTERNAL;
}

bool catalog_failure(const PGconn *connection, const PGresult *result, GbError *error)
{
    const char *sqlstate = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (!sqlstate || PQstatus(connection) == CONNECTION_BAD) {
        const char *message = PQerrorMessage(connection);
        return error_set(error, GB_ERROR_UNAVAILABLE, "cannot reach the catalog: %.*s",
                         (int)strcspn(message, "\n"), message);
    }

    error_fill(error, kind_of(sqlstate), "%s", PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));
    const char *hint = PQresultErrorField(result, PG_DIAG_MESSAGE_HINT);
    if (hint)
        error_fill_hint(error, "%s", hint);
    return false;
}
