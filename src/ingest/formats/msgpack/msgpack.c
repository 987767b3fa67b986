#include "ingest/formats/msgpack/msgpack.h"

#include <inttypes.h>
#include <math.h>

#include "common/json_text.h"
#include "ingest/formats/json_scalar.h"
#include "ingest/formats/msgpack/item.h"

enum {
    /* Above any limit on nesting, which then rejects just the one event. */
    MAX_DEPTH = 1024,
    /* In place of a time, these seconds mark the start and the end of a group. */
    GROUP_START = -1,
    GROUP_END = -2,
};

typedef struct {
    GbCursor rest;
    size_t limit;
    GbBuffer group; /* as JSON; empty outside one */
    GbError *error;
} Reader;

static bool append_value(Reader *reader, GbBuffer *out, const GbMsgpackItem *item, size_t depth);

static bool refuse(Reader *reader, const char *reason)
{
    return error_set(reader->error, GB_ERROR_INVALID, "invalid MessagePack: %s", reason);
}

static bool read_item(Reader *reader, GbMsgpackItem *item)
{
    *item = msgpack_read_item(&reader->rest);
    return !reader->rest.failed || refuse(reader, "it is cut off or damaged");
}

static bool check_size(Reader *reader, size_t size)
{
    return size <= reader->limit ||
           error_set(reader->error, GB_ERROR_LIMIT,
                     "as JSON, the input is larger than the limit of %zu bytes", reader->limit);
}

/* Its nanoseconds count forward, even from a second before 1970. */
static void append_time(GbBuffer *out, const GbMsgpackItem *time)
{
    if (time->integer >= 0 || time->nanoseconds == 0)
        buffer_printf(out, "%" PRId64 ".%09" PRIu32, time->integer, time->nanoseconds);
    else
        buffer_printf(out, "-%" PRId64 ".%09" PRIu32, -(time->integer + 1),
                      GB_NANOSECONDS_PER_SECOND - time->nanoseconds);
}

static bool append_next(Reader *reader, GbBuffer *out, size_t depth)
{
    GbMsgpackItem item;
    return read_item(reader, &item) && append_value(reader, out, &item, depth);
}

/* A key that is a number or the like becomes its text. */
static bool append_key(Reader *reader, GbBuffer *out)
{
    GbMsgpackItem key;
    if (!read_item(reader, &key))
        return false;
    if (key.kind == GB_MSGPACK_ARRAY || key.kind == GB_MSGPACK_MAP)
        return refuse(reader, "a key is an array or a map");

    bool is_string = key.kind == GB_MSGPACK_TEXT || key.kind == GB_MSGPACK_EXTENSION ||
                     (key.kind == GB_MSGPACK_REAL && !isfinite(key.real));
    const char *quote = is_string ? "" : "\"";
    buffer_append_string(out, quote);
    bool was_appended = append_value(reader, out, &key, 0);
    buffer_append_string(out, quote);
    buffer_put_u8(out, ':');
    return was_appended;
}

/* The elements or the members, without their brackets. */
static bool append_contents(Reader *reader, GbBuffer *out, const GbMsgpackItem *item, size_t depth)
{
    if (depth == MAX_DEPTH)
        return refuse(reader, "it is nested too deep");

    for (uint64_t i = 0; i < item->count; i++) {
        if (i > 0)
            buffer_put_u8(out, ',');
        if ((item->kind == GB_MSGPACK_MAP && !append_key(reader, out)) ||
            !append_next(reader, out, depth + 1))
            return false;
    }
    return true;
}

static bool append_value(Reader *reader, GbBuffer *out, const GbMsgpackItem *item, size_t depth)
{
    switch (item->kind) {
    case GB_MSGPACK_WORD:
        buffer_append_bytes(out, item->bytes);
        break;
    case GB_MSGPACK_SIGNED:
        buffer_printf(out, "%" PRId64, item->integer);
        break;
    case GB_MSGPACK_UNSIGNED:
        buffer_printf(out, "%" PRIu64, (uint64_t)item->integer);
        break;
    case GB_MSGPACK_REAL:
        json_append_real(out, item->real);
        break;
    case GB_MSGPACK_TEXT:
        json_append_string(out, item->bytes);
        break;
    case GB_MSGPACK_TIME:
        append_time(out, item);
        break;
    case GB_MSGPACK_EXTENSION:
        json_append_hex(out, item->bytes);
        break;
    case GB_MSGPACK_ARRAY:
    case GB_MSGPACK_MAP:
        buffer_put_u8(out, item->kind == GB_MSGPACK_MAP ? '{' : '[');
        if (!append_contents(reader, out, item, depth))
            return false;
        buffer_put_u8(out, item->kind == GB_MSGPACK_MAP ? '}' : ']');
    }
    return check_size(reader, out->length);
}

static bool is_pair(const GbMsgpackItem *item)
{
    return item->kind == GB_MSGPACK_ARRAY && item->count == 2;
}

/* Opens the event's object with what comes before the entry's map. */
static bool append_header(Reader *reader, GbBuffer *out, GbMsgpackItem *time)
{
    if (!read_item(reader, time))
        return false;
    bool has_metadata = is_pair(time);
    if (has_metadata && !read_item(reader, time))
        return false;

    buffer_append_string(out, "{\"date\":");
    GbMsgpackItem metadata = {.kind = GB_MSGPACK_MAP};
    if (!append_value(reader, out, time, 1) || (has_metadata && !read_item(reader, &metadata)))
        return false;
    if (metadata.kind == GB_MSGPACK_MAP && metadata.count == 0)
        return true;

    buffer_append_string(out, ",\"fluent_metadata\":");
    return append_value(reader, out, &metadata, 1);
}

static bool append_entry(Reader *reader, GbBuffer *out)
{
    size_t start = out->length;
    GbMsgpackItem time;
    GbMsgpackItem body;
    if (!append_header(reader, out, &time) || !read_item(reader, &body))
        return false;
    if (body.kind != GB_MSGPACK_MAP)
        return refuse(reader, "its time is not followed by a map");

    /* Fluent Bit writes the marks as 32 bits, with a sign or without. */
    int32_t mark =
        time.integer <= UINT32_MAX && time.integer >= GROUP_END ? (int32_t)time.integer : 0;
    if (mark == GROUP_START || mark == GROUP_END) {
        out->length = start;
        reader->group.length = 0;
        bool was_read = append_value(reader, &reader->group, &body, 1);
        if (mark == GROUP_END || body.count == 0)
            reader->group.length = 0;
        return was_read;
    }

    if (reader->group.length > 0) {
        buffer_append_string(out, ",\"fluent_group\":");
        buffer_append_bytes(out, buffer_bytes(&reader->group));
    }
    if (body.count > 0)
        buffer_put_u8(out, ',');
    if (!append_contents(reader, out, &body, 0))
        return false;

    buffer_append_string(out, "}\n");
    return true;
}

static bool append_record(Reader *reader, GbBuffer *out)
{
    GbMsgpackItem item;
    if (!read_item(reader, &item))
        return false;
    if (is_pair(&item))
        return append_entry(reader, out);
    if (item.kind != GB_MSGPACK_MAP)
        return refuse(reader, "it is neither a map nor [time, map]");
    if (!append_value(reader, out, &item, 0))
        return false;

    buffer_put_u8(out, '\n');
    return true;
}

bool msgpack_to_ndjson(GbBytes body, size_t limit, GbBuffer *out, GbError *error)
{
    Reader reader = {
        .rest = cursor_over(body),
        .limit = limit,
        .group.arena = out->arena,
        .error = error,
    };

    for (size_t number = 1; reader.rest.left > 0; number++) {
        if (!append_record(&reader, out) || !check_size(&reader, out->length))
            return error_context(error, "record %zu", number);
    }
    return true;
}
