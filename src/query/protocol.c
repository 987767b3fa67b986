#include "query/protocol.h"

#include "common/limits.h"

/* What PostgreSQL can hold in one allocation. */
#define MAX_BODY_SIZE (GB_GIB - 1)

size_t message_start(GbBuffer *out, GbMessageKind kind)
{
    size_t start = out->length;
    buffer_put_u8(out, (uint8_t)kind);
    buffer_put_u32(out, 0);
    return start;
}

void message_finish(GbBuffer *out, size_t start)
{
    uint32_t size = (uint32_t)GB_MIN(out->length - start - GB_MESSAGE_HEADER_SIZE, UINT32_MAX);
    memcpy(out->data + start + 1, &size, sizeof(size));
}

bool message_read_header(GbBytes header, GbMessageKind *kind, size_t *body_size, GbError *error)
{
    GbCursor cursor = cursor_over(header);
    uint8_t number = cursor_u8(&cursor);
    *body_size = cursor_u32(&cursor);

    if (cursor.failed || number < GB_MESSAGE_TASK || number > GB_MESSAGE_PULSE)
        return error_set(error, GB_ERROR_UNAVAILABLE,
                         "the peer does not speak the worker protocol");
    if (*body_size > MAX_BODY_SIZE)
        return error_set(error, GB_ERROR_LIMIT, "a message to or from a worker exceeds 1 GiB");

    *kind = (GbMessageKind)number;
    return true;
}

void stats_encode(GbBuffer *out, const GbTaskStats *stats)
{
    GbTaskCounters counters;
    memcpy(counters, stats, sizeof(counters));
    for (size_t i = 0; i < COUNT_OF(counters); i++)
        buffer_put_varint(out, counters[i]);
}

GbTaskStats stats_decode(GbCursor *cursor)
{
    GbTaskCounters counters;
    for (size_t i = 0; i < COUNT_OF(counters); i++)
        counters[i] = cursor_varint(cursor);

    GbTaskStats stats;
    memcpy(&stats, counters, sizeof(stats));
    return stats;
}

void datum_encode(GbBuffer *out, GbType type, GbDatum datum)
{
    buffer_put_u8(out, datum.is_null);
    if (datum.is_null)
        return;

    switch (type) {
    case GB_TYPE_DOUBLE:
        buffer_put_double(out, datum.real);
        break;
    case GB_TYPE_TEXT:
    case GB_TYPE_JSON:
        buffer_put_sized(out, datum.text);
        break;
    case GB_TYPE_WIDE:
        buffer_put_varint(out, datum.wide.low);
        buffer_put_signed(out, datum.wide.high);
        break;
    default:
        buffer_put_signed(out, datum.integer);
    }
}

GbDatum datum_decode(GbCursor *cursor, GbType type)
{
    GbDatum datum = {.is_null = cursor_u8(cursor)};
    if (datum.is_null)
        return datum;

    switch (type) {
    case GB_TYPE_DOUBLE:
        datum.real = cursor_double(cursor);
        break;
    case GB_TYPE_TEXT:
    case GB_TYPE_JSON:
        datum.text = cursor_sized(cursor);
        break;
    case GB_TYPE_WIDE:
        datum.wide.low = cursor_varint(cursor);
        datum.wide.high = cursor_signed(cursor);
        break;
    default:
        datum.integer = cursor_signed(cursor);
    }
    return datum;
}

void failure_encode(GbBuffer *out, const GbError *error)
{
    buffer_put_varint(out, error->kind);
    buffer_put_sized(out, bytes_of(error->message));
    buffer_put_sized(out, bytes_of(error->hint));
}

void failure_decode(GbBytes body, GbError *error)
{
    GbCursor cursor = cursor_over(body);
    GbErrorKind kind = (GbErrorKind)cursor_below(&cursor, GB_ERROR_KIND_COUNT);
    GbBytes message = cursor_sized(&cursor);
    GbBytes hint = cursor_sized(&cursor);
    if (!cursor_finished(&cursor) || kind == GB_OK) {
        error_set(error, GB_ERROR_INTERNAL, "the worker's report of an error is damaged");
        return;
    }

    error_set(error, kind, "%.*s", BYTES_ARGS(message));
    error_hint(error, "%.*s", BYTES_ARGS(hint));
}
