/* The first stage of a plan: from hot batches and segments to the plan's columns, on many threads.
 */
#pragma once

#include "executor/compute/evaluate.h"
#include "executor/job.h"

typedef struct GbScan GbScan;

/* One thread's part in a scan. */
typedef struct GbScanReader GbScanReader;

GbScan *scan_open(const GbJob *job, GbError *error);

/* After its readers. */
void scan_close(GbScan *scan);

/* How many readers are worth starting. */
size_t scan_threads(const GbScan *scan);

/* Whether it has much to read. Asked before any reader starts. */
bool scan_is_long(const GbScan *scan);

/* How many rows pruning has left to read, as far as can be told by then. */
uint64_t scan_rows_ahead(const GbScan *scan);

/* Ends the scan for every reader. The first error is the one kept. */
void scan_fail(GbScan *scan, const GbError *error);

/* Whether it has not failed; fills the error if it has. */
bool scan_succeeded(GbScan *scan, GbError *error);

GbTaskStats scan_stats(GbScan *scan);

GbScanReader *scan_reader_create(GbScan *scan);

/* Needs nothing of the scan. */
void scan_reader_destroy(GbScanReader *reader);

/* Numbers the block or batch that the last rows came from, alike in every run of the task. */
uint64_t scan_reader_origin(const GbScanReader *reader);

/* At least one row, valid until the next call; false at the end, and once the scan has failed. */
bool scan_read(GbScanReader *reader, GbChunk *chunk);
