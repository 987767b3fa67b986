/*
 * One task's conversation with a worker (query/protocol.h), a row at a time. Until a row has been
 * returned, a worker that fails is replaced unnoticed.
 */
#pragma once

#include "postgres/dataset.h"

typedef struct GbExchange GbExchange;

/*
 * Borrows its arguments, and keeps the worker's latest figures in `stats`. It lives in the current
 * memory context, whose reset cancels the task.
 */
GbExchange *exchange_create(GbArena *arena, const GbDataset *dataset, GbTask *task,
                            GbTaskStats *stats);

/*
 * A datum for each of the query's outputs, valid until the next call. NULL after the last row, with
 * the error's kind GB_OK, and after a failure.
 */
const GbDatum *exchange_next(GbExchange *exchange, GbError *error);

/* Ends it without waiting. */
void exchange_finish(GbExchange *exchange);
