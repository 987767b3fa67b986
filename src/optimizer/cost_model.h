/*
 * The cost model: from the work that a query does to its latency, and from both to money. It counts
 * instead of timing, so that a busy machine does not change the advice.
 */
#pragma once

#include <stdint.h>

/* Of one run of a query. */
typedef struct {
    double segments;
    double blocks;
    double bytes;
    double requests; /* to the store */
} GbWork;

void work_add(GbWork *total, GbWork more, double share);

double work_milliseconds(GbWork work);

/* The waiting, at the price of a core, and the requests. */
double work_dollars(GbWork work);

double storage_dollars_a_day(double bytes);

double rewriting_dollars(uint64_t rows, uint64_t segments);
