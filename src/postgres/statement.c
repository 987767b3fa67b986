#include "postgres/statement.h"

#include <miscadmin.h>
#include <utils/builtins.h>
#include <utils/multirangetypes.h>
#include <utils/snapmgr.h>
#include <utils/timestamp.h>

#include "postgres/datum.h"

static void prepare(GbStatement *statement)
{
    int count = 0;
    while (count < GB_MAX_STATEMENT_ARGUMENTS && OidIsValid(statement->types[count]))
        count++;

    SPIPlanPtr plan =
        SPI_prepare_cursor(statement->text, count, statement->types, CURSOR_OPT_GENERIC_PLAN);
    if (!plan || SPI_keepplan(plan) != 0)
        elog(ERROR, "could not prepare \"%s\"", statement->text);
    statement->plan = plan;
}

/* An error restores the user. */
uint64 statement_run(GbStatement *statement, Oid owner, Snapshot snapshot, Datum *arguments)
{
    Oid user = InvalidOid;
    int restrictions = 0;
    GetUserIdAndSecContext(&user, &restrictions);
    SetUserIdAndSecContext(owner, restrictions | SECURITY_LOCAL_USERID_CHANGE);

    SPI_connect();
    if (!statement->plan)
        prepare(statement);
    int status = SPI_execute_snapshot(statement->plan, arguments, NULL, snapshot, InvalidSnapshot,
                                      snapshot != InvalidSnapshot, true, 0);
    if (status != SPI_OK_SELECT)
        elog(ERROR, "\"%s\" failed: %s", statement->text, SPI_result_code_string(status));

    SetUserIdAndSecContext(user, restrictions);
    return SPI_processed;
}

uint64 statement_run_on_latest(GbStatement *statement, Oid owner, Datum *arguments)
{
    /* Unlike the latest snapshot, a new catalog snapshot can be taken in a parallel query. */
    InvalidateCatalogSnapshot();
    Snapshot latest = RegisterSnapshot(GetCatalogSnapshot(InvalidOid));
    uint64 count = statement_run(statement, owner, latest, arguments);
    UnregisterSnapshot(latest);
    return count;
}

Datum datum_cell(uint64 row, int column)
{
    bool is_null = false;
    Datum value = SPI_getbinval(SPI_tuptable->vals[row], SPI_tuptable->tupdesc, column, &is_null);
    if (is_null)
        elog(ERROR, "the catalog has a NULL where a scan needs a value");
    return value;
}

int64 integer_cell(uint64 row, int column)
{
    return DatumGetInt64(datum_cell(row, column));
}

int64 time_cell(uint64 row, int column)
{
    return time_from_sql(DatumGetTimestampTz(datum_cell(row, column)));
}

GbBytes bytes_cell(GbArena *arena, uint64 row, int column)
{
    return arena_copy(arena, text_bytes(datum_cell(row, column)));
}

void runs_cell(GbArena *arena, uint64 row, int column, GbRuns *runs)
{
    const MultirangeType *ranges = DatumGetMultirangeTypeP(datum_cell(row, column));
    Oid type = MultirangeTypeGetOid(ranges);
    TypeCacheEntry *range_type = lookup_type_cache(type, TYPECACHE_MULTIRANGE_INFO)->rngtype;

    for (uint32 i = 0; i < ranges->rangeCount; i++) {
        RangeBound lower;
        RangeBound upper;
        multirange_get_bounds(range_type, ranges, i, &lower, &upper);
        GbRun run = {DatumGetInt64(lower.val), DatumGetInt64(upper.val) - !upper.inclusive};
        if (type == TSTZMULTIRANGEOID)
            run = (GbRun){time_from_sql(run.first), time_from_sql(run.last)};
        ARRAY_PUSH(arena, runs, run);
    }
}

Datum time_argument(int64 time)
{
    return TimestampTzGetDatum(time_to_sql(time));
}

Datum bytes_argument(GbBytes bytes)
{
    return PointerGetDatum(cstring_to_text_with_len(bytes.data, (int)bytes.length));
}
