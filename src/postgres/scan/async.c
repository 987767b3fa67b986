/*
 * Scans under an Append, as of a UNION ALL of datasets, which PostgreSQL lets overlap.
 *
 * The first request only sets the workers going. The row itself is awaited once every scan has had
 * that request, in the scan's own loop, as Append's has room for just one socket and no timeout.
 */
#include "postgres/scan/scan.h"

#include <executor/execAsync.h>

bool scan_may_overlap(ForeignPath *path)
{
    (void)path;
    return true;
}

static void produce_row(AsyncRequest *request)
{
    ExecAsyncRequestDone(request, request->requestee->ExecProcNodeReal(request->requestee));
}

void scan_request_row(AsyncRequest *request)
{
    if (scan_start((ForeignScanState *)request->requestee))
        ExecAsyncRequestPending(request);
    else
        produce_row(request);
}

void scan_await_row(AsyncRequest *request)
{
    /* Another scan's rows may be all that the query wants. */
    if (!bms_is_empty(((AppendState *)request->requestor)->as_needrequest))
        return;

    request->callback_pending = false;
    produce_row(request);
    ExecAsyncResponse(request);
    if (request->requestee->instrument)
        InstrUpdateTupleCount(request->requestee->instrument, TupIsNull(request->result) ? 0 : 1);
}
