#include "postgres/scan/spread.h"

#include "event/path.h"
#include "postgres/scan/roster.h"
#include "postgres/settings.h"

enum {
    /* Passing a row on and merging it can take as long as reading so many. */
    PARTIAL_ROW_COST = 25,
    /* No worker is woken for less than this fraction of gobble.distribute_rows, if others have
     * room. */
    SMALLEST_PART = 8,
};

/* One worker takes the likeliest blocks first and stops early, where each of many would read some.
 */
static bool stops_early(const GbQuery *query)
{
    if (query->aggregates || query->limit == GB_NO_LIMIT)
        return false;
    if (query_streams(query))
        return true;

    const GbExpr *key = query->order.items[0].value;
    return expr_is_event_time(key);
}

uint64 spread_threshold(const GbQuery *query, double partial_groups, size_t worker_count)
{
    bool sorts = !query->aggregates && !query_streams(query);
    int64 last_row = query_last_row(query);
    if (worker_count < 2 || stops_early(query) || (sorts && last_row == GB_NO_LIMIT))
        return 0;

    double partial_rows = (sorts ? (double)last_row : partial_groups) * (double)worker_count;
    double rows = Max(setting_distribute_rows, PARTIAL_ROW_COST * partial_rows);
    return rows < (double)PG_INT64_MAX ? (uint64)rows : 0;
}

GbParts spread_parts(GbArena *arena, const GbDataset *dataset, const GbTask *task)
{
    roster_expire();
    GbWorkerAddresses workers = roster_workers(dataset);
    GbParts parts = {0};
    if (workers.count == 0)
        return parts;

    GbAssignee *assignees = ARENA_ARRAY(arena, GbAssignee, workers.count);
    for (size_t i = 0; i < workers.count; i++)
        assignees[i] = assignee_of(&workers.items[i]);

    bool is_forced = setting_distribute == GB_DISTRIBUTE_ALWAYS;
    uint64 least_rows = is_forced ? 0 : (uint64)setting_distribute_rows / SMALLEST_PART;
    const GbTask *tasks = assign_sources(arena, task, assignees, workers.count, least_rows);
    for (size_t i = 0; i < workers.count; i++) {
        if (tasks[i].segments.count + tasks[i].batches.count > 0)
            ARRAY_PUSH(arena, &parts, (GbPart){workers.items[i], tasks[i]});
    }
    return parts;
}
