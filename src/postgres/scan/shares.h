/* What each worker has done for a scan, for EXPLAIN and the query log. */
#pragma once

#include "postgres/dataset.h"

#include <nodes/pg_list.h>

typedef struct {
    const char *worker;
    uint32 threads;
    int64 tasks; /* but for those that it lost or declined */
    GbTaskStats stats;
} GbWorkerShare;

/* `{.memory = context}` is empty. */
typedef struct {
    MemoryContext memory;
    List *workers; /* of GbWorkerShare */
    GbTaskStats total;
    uint64 retries;
} GbShares;

/* Finds the worker's share, or starts one. */
GbWorkerShare *shares_of_worker(GbShares *shares, const char *worker, uint32 threads);

void shares_add(GbShares *shares, const GbShares *more);

/* The shares of the workers that took part. */
List *shares_taken(const GbShares *shares);

/* Both from 0 to 1: its part of the rows read, and how busy its threads were during its tasks. */
double share_of_rows(const GbShares *shares, const GbWorkerShare *share);
double share_utilisation(const GbWorkerShare *share);
