/* gobble.commit_stamp. It is kept here, where no SQL can set it. */
#include "postgres/bridge.h"

#include <access/xact.h>
#include <fmgr.h>
#include <utils/timestamp.h>

PG_FUNCTION_INFO_V1(gobble_commit_stamp);

Datum gobble_commit_stamp(PG_FUNCTION_ARGS)
{
    (void)fcinfo;
    static FullTransactionId stamped;
    static TimestampTz stamp;

    FullTransactionId current = GetTopFullTransactionId();
    if (!FullTransactionIdEquals(current, stamped)) {
        stamped = current;
        stamp = GetCurrentTimestamp();
    }
    PG_RETURN_TIMESTAMPTZ(stamp);
}
