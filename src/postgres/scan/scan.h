/* The executor's callbacks for reading a dataset. */
#pragma once

#include "postgres/bridge.h"

#include <foreign/fdwapi.h>

#include "postgres/scan/shares.h"
#include "postgres/spec.h"

/* What EXPLAIN (ANALYZE) shows, added up over all the runs of a scan. */
typedef struct {
    GbTaskStats worker;
    GbShares shares; /* whose total `worker` lacks, but in what scan_figures returns */
    int64 segments;
    int64 removed_by_time;
    int64 removed_by_partition;
    int64 removed_by_summaries;
    int64 logical_bytes; /* of the latest run */
    List *rollups;       /* the names of those that its segments offered, under EXPLAIN */
} GbScanFigures;

void scan_begin(ForeignScanState *node, int flags);
TupleTableSlot *scan_iterate(ForeignScanState *node);

/* Starts a run ahead of need, if limits allow, without waiting. False if one is under way already.
 */
bool scan_start(ForeignScanState *node);

/* Ends the run under way, if any. The next row is the first of a new run, with new values. */
void scan_stop(ForeignScanState *node);

void scan_end(ForeignScanState *node);

/* Stops the scan. */
GbScanFigures scan_figures(ForeignScanState *node);

bool scan_may_overlap(ForeignPath *path);
void scan_request_row(AsyncRequest *request);
void scan_await_row(AsyncRequest *request);

void scan_explain(ForeignScanState *node, struct ExplainState *explain);
bool scan_analyze(Relation relation, AcquireSampleRowsFunc *sampler, BlockNumber *pages);
