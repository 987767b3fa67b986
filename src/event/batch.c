/*
 * The layout is in docs/formats.md. Shapes go event by event and values path by path, so that like
 * bytes lie together for zstd, yet neither direction has to sort.
 */
#include "event/batch.h"

#include <zstd.h>

#include "common/cursor.h"
#include "common/limits.h"
#include "event/path.h"

#define MAGIC "GBB"
#define MAX_BODY_BYTES GB_GIB

enum {
    VERSION = 1,
    /* A batch lives for minutes, and its sender waits for it: speed counts for more than size. */
    COMPRESSION_LEVEL = 1,
    TYPE_BITS = 4,
    MAX_VARINT_BYTES = 10,
};

/* The values at one path, while they are written. */
typedef struct {
    uint32_t number_plus_one; /* among the paths in use; 0 if this is not */
    size_t size;              /* an upper bound */
    GbBuffer values;
} Stream;

typedef struct {
    const GbEvents *events;
    Stream *streams; /* by the events' path numbers */
    size_t stream_count;
    GbBuffer shapes;
} Encoder;

static void open_streams(Encoder *encoder, GbArena *scratch)
{
    const GbEvents *events = encoder->events;
    size_t leaf_count = events->leaf_starts.items[events_count(events)];
    encoder->streams = ARENA_ARRAY(scratch, Stream, events->paths.strings.count);

    for (size_t leaf = 0; leaf < leaf_count; leaf++) {
        GbValue value = events->leaf_values.items[leaf];
        encoder->streams[events->leaf_paths.items[leaf]].size +=
            1 + MAX_VARINT_BYTES + (value_has_text(value) ? value.length : 0);
    }

    for (size_t path = 0; path < events->paths.strings.count; path++) {
        Stream *stream = &encoder->streams[path];
        if (stream->size == 0)
            continue;

        stream->number_plus_one = (uint32_t)++encoder->stream_count;
        stream->values.arena = scratch;
        buffer_reserve(&stream->values, stream->size);
    }
}

static void put_value(GbBuffer *out, GbValue value)
{
    if (value_has_text(value)) {
        buffer_put_varint(out, value.length);
        buffer_append(out, value.text, value.length);
    } else if (value.type != GB_VALUE_NULL) {
        if (value.type == GB_VALUE_DECIMAL)
            buffer_put_u8(out, value.scale);
        buffer_put_signed(out, value.integer);
    }
}

/* How many leaves at its start have the paths and types of those of the event before. */
static uint32_t count_repeated_leaves(const GbEvents *events, size_t event)
{
    if (event == 0)
        return 0;

    uint32_t before = events->leaf_starts.items[event - 1];
    uint32_t first = events->leaf_starts.items[event];
    uint32_t limit = GB_MIN(first - before, events->leaf_starts.items[event + 1] - first);
    const uint32_t *paths = events->leaf_paths.items;
    const GbValue *values = events->leaf_values.items;

    uint32_t count = 0;
    while (count < limit && paths[before + count] == paths[first + count] &&
           values[before + count].type == values[first + count].type)
        count++;
    return count;
}

static void put_event(Encoder *encoder, size_t event)
{
    const GbEvents *events = encoder->events;
    uint32_t first = events->leaf_starts.items[event];
    uint32_t end = events->leaf_starts.items[event + 1];
    uint32_t repeated = count_repeated_leaves(events, event);

    buffer_put_varint(&encoder->shapes, repeated);
    buffer_put_varint(&encoder->shapes, end - first - repeated);

    for (uint32_t leaf = first; leaf < end; leaf++) {
        Stream *stream = &encoder->streams[events->leaf_paths.items[leaf]];
        GbValue value = events->leaf_values.items[leaf];
        if (leaf >= first + repeated) {
            uint64_t number = stream->number_plus_one - 1;
            buffer_put_varint(&encoder->shapes, number << TYPE_BITS | value.type);
        }
        put_value(&stream->values, value);
    }
}

static GbBytes encode_body(GbArena *scratch, const GbEvents *events)
{
    Encoder encoder = {.events = events, .shapes = {.arena = scratch}};
    open_streams(&encoder, scratch);
    for (size_t event = 0; event < events_count(events); event++)
        put_event(&encoder, event);

    GbBuffer body = {.arena = scratch};
    buffer_put_varint(&body, events_count(events));
    buffer_put_varint(&body, events->leaf_starts.items[events_count(events)]);
    buffer_put_varint(&body, encoder.stream_count);

    size_t stream_bytes = 0;
    for (size_t path = 0; path < events->paths.strings.count; path++) {
        if (encoder.streams[path].number_plus_one == 0)
            continue;
        buffer_put_sized(&body, events->paths.strings.items[path]);
        buffer_put_varint(&body, encoder.streams[path].values.length);
        stream_bytes += encoder.streams[path].values.length;
    }

    buffer_reserve(&body, stream_bytes + (events_count(events) * MAX_VARINT_BYTES) +
                              encoder.shapes.length);
    for (size_t path = 0; path < events->paths.strings.count; path++)
        buffer_append_bytes(&body, buffer_bytes(&encoder.streams[path].values));

    uint64_t previous = 0;
    for (size_t event = 0; event < events_count(events); event++) {
        buffer_put_signed(&body, (int64_t)((uint64_t)events->times.items[event] - previous));
        previous = (uint64_t)events->times.items[event];
    }

    buffer_append_bytes(&body, buffer_bytes(&encoder.shapes));
    return buffer_bytes(&body);
}

static GbBytes compress_body(GbArena *scratch, GbBytes body)
{
    size_t room = ZSTD_compressBound(body.length);
    char *frame = arena_alloc(scratch, room, 1);
    size_t length = ZSTD_compress(frame, room, body.data, body.length, COMPRESSION_LEVEL);

    /* With room for the worst case, only memory can have run out. */
    if (ZSTD_isError(length))
        arena_exhausted(room);
    return (GbBytes){frame, length};
}

GbBatch batch_encode(GbArena *arena, const GbEvents *events)
{
    GbArena *scratch = arena_create();
    GbBytes body = encode_body(scratch, events);
    GbBytes frame = compress_body(scratch, body);

    GbBuffer blob = {.arena = arena};
    buffer_append_string(&blob, MAGIC);
    buffer_put_u8(&blob, VERSION);
    buffer_put_u64(&blob, hash64(frame));
    buffer_append_bytes(&blob, frame);
    arena_destroy(scratch);

    GbEventSizes sizes = {events_count(events), events->leaf_paths.count,
                          events->paths.strings.count, body.length};
    GbBatch batch = {
        .blob = buffer_bytes(&blob),
        .hash = hash_sha256(buffer_bytes(&blob)),
        .event_count = events_count(events),
        .min_time = INT64_MAX,
        .max_time = INT64_MIN,
        .memory_bytes = events_memory(sizes),
    };
    for (size_t i = 0; i < batch.event_count; i++) {
        batch.min_time = GB_MIN(batch.min_time, events->times.items[i]);
        batch.max_time = GB_MAX(batch.max_time, events->times.items[i]);
    }
    return batch;
}

static bool damaged(GbError *error)
{
    return error_set(error, GB_ERROR_CORRUPT, "a batch of events is damaged");
}

static bool open_body(GbArena *arena, GbBytes blob, GbBytes *body, GbError *error)
{
    GbCursor cursor = cursor_over(blob);
    if (!bytes_equal(cursor_take(&cursor, strlen(MAGIC)), bytes_of(MAGIC)))
        return damaged(error);

    uint8_t version = cursor_u8(&cursor);
    if (version > VERSION) {
        error_set(error, GB_ERROR_UNSUPPORTED,
                  "a batch has format version %d, and this build reads up to %d", version, VERSION);
        return error_hint(error, "Upgrade PolyGobble.");
    }

    uint64_t checksum = cursor_u64(&cursor);
    GbBytes frame = cursor_take(&cursor, cursor.left);
    unsigned long long size = ZSTD_getFrameContentSize(frame.data, frame.length);
    if (version == 0 || hash64(frame) != checksum || size > MAX_BODY_BYTES)
        return damaged(error);

    char *bytes = arena_alloc(arena, size, 1);
    *body = (GbBytes){bytes, size};
    return ZSTD_decompress(bytes, size, frame.data, frame.length) == size || damaged(error);
}

/* Gives a cursor over each path's values. */
static GbCursor *read_paths(GbEvents *events, GbCursor *body)
{
    size_t count = cursor_count(body);
    GbCursor *streams = ARENA_ARRAY(events->arena, GbCursor, count);

    events->paths.borrows = true;
    for (size_t i = 0; i < count && !body->failed; i++) {
        GbBytes path = cursor_sized(body);
        streams[i].left = cursor_varint(body);
        if (!path_is_inside(path, bytes_of("")) || path_depth(path) > GB_MAX_PATH_DEPTH ||
            intern_add(&events->paths, path) != i)
            cursor_fail(body);
    }
    events->paths.borrows = false;

    for (size_t i = 0; i < count; i++)
        streams[i] = cursor_over(cursor_take(body, streams[i].left));
    return streams;
}

static GbValue read_value(GbCursor *stream, uint8_t type)
{
    GbValue value = {.type = type};
    if (value_has_text(value))
        return value_of_text(type, cursor_sized(stream));

    if (type == GB_VALUE_DECIMAL) {
        value.scale = cursor_u8(stream);
        if (value.scale == 0 || value.scale > GB_MAX_DECIMAL_SCALE)
            cursor_fail(stream);
    }
    if (type != GB_VALUE_NULL)
        value.integer = cursor_signed(stream);
    return value;
}

/* Reads the leaves of one event into the room that is reserved for them. */
static void read_leaves(GbEvents *events, GbCursor *body, GbCursor *streams)
{
    size_t event = events->leaf_starts.count - 1;
    size_t before = event ? events->leaf_starts.items[event - 1] : 0;
    size_t first = events->leaf_paths.count;
    size_t repeated = cursor_below(body, first - before + 1);
    size_t end = first + repeated + cursor_count(body);
    if (end > events->leaf_paths.capacity) {
        cursor_fail(body);
        return;
    }

    uint32_t *paths = events->leaf_paths.items;
    GbValue *values = events->leaf_values.items;
    for (size_t i = 0; i < repeated; i++) {
        paths[first + i] = paths[before + i];
        values[first + i] = read_value(&streams[paths[before + i]], values[before + i].type);
    }

    for (size_t leaf = first + repeated; leaf < end; leaf++) {
        uint64_t shape = cursor_varint(body);
        uint64_t path = shape >> TYPE_BITS;
        uint8_t type = shape & ((1 << TYPE_BITS) - 1);
        if (path >= events->paths.strings.count || type == GB_VALUE_ABSENT ||
            type >= GB_VALUE_TYPE_COUNT) {
            cursor_fail(body);
            return;
        }
        paths[leaf] = (uint32_t)path;
        values[leaf] = read_value(&streams[path], type);
    }

    events->leaf_paths.count = end;
    events->leaf_values.count = end;
    ARRAY_PUSH(events->arena, &events->leaf_starts, (uint32_t)end);
}

static bool decode_body(GbEvents *events, GbCursor *body)
{
    size_t event_count = cursor_count(body);
    size_t leaf_count = cursor_below(body, MAX_BODY_BYTES / sizeof(GbValue));
    GbCursor *streams = read_paths(events, body);
    if (leaf_count > event_count * events->paths.strings.count)
        return false;

    ARRAY_RESERVE(events->arena, &events->times, event_count);
    ARRAY_RESERVE(events->arena, &events->leaf_starts, event_count);
    ARRAY_RESERVE(events->arena, &events->leaf_paths, leaf_count);
    ARRAY_RESERVE(events->arena, &events->leaf_values, leaf_count);

    uint64_t time = 0;
    for (size_t i = 0; i < event_count; i++) {
        time += (uint64_t)cursor_signed(body);
        ARRAY_PUSH(events->arena, &events->times, (int64_t)time);
    }
    for (size_t i = 0; i < event_count && !body->failed; i++)
        read_leaves(events, body, streams);

    for (size_t i = 0; i < events->paths.strings.count; i++) {
        if (!cursor_finished(&streams[i]))
            return false;
    }
    return cursor_finished(body) && events->leaf_paths.count == leaf_count;
}

GbEvents *batch_decode(GbArena *arena, GbBytes blob, GbError *error)
{
    GbBytes body;
    if (!open_body(arena, blob, &body, error))
        return NULL;

    GbEvents *events = events_create(arena);
    GbCursor cursor = cursor_over(body);
    if (!decode_body(events, &cursor)) {
        damaged(error);
        return NULL;
    }
    return events;
}
