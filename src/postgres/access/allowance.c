#include "postgres/access/allowance.h"

#include <access/htup_details.h>
#include <catalog/pg_authid.h>
#include <miscadmin.h>
#include <storage/procnumber.h>
#include <utils/array.h>
#include <utils/syscache.h>
#include <utils/timestamp.h>

#include "common/clock.h"
#include "postgres/shared_area.h"
#include "postgres/statement.h"

typedef struct {
    LWLock lock;
    int64 tenant_ids[FLEXIBLE_ARRAY_MEMBER]; /* whose datasets each backend is reading, or 0 */
} Readers;

static Readers *readers;
static int own_queries;

static GbTenantIds ids_cell(GbArena *arena, int column)
{
    ArrayType *array = DatumGetArrayTypeP(datum_cell(0, column));
    int count = ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array));

    GbTenantIds ids = {0};
    for (int i = 0; i < count; i++)
        ARRAY_PUSH(arena, &ids, ((const int64 *)ARR_DATA_PTR(array))[i]);
    return ids;
}

GbAllowance allowance_read(GbArena *arena, const GbDataset *dataset)
{
    static GbStatement statement = {.text = "SELECT * FROM gobble.scan_terms($1)",
                                    .types = {INT8OID}};
    Datum id = Int64GetDatum(dataset->id);
    if (statement_run_on_latest(&statement, dataset->owner, &id) != 1)
        elog(ERROR, "the table's dataset is not in the catalog");

    GbAllowance allowance = {
        .tenant_id = integer_cell(0, 1),
        .is_suspended = DatumGetBool(datum_cell(0, 2)),
        .former_ids = ids_cell(arena, 3),
        .max_queries = integer_cell(0, 4),
        .max_time = integer_cell(0, 5) * GB_MILLISECOND,
        .max_memory = integer_cell(0, 6),
        .max_bytes = integer_cell(0, 7),
    };
    SPI_finish();
    return allowance;
}

static bool take_place(const GbAllowance *allowance)
{
    if (!readers)
        readers = shared_area("gobble readers", sizeof(Readers) + (MaxBackends * sizeof(int64)));

    LWLockAcquire(&readers->lock, LW_EXCLUSIVE);
    int64 others = 0;
    for (int i = 0; i < MaxBackends; i++)
        others += i != MyProcNumber && readers->tenant_ids[i] == allowance->tenant_id;

    bool has_room = others < allowance->max_queries;
    if (has_room && own_queries++ == 0)
        readers->tenant_ids[MyProcNumber] = allowance->tenant_id;
    LWLockRelease(&readers->lock);
    return has_room;
}

/* The keeper ends such sessions, but not on a standby, and not while it is down. */
static bool has_lapsed_key(void)
{
    HeapTuple tuple = SearchSysCache1(AUTHOID, ObjectIdGetDatum(GetSessionUserId()));
    if (!HeapTupleIsValid(tuple))
        return true;

    const FormData_pg_authid *role = (Form_pg_authid)GETSTRUCT(tuple);
    bool lasts = false;
    Datum end = SysCacheGetAttr(AUTHOID, tuple, Anum_pg_authid_rolvaliduntil, &lasts);
    bool has_lapsed =
        bytes_start_with(bytes_of(NameStr(role->rolname)), bytes_of("gobble_key_")) &&
        (!role->rolcanlogin || (!lasts && DatumGetTimestampTz(end) < GetCurrentTimestamp()));
    ReleaseSysCache(tuple);
    return has_lapsed;
}

bool allowance_admit(GbAllowance *allowance, GbError *error)
{
    if (has_lapsed_key()) {
        error_fill(error, GB_ERROR_FORBIDDEN, "the session's login has been withdrawn");
        return error_hint(error, "Log in again, with another key.");
    }
    if (allowance->is_suspended) {
        error_fill(error, GB_ERROR_FORBIDDEN, "the dataset's tenant is suspended");
        return error_hint(error, "The operator can resume it, with `gobble tenant resume`.");
    }
    if (allowance->max_queries == 0)
        return true;

    allowance->is_counted = take_place(allowance);
    if (allowance->is_counted)
        return true;

    error_fill(error, GB_ERROR_BUSY,
               "the tenant has reached its quota concurrent_queries, of " INT64_FORMAT,
               allowance->max_queries);
    return error_hint(error, "Try again once another has ended. An open cursor counts too.");
}

void allowance_release(GbAllowance *allowance)
{
    if (!allowance->is_counted || --own_queries > 0)
        return;

    LWLockAcquire(&readers->lock, LW_EXCLUSIVE);
    readers->tenant_ids[MyProcNumber] = 0;
    LWLockRelease(&readers->lock);
}

void allowance_limit_task(const GbAllowance *allowance, GbTask *task)
{
    task->tenant_id = allowance->tenant_id;
    task->former_ids = allowance->former_ids;
    task->max_memory = allowance->max_memory;
    task->max_bytes = allowance->max_bytes;
}

GbError allowance_time_refusal(const GbAllowance *allowance)
{
    GbError error;
    error_fill(&error, GB_ERROR_CANCELED,
               "the query has reached the tenant's quota query_time, of " INT64_FORMAT " ms",
               allowance->max_time / GB_MILLISECOND);
    error_fill_hint(&error, "Narrow it, for example by event_time.");
    return error;
}
