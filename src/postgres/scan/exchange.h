/*
 * One run of a scan, a row at a time, from however many workers it takes:
 *
 *   whole     one worker runs the task, unless it declines (spread.h)
 *   streams   each worker streams the rows of its part, and the limit is applied here
 *   merged    each returns a partial result; these are held, and passed on to one that merges them
 */
#pragma once

#include "postgres/scan/shares.h"

typedef struct GbExchange GbExchange;

/*
 * Borrows its arguments, and adds the workers' figures to `shares` as they come. It lives in the
 * current memory context, whose reset cancels its tasks. See spread.h for `partial_groups`.
 */
GbExchange *exchange_create(GbArena *arena, const GbDataset *dataset, const GbTask *task,
                            double partial_groups, GbShares *shares);

/* Gets the workers going, as far as that takes no waiting. It need not be called. */
bool exchange_start(GbExchange *exchange, GbError *error);

/*
 * A datum for each of the query's outputs, valid until the next call. NULL after the last row, with
 * the error's kind GB_OK, and after a failure.
 */
const GbDatum *exchange_next(GbExchange *exchange, GbError *error);

/* Ends it without waiting. Only an error may leave this out. */
void exchange_finish(GbExchange *exchange);
