#include "postgres/observe/entry.h"

#include <math.h>

#include "postgres/observe/spool.h"
#include "synopsis/kind.h"

static int thousandths(double fraction)
{
    return (int)lround(fraction * 1000);
}

static void append_outcome(GbBuffer *line, const GbLogEntry *entry)
{
    if (entry->error_code == 0) {
        spool_append_text(line, "status", entry->has_succeeded ? "ok" : "canceled");
        return;
    }

    bool was_canceled = entry->error_code == ERRCODE_QUERY_CANCELED;
    spool_append_text(line, "status", was_canceled ? "canceled" : "failed");
    spool_append_text(line, "sqlstate", unpack_sql_state(entry->error_code));
    spool_append_text(line, "error", entry->error);
}

static void append_figures(GbBuffer *line, const GbScanFigures *figures)
{
    const GbTaskStats *worker = &figures->worker;
    uint64 after_time = figures->segments - figures->removed_by_time;
    uint64 after_partition = after_time - figures->removed_by_partition;
    uint64 removed_by_synopsis = figures->removed_by_summaries + worker->segments_pruned;

    buffer_printf(
        line,
        ",\"hot_rows\":" UINT64_FORMAT ",\"segments_total\":" INT64_FORMAT
        ",\"segments_after_time\":" UINT64_FORMAT ",\"segments_after_partition\":" UINT64_FORMAT
        ",\"segments_after_synopsis\":" UINT64_FORMAT ",\"segments_settled\":" UINT64_FORMAT
        ",\"segments_opened\":" UINT64_FORMAT,
        worker->hot_rows, figures->segments, after_time, after_partition,
        after_partition - removed_by_synopsis, worker->segments_settled, worker->segments_opened);
    buffer_printf(line,
                  ",\"row_groups_total\":" UINT64_FORMAT ",\"row_groups_opened\":" UINT64_FORMAT
                  ",\"logical_bytes\":" INT64_FORMAT ",\"bytes_read\":" UINT64_FORMAT
                  ",\"object_requests\":" UINT64_FORMAT ",\"cache_hits\":" UINT64_FORMAT
                  ",\"cache_misses\":" UINT64_FORMAT,
                  worker->blocks_total, worker->blocks_opened, figures->logical_bytes,
                  worker->bytes_read, worker->object_requests, worker->cache_hits,
                  worker->cache_misses);
    buffer_printf(line, ",\"row_groups_matched\":" UINT64_FORMAT ",\"rows_matched\":" UINT64_FORMAT,
                  worker->blocks_matched, worker->rows_matched);
}

static void append_effects(GbBuffer *line, const GbSynopsisEffect *effects)
{
    const char *separator = "";
    buffer_append_string(line, ",\"synopses\":{");
    for (GbKindNumber kind = 0; kind < GB_KIND_COUNT; kind++) {
        GbSynopsisEffect effect = effects[kind];
        if (effect.segments_removed + effect.blocks_probed == 0)
            continue;

        buffer_printf(line,
                      "%s\"%s\":{\"segments_removed\":" UINT64_FORMAT
                      ",\"row_groups_probed\":" UINT64_FORMAT
                      ",\"row_groups_removed\":" UINT64_FORMAT "}",
                      separator, synopsis_kinds[kind]->name, effect.segments_removed,
                      effect.blocks_probed, effect.blocks_removed);
        separator = ",";
    }
    buffer_put_u8(line, '}');
}

static void append_shares(GbBuffer *line, const GbShares *shares)
{
    List *taken = shares_taken(shares);
    buffer_printf(line, ",\"workers\":%d,\"task_retries\":" UINT64_FORMAT, list_length(taken),
                  shares->retries);

    buffer_append_string(line, ",\"worker_shares\":[");
    foreach_ptr (GbWorkerShare, share, taken) {
        const GbTaskStats *stats = &share->stats;
        buffer_printf(line,
                      "%s{\"share\":%de-3,\"rows_read\":" UINT64_FORMAT
                      ",\"bytes_read\":" UINT64_FORMAT ",\"busy_ms\":" UINT64_FORMAT
                      "e-3,\"cpu_ms\":" UINT64_FORMAT "e-3,\"utilisation\":%de-3",
                      share == linitial(taken) ? "" : ",",
                      thousandths(share_of_rows(shares, share)), stats->rows_read,
                      stats->bytes_read, stats->wall_time, stats->cpu_time,
                      thousandths(share_utilisation(share)));
        spool_append_text(line, "worker", share->worker);
        buffer_put_u8(line, '}');
    }
    buffer_put_u8(line, ']');
}

void entry_spool(const GbLogEntry *entry, const GbScanFigures *figures)
{
    GbBuffer line = {.arena = arena_create()};
    int64 cpu_time = entry->cpu_time + (int64)figures->worker.cpu_time;

    /* Microseconds, written as milliseconds. */
    buffer_printf(&line,
                  "{\"tenant_id\":" INT64_FORMAT ",\"dataset_id\":" INT64_FORMAT
                  ",\"started_at\":" INT64_FORMAT ",\"planning_ms\":" INT64_FORMAT
                  "e-3,\"execution_ms\":" INT64_FORMAT "e-3,\"cpu_ms\":" INT64_FORMAT
                  "e-3,\"rows\":" UINT64_FORMAT,
                  entry->tenant_id, entry->dataset_id, entry->started_at, entry->planning_time,
                  entry->execution_time, cpu_time, entry->rows);
    spool_append_text(&line, "login", entry->login);
    spool_append_text(&line, "query", entry->query);
    append_outcome(&line, entry);
    if (entry->shape.length > 0)
        buffer_append_bytes(&line, buffer_bytes(&entry->shape));
    append_figures(&line, figures);
    append_shares(&line, &figures->shares);
    append_effects(&line, figures->worker.effects);
    buffer_put_u8(&line, '}');

    spool_add(entry->tenant_id, buffer_bytes(&line));
    arena_destroy(line.arena);
}
