#include "executor/output.h"

#include "common/limits.h"

/* Small enough that the backend starts on the first rows while the next are encoded. */
#define MESSAGE_TARGET_SIZE (64 * GB_KIB)

struct GbOutput {
    const GbPlan *plan;
    GbScan *scan;
    _Atomic int64_t rows_seen; /* sent, or skipped for the offset */
    GbChannel *channel;
};

GbOutput *output_create(GbArena *arena, const GbPlan *plan, GbScan *scan, GbChannel *channel)
{
    GbOutput *output = ARENA_NEW(arena, GbOutput);
    output->plan = plan;
    output->scan = scan;
    output->channel = channel;
    return output;
}

bool output_is_complete(GbOutput *output)
{
    const GbQuery *query = output->plan->query;
    return query->limit != GB_NO_LIMIT && output->rows_seen - query->offset >= query->limit;
}

static GbRows apply_limit(GbOutput *output, GbArena *arena, GbRows rows)
{
    const GbQuery *query = output->plan->query;
    int64_t position = atomic_fetch_add(&output->rows_seen, (int64_t)rows.count) - query->offset;
    if (position >= 0 && query->limit == GB_NO_LIMIT)
        return rows;

    uint32_t *kept = ARENA_UNSET_ARRAY(arena, uint32_t, rows.count);
    size_t count = 0;
    for (size_t i = 0; i < rows.count; i++, position++) {
        if (position >= 0 && (query->limit == GB_NO_LIMIT || position < query->limit))
            kept[count++] = rows_at(rows, i);
    }
    return (GbRows){count, kept};
}

static bool send_rows(GbOutput *output, GbBuffer *message, uint64_t origin, size_t row_count,
                      GbBytes rows, GbError *error)
{
    GbTaskStats stats = scan_stats(output->scan);
    message->length = 0;
    size_t start = message_start(message, GB_MESSAGE_ROWS);
    stats_encode(message, &stats);
    buffer_put_varint(message, origin);
    buffer_put_varint(message, row_count);
    buffer_append_bytes(message, rows);
    message_finish(message, start);
    return channel_send(output->channel, buffer_bytes(message), error);
}

static bool send_chunk(GbOutput *output, GbArena *arena, GbChunk chunk, uint64_t origin,
                       GbError *error)
{
    const GbExprList *outputs = &output->plan->outputs;
    GbBuffer message = {.arena = arena};
    GbBuffer rows = {.arena = arena};

    for (size_t row = 0; row < chunk.row_count;) {
        size_t first = row;
        for (rows.length = 0; row < chunk.row_count && rows.length < MESSAGE_TARGET_SIZE; row++) {
            for (size_t i = 0; i < outputs->count; i++) {
                GbType type = outputs->items[i]->type;
                datum_encode(&rows, type, vector_row(&chunk.columns[i], type, row));
            }
        }
        if (!send_rows(output, &message, origin, row - first, buffer_bytes(&rows), error))
            return false;
    }
    return true;
}

bool output_write(GbOutput *output, GbArena *scratch, GbChunk results, uint64_t origin,
                  GbError *error)
{
    const GbPlan *plan = output->plan;
    GbExprInput source = {.arena = scratch, .columns = results.columns};

    GbRows rows = {results.row_count, NULL};
    const GbExpr *having = plan->having;
    if (having && !evaluate_filter(&source, &(GbExprList){&having, 1, 1}, &rows, error))
        return false;
    rows = apply_limit(output, scratch, rows);

    GbChunk chunk = {rows.count, evaluate_list(&source, &plan->outputs, rows, error)};
    return chunk.columns && send_chunk(output, scratch, chunk, origin, error);
}
