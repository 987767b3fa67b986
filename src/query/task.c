#include "query/task.h"

#include <stdio.h>

#include "common/quantity.h"

static void add_multiple(GbTaskStats *total, const GbTaskStats *more, int sign)
{
    GbTaskCounters sums;
    GbTaskCounters terms;
    memcpy(sums, total, sizeof(sums));
    memcpy(terms, more, sizeof(terms));
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        sums[i] += (uint64_t)sign * terms[i];
    memcpy(total, sums, sizeof(sums));
}

void stats_add(GbTaskStats *total, const GbTaskStats *more)
{
    add_multiple(total, more, 1);
}

void stats_subtract(GbTaskStats *total, const GbTaskStats *less)
{
    add_multiple(total, less, -1);
}

uint64_t task_row_count(const GbTask *task)
{
    uint64_t rows = 0;
    for (size_t i = 0; i < task->segments.count; i++)
        rows += task->segments.items[i].row_count;
    for (size_t i = 0; i < task->batches.count; i++)
        rows += task->batches.items[i].row_count;
    return rows;
}

GbTask task_without_sources(const GbTask *task)
{
    GbTask copy = *task;
    memset(&copy.segments, 0, sizeof(copy.segments));
    memset(&copy.batches, 0, sizeof(copy.batches));
    return copy;
}

bool task_check_bytes(const GbTask *task, uint64_t bytes, GbError *error)
{
    if (task->max_bytes == 0 || task->spent_bytes + bytes <= task->max_bytes)
        return true;

    GbArena *arena = arena_create();
    error_fill(error, GB_ERROR_QUOTA, "the query has reached the tenant's quota query_bytes, of %s",
               quantity_format_size(arena, task->max_bytes));
    arena_destroy(arena);
    return error_hint(error, "Narrow it by event_time, or ask for fewer columns.");
}

static bool is_under(const char *key, int64_t tenant_id)
{
    char folder[sizeof("tenant--9223372036854775808/")];
    snprintf(folder, sizeof(folder), "tenant-%lld/", (long long)tenant_id);
    return bytes_start_with(bytes_of(key), bytes_of(folder));
}

bool task_owns_key(const GbTask *task, const char *key)
{
    for (size_t i = 0; i < task->former_ids.count; i++) {
        if (is_under(key, task->former_ids.items[i]))
            return true;
    }
    return is_under(key, task->tenant_id);
}
