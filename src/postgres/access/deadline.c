#include "postgres/access/deadline.h"

#include <miscadmin.h>
#include <utils/timeout.h>
#include <utils/timestamp.h>

enum {
    /* A function can catch a cancel, so it comes again. */
    REPEAT_MILLISECONDS = 50,
};

static TimestampTz deadline = GB_NO_DEADLINE;

static void cancel_query(void)
{
    QueryCancelPending = true;
    InterruptPending = true;
}

static void set_deadline(TimestampTz time)
{
    static TimeoutId timeout = MAX_TIMEOUTS;
    if (timeout == MAX_TIMEOUTS)
        timeout = RegisterTimeout(USER_TIMEOUT, cancel_query);

    deadline = time;
    if (time == GB_NO_DEADLINE)
        disable_timeout(timeout, false);
    else
        enable_timeout_every(timeout, time, REPEAT_MILLISECONDS);
}

bool deadline_run(int64 duration, void (*action)(void *context), void *context)
{
    if (duration == GB_NO_DEADLINE) {
        action(context);
        return true;
    }

    TimestampTz outer = deadline;
    TimestampTz own = GetCurrentTimestamp() + duration;
    MemoryContext memory = CurrentMemoryContext;
    set_deadline(Min(outer, own));
    PG_TRY();
    {
        action(context);
    }
    PG_CATCH();
    {
        set_deadline(outer);
        if (geterrcode() != ERRCODE_QUERY_CANCELED || GetCurrentTimestamp() < own)
            PG_RE_THROW();
        MemoryContextSwitchTo(memory);
        FlushErrorState();
    }
    PG_END_TRY();

    set_deadline(outer);
    if (GetCurrentTimestamp() < own)
        return true;
    QueryCancelPending = false;
    return false;
}
