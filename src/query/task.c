#include "query/task.h"

#include <stdio.h>

void stats_add(GbTaskStats *total, const GbTaskStats *more)
{
    GbTaskCounters sums;
    GbTaskCounters terms;
    memcpy(sums, total, sizeof(sums));
    memcpy(terms, more, sizeof(terms));
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        sums[i] += terms[i];
    memcpy(total, sums, sizeof(sums));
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
