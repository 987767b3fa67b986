#include "optimizer/cost_model.h"

/* Rounded from the benchmark's queries on two cores. Only their proportions decide anything. */
#define QUERY_MS 1.0
#define SEGMENT_MS 0.05
#define BLOCK_MS 0.03
#define BYTE_MS 1.5e-6
#define REQUEST_MS 2.0 /* 30 ms, with about 16 under way at once */
#define REWRITTEN_ROW_MS 0.005
#define REWRITTEN_SEGMENT_MS 20.0

/* Roughly the list prices of the large clouds. */
#define CORE_MS_DOLLARS (0.04 / 3.6e6)
#define READ_DOLLARS 4e-7
#define BYTE_DAY_DOLLARS (0.023 / 30 / 1e9)

void work_add(GbWork *total, GbWork more, double share)
{
    total->segments += more.segments * share;
    total->blocks += more.blocks * share;
    total->bytes += more.bytes * share;
    total->requests += more.requests * share;
}

double work_milliseconds(GbWork work)
{
    return QUERY_MS + (work.segments * SEGMENT_MS) + (work.blocks * BLOCK_MS) +
           (work.bytes * BYTE_MS) + (work.requests * REQUEST_MS);
}

double work_dollars(GbWork work)
{
    return (work_milliseconds(work) * CORE_MS_DOLLARS) + (work.requests * READ_DOLLARS);
}

double storage_dollars_a_day(double bytes)
{
    return bytes * BYTE_DAY_DOLLARS;
}

double rewriting_dollars(uint64_t rows, uint64_t segments)
{
    double milliseconds =
        ((double)rows * REWRITTEN_ROW_MS) + ((double)segments * REWRITTEN_SEGMENT_MS);
    return milliseconds * CORE_MS_DOLLARS;
}
