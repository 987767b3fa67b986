#include "ingest/messages.h"

#include <inttypes.h>

#include "ingest/sources/decompress.h"
#include "ingest/sources/encoding.h"

#define BATCH_BYTES (4 * GB_MIB)
#define NO_TIME (1U << GB_WARNING_NO_TIME)

struct GbMessageReader {
    GbArena *arena;
    GbArena *message_arena;
    const GbParseOptions *options;
    GbParser *parser;
    GbLoadedChunk *chunk;

    /* The batch under way. */
    GbArena *event_arena;
    GbEvents *events;
    size_t bytes;
};

GbMessageReader *message_reader_create(const GbParseOptions *options, GbLoadedChunk *chunk)
{
    GbArena *arena = arena_create();
    GbMessageReader *reader = ARENA_NEW(arena, GbMessageReader);
    *reader = (GbMessageReader){
        .arena = arena,
        .message_arena = arena_create(),
        .options = options,
        .parser = parser_create(options),
        .chunk = chunk,
        .event_arena = arena_create(),
    };
    return reader;
}

void message_reader_destroy(GbMessageReader *reader)
{
    parser_destroy(reader->parser);
    arena_destroy(reader->event_arena);
    arena_destroy(reader->message_arena);
    arena_destroy(reader->arena);
}

void message_reader_flush(GbMessageReader *reader)
{
    GbLoadedChunk *chunk = reader->chunk;
    if (reader->events && events_count(reader->events) > 0)
        ARRAY_PUSH(chunk->arena, &chunk->batches, writer_prepare(chunk->arena, reader->events));

    reader->events = NULL;
    reader->bytes = 0;
    arena_reset(reader->event_arena);
}

/* Makes the message plain UTF-8. */
static bool unpack(GbMessageReader *reader, GbBytes *message, GbError *error)
{
    GbArena *arena = reader->message_arena;
    GbBuffer text = {.arena = arena};
    GbSource *source = source_from_bytes(arena, *message);
    bool was_read = decompress_source(arena, &source, NULL, error) &&
                    encoding_decode_source(arena, &source, NULL, error) &&
                    (!source->beneath ||
                     source_read_all(source, reader->options->limits.event_bytes, &text, error));

    *message = source->beneath ? buffer_bytes(&text) : source->pending;
    source_close(source);
    return was_read;
}

static bool add_event(GbMessageReader *reader, GbBytes text, int64_t time,
                      GbMessageOutcome *outcome, GbError *error)
{
    if (reader->bytes >= BATCH_BYTES)
        message_reader_flush(reader);
    if (!reader->events) {
        reader->events = events_create(reader->event_arena);
        parser_start(reader->parser, reader->events, reader->chunk->ingest_time);
    }

    GbParseOutcome parsed = {0};
    bool was_added = parser_add(reader->parser, text, NULL, &parsed, error);

    /* Even {} takes room. */
    size_t bytes = text.length + parsed.growth + sizeof(GbValue);
    reader->bytes += bytes;
    outcome->bytes += bytes;
    if (!was_added)
        return false;

    if (parsed.warnings & NO_TIME)
        reader->events->times.items[events_count(reader->events) - 1] = time;
    outcome->warnings |= parsed.warnings & ~NO_TIME;
    outcome->event_count++;
    return true;
}

static void add_events(GbMessageReader *reader, GbBytes text, int64_t time,
                       GbMessageOutcome *outcome)
{
    GbArena *arena = reader->chunk->arena;
    GbCutter cutter = {
        .rest = cursor_over(text),
        .is_last = true,
        .line = 1,
        .event_bytes = reader->options->limits.event_bytes,
        .parsing = reader->options,
        .state = arena_zalloc(reader->message_arena, 1, json_format.state_size),
    };

    GbRecord record;
    uint64_t rejected = 0;
    while (json_format.cut(&cutter, &record)) {
        if (outcome->bytes > reader->options->limits.request_bytes) {
            outcome->fault = arena_printf(
                arena, "from line %" PRIu64 " on: written out, it is larger than %zu bytes",
                record.line, reader->options->limits.request_bytes);
            break;
        }

        GbError error;
        if (!record.fault && add_event(reader, record.text, time, outcome, &error))
            continue;
        if (rejected++ == 0)
            outcome->fault = arena_printf(arena, "line %" PRIu64 ": %s", record.line,
                                          record.fault ? record.fault : error.message);
    }

    if (rejected > 1)
        outcome->fault =
            arena_printf(arena, "%s (and %" PRIu64 " more)", outcome->fault, rejected - 1);
}

GbMessageOutcome message_reader_add(GbMessageReader *reader, GbBytes message, int64_t time)
{
    GbMessageOutcome outcome = {0};
    GbError error;
    if (!unpack(reader, &message, &error))
        outcome.fault = arena_strdup(reader->chunk->arena, error.message);
    else if (message.length > 0)
        add_events(reader, message, time, &outcome);

    outcome.bytes = GB_MAX(outcome.bytes, message.length);
    arena_reset(reader->message_arena);
    return outcome;
}
