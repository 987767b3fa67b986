/*
 * A watch follows one query's use of one dataset, however many scans that takes. It holds the query
 * to the tenant's quotas, and leaves an entry for the query log however the query ends.
 */
#pragma once

#include "postgres/access/allowance.h"
#include "postgres/scan/scan.h"

typedef struct GbWatch GbWatch;

/* Hooks into the executor. */
void watch_install(void);

/* The planner has begun, or for now ended, its work on a dataset. */
void watch_planning_begins(void);
void watch_planning_ends(void);

/*
 * Adds a scan to the query's watch on the dataset, and refuses a query that may not run. The
 * figures must last as long as the query's memory.
 */
GbWatch *watch_scan(EState *state, const GbDataset *dataset, const GbScanFigures *figures);

/* Before each run of a scan: notes what it asks, and gives it what is left of the quotas. */
void watch_task(GbWatch *watch, GbTask *task);

/* Once the query is complete, and about to go to a worker. */
void watch_query(GbWatch *watch, const GbQuery *query);

/* Whether a quota of bytes or memory counts on the query's scans running one after another. */
bool watch_needs_turns(const GbWatch *watch);

/* The executor is ending in order. */
void watch_succeed(GbWatch *watch);
