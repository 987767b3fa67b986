/* One entry of the query log. */
#pragma once

#include "postgres/scan/scan.h"

typedef struct {
    int64 tenant_id;
    int64 dataset_id;
    int64 started_at;
    const char *login;
    const char *query;
    GbBuffer shape; /* see shape.h; empty if no scan ran */

    bool has_succeeded;
    int error_code; /* 0 if it was cut off with no error of its own */
    const char *error;

    int64 planning_time;
    int64 execution_time;
    int64 cpu_time; /* the backend's */
    uint64 rows;
} GbLogEntry;

/* Safe while a transaction aborts. */
void entry_spool(const GbLogEntry *entry, const GbScanFigures *figures);
