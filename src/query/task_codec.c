#include "common/clock.h"
#include "query/expr_codec.h"
#include "query/protocol.h"

/* It allows for the two machines' clocks to differ. */
#define TASK_LIFETIME GB_MINUTE

enum {
    /* Of everything in protocol.h. Both ends must have the same. */
    PROTOCOL_VERSION = 5,
};

static void encode_optional(GbBuffer *out, const GbExpr *expr)
{
    buffer_put_u8(out, expr != NULL);
    if (expr)
        expr_encode(out, expr);
}

static const GbExpr *decode_optional(GbArena *arena, GbCursor *cursor)
{
    return cursor_u8(cursor) ? expr_decode(arena, cursor) : NULL;
}

static void encode_list(GbBuffer *out, const GbExprList *list)
{
    buffer_put_varint(out, list->count);
    for (size_t i = 0; i < list->count; i++)
        expr_encode(out, list->items[i]);
}

static GbExprList decode_list(GbArena *arena, GbCursor *cursor)
{
    GbExprList list = {0};
    for (size_t left = cursor_count(cursor); left > 0; left--)
        ARRAY_PUSH(arena, &list, expr_decode(arena, cursor));
    return list;
}

void query_encode(GbBuffer *out, const GbQuery *query)
{
    encode_optional(out, query->filter);
    buffer_put_u8(out, query->aggregates);
    encode_list(out, &query->group_by);
    encode_optional(out, query->having);
    encode_list(out, &query->outputs);

    buffer_put_varint(out, query->order.count);
    for (size_t i = 0; i < query->order.count; i++) {
        expr_encode(out, query->order.items[i].value);
        buffer_put_u8(out, query->order.items[i].descending);
        buffer_put_u8(out, query->order.items[i].nulls_first);
    }

    buffer_put_signed(out, query->limit);
    buffer_put_signed(out, query->offset);
}

GbQuery query_decode(GbArena *arena, GbCursor *cursor)
{
    GbQuery query = {0};
    query.filter = decode_optional(arena, cursor);
    query.aggregates = cursor_u8(cursor);
    query.group_by = decode_list(arena, cursor);
    query.having = decode_optional(arena, cursor);
    query.outputs = decode_list(arena, cursor);

    for (size_t left = cursor_count(cursor); left > 0; left--) {
        GbSortKey key;
        key.value = expr_decode(arena, cursor);
        key.descending = cursor_u8(cursor);
        key.nulls_first = cursor_u8(cursor);
        ARRAY_PUSH(arena, &query.order, key);
    }

    query.limit = cursor_signed(cursor);
    query.offset = cursor_signed(cursor);
    return query;
}

static void encode_segment(GbBuffer *out, const GbSegmentRef *segment)
{
    buffer_put_signed(out, segment->id);
    buffer_put_sized(out, bytes_of(segment->key));
    buffer_put_sized(out, bytes_of(segment->synopsis_key));
    extent_encode(out, segment->index);
    buffer_put_varint(out, segment->row_count);
    buffer_put_varint(out, segment->block_count);
    buffer_put_varint(out, segment->slice.first);
    buffer_put_varint(out, segment->slice.count);
    buffer_put_signed(out, segment->min_time);
    buffer_put_signed(out, segment->max_time);

    buffer_put_varint(out, segment->summary_count);
    for (size_t i = 0; i < segment->summary_count; i++) {
        buffer_put_sized(out, segment->summaries[i].path);
        buffer_put_sized(out, segment->summaries[i].summary);
    }
}

static GbSegmentRef decode_segment(GbArena *arena, GbCursor *cursor)
{
    GbSegmentRef segment = {0};
    segment.id = cursor_signed(cursor);
    segment.key = cursor_string(cursor, arena);
    segment.synopsis_key = cursor_string(cursor, arena);
    segment.index = extent_decode(cursor);
    segment.row_count = cursor_varint(cursor);
    segment.block_count = cursor_below(cursor, segment.row_count + 1);
    segment.slice.first = cursor_below(cursor, segment.block_count + 1);
    segment.slice.count = cursor_below(cursor, segment.block_count - segment.slice.first + 1);
    segment.min_time = cursor_signed(cursor);
    segment.max_time = cursor_signed(cursor);

    segment.summary_count = cursor_count(cursor);
    GbFieldSummary *summaries = ARENA_ARRAY(arena, GbFieldSummary, segment.summary_count);
    for (size_t i = 0; i < segment.summary_count; i++) {
        summaries[i].path = cursor_sized(cursor);
        summaries[i].summary = cursor_sized(cursor);
    }
    segment.summaries = summaries;
    return segment;
}

static void encode_batch(GbBuffer *out, const GbBatchRef *batch)
{
    buffer_append(out, batch->hash.bytes, GB_SHA256_SIZE);
    buffer_put_signed(out, batch->first_event_id);
    buffer_put_signed(out, batch->ingest_time);
    buffer_put_varint(out, batch->row_count);
    buffer_put_signed(out, batch->min_time);
    buffer_put_signed(out, batch->max_time);
}

static GbBatchRef decode_batch(GbCursor *cursor)
{
    GbBatchRef batch = {0};
    GbBytes hash = cursor_take(cursor, GB_SHA256_SIZE);
    memcpy(batch.hash.bytes, hash.data, hash.length);
    batch.first_event_id = cursor_signed(cursor);
    batch.ingest_time = cursor_signed(cursor);
    batch.row_count = cursor_varint(cursor);
    batch.min_time = cursor_signed(cursor);
    batch.max_time = cursor_signed(cursor);
    return batch;
}

static void encode_signed_part(GbBuffer *out, const GbTask *task)
{
    buffer_put_signed(out, task->tenant_id);
    buffer_put_varint(out, task->former_ids.count);
    for (size_t i = 0; i < task->former_ids.count; i++)
        buffer_put_signed(out, task->former_ids.items[i]);
    buffer_put_varint(out, task->max_memory);
    buffer_put_varint(out, task->max_bytes);
    buffer_put_varint(out, task->spent_bytes);

    buffer_put_varint(out, task->stage);
    buffer_put_varint(out, task->most_rows);
    buffer_put_u8(out, task->pruning);
    query_encode(out, &task->query);

    buffer_put_varint(out, task->segments.count);
    for (size_t i = 0; i < task->segments.count; i++)
        encode_segment(out, &task->segments.items[i]);

    buffer_put_varint(out, task->batches.count);
    for (size_t i = 0; i < task->batches.count; i++)
        encode_batch(out, &task->batches.items[i]);

    runs_encode(out, &task->hidden.ids);
    runs_encode(out, &task->hidden.times);

    const GbLocating *locating = &task->query.locating;
    buffer_put_u8(out, locating->is_wanted);
    encode_list(out, &locating->fields);
    buffer_put_signed(out, locating->url_seconds);
}

void task_encode(GbBuffer *out, const GbTask *task, const char *secret, int64_t now)
{
    buffer_put_varint(out, PROTOCOL_VERSION);
    buffer_append(out, &(GbSha256){0}, GB_SHA256_SIZE);

    size_t start = out->length;
    buffer_put_signed(out, now + TASK_LIFETIME);
    encode_signed_part(out, task);

    GbBytes signed_part = {out->data + start, out->length - start};
    GbSha256 signature = hash_sign(bytes_of(secret), signed_part);
    memcpy(out->data + start - GB_SHA256_SIZE, signature.bytes, GB_SHA256_SIZE);
}

static GbTask *decode_signed_part(GbArena *arena, GbCursor *cursor)
{
    GbTask *task = ARENA_NEW(arena, GbTask);
    task->tenant_id = cursor_signed(cursor);
    for (size_t left = cursor_count(cursor); left > 0; left--)
        ARRAY_PUSH(arena, &task->former_ids, cursor_signed(cursor));
    task->max_memory = cursor_varint(cursor);
    task->max_bytes = cursor_varint(cursor);
    task->spent_bytes = cursor_varint(cursor);

    task->stage = (GbTaskStage)cursor_below(cursor, GB_STAGE_COUNT);
    task->most_rows = cursor_varint(cursor);
    task->pruning = cursor_u8(cursor);
    task->query = query_decode(arena, cursor);
    for (size_t left = cursor_count(cursor); left > 0; left--)
        ARRAY_PUSH(arena, &task->segments, decode_segment(arena, cursor));
    for (size_t left = cursor_count(cursor); left > 0; left--)
        ARRAY_PUSH(arena, &task->batches, decode_batch(cursor));
    task->hidden.ids = runs_decode(arena, cursor);
    task->hidden.times = runs_decode(arena, cursor);

    GbLocating *locating = &task->query.locating;
    locating->is_wanted = cursor_u8(cursor);
    locating->fields = decode_list(arena, cursor);
    locating->url_seconds = cursor_signed(cursor);
    return task;
}

static bool check_envelope(GbCursor *cursor, const char *secret, int64_t now, GbError *error)
{
    if (cursor_varint(cursor) != PROTOCOL_VERSION) {
        error_fill(error, GB_ERROR_UNSUPPORTED,
                   "the worker is of another version than the extension");
        return error_hint(error, "Run the same release of both.");
    }

    GbBytes given = cursor_take(cursor, GB_SHA256_SIZE);
    GbCursor rest = *cursor;
    GbSha256 right = hash_sign(bytes_of(secret), cursor_take(&rest, rest.left));
    if (!secrets_equal(given, (GbBytes){(const char *)right.bytes, GB_SHA256_SIZE}))
        return error_set(error, GB_ERROR_UNAVAILABLE, "the task was not meant for this worker");

    if (cursor_signed(cursor) < now) {
        error_fill(error, GB_ERROR_UNAVAILABLE, "the task had expired when the worker got it");
        return error_hint(error, "Check the clocks of PostgreSQL's machine and the worker's.");
    }
    return true;
}

static bool check_keys(const GbTask *task, GbError *error)
{
    for (size_t i = 0; i < task->segments.count; i++) {
        const GbSegmentRef *segment = &task->segments.items[i];
        if (!task_owns_key(task, segment->key) || !task_owns_key(task, segment->synopsis_key))
            return error_set(error, GB_ERROR_FORBIDDEN, "the task names another tenant's object");
    }
    return true;
}

GbTask *task_decode(GbArena *arena, GbBytes body, const char *secret, int64_t now, GbError *error)
{
    GbCursor cursor = cursor_over(body);
    if (!check_envelope(&cursor, secret, now, error))
        return NULL;

    GbTask *task = decode_signed_part(arena, &cursor);
    if (!cursor_finished(&cursor)) {
        error_set(error, GB_ERROR_INVALID, "the task is damaged, or nested too deeply");
        return NULL;
    }
    return check_keys(task, error) ? task : NULL;
}
