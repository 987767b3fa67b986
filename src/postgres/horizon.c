/* gobble.is_seen_by_all. Its horizon is VACUUM's, so it covers standbys that send feedback. */
#include "postgres/bridge.h"

#include <access/table.h>
#include <access/transam.h>
#include <fmgr.h>
#include <storage/procarray.h>

PG_FUNCTION_INFO_V1(gobble_is_seen_by_all);

Datum gobble_is_seen_by_all(PG_FUNCTION_ARGS)
{
    Relation table = table_open(PG_GETARG_OID(0), AccessShareLock);
    TransactionId horizon = GetOldestNonRemovableTransactionId(table);
    table_close(table, AccessShareLock);

    /* A row's writer seems to lie in the future only once the ids have wrapped around. */
    TransactionId writer = PG_GETARG_TRANSACTIONID(1);
    PG_RETURN_BOOL(TransactionIdPrecedes(writer, horizon) ||
                   TransactionIdFollowsOrEquals(writer, ReadNextTransactionId()));
}
