#include "ingest/formats/otlp/frames.h"

#include "ingest/formats/otlp/mapping.h"

typedef enum {
    FRAME_RECORD,
    FRAME_OVERSIZED,
    FRAME_FAULT,
} FrameKind;

/*
 * A record's frame is followed by what it inherits, then by itself. A file's bookmark hashes its
 * frames, so there must be no padding here.
 */
typedef struct {
    uint64_t line;
    uint64_t element;
    uint32_t length; /* of what follows */
    uint32_t inherited_length;
    uint16_t kind;
    uint16_t signal;
    uint32_t warnings;
} Frame;

typedef struct {
    GbSource source;
    const GbOtlpRequest *request;
    size_t next;
    GbBuffer frames;
} RequestSource;

void otlp_frames_append(GbBuffer *out, const GbOtlpRequest *request, uint64_t line, size_t *next)
{
    while (*next < request->records.count && out->length < GB_SOURCE_BUFFER_SIZE) {
        const GbOtlpRecord *record = &request->records.items[(*next)++];
        GbBytes inherited = record->inherited ? *record->inherited : bytes_of("");
        GbBytes bytes = record->inherited ? record->bytes : bytes_of("");

        Frame frame = {
            .line = line,
            .element = *next,
            .length = (uint32_t)(inherited.length + bytes.length),
            .inherited_length = (uint32_t)inherited.length,
            .kind = record->inherited ? FRAME_RECORD : FRAME_OVERSIZED,
            .signal = (uint16_t)request->signal,
            .warnings = request->was_mended && *next == 1 ? 1U << GB_WARNING_BAD_CHARACTER : 0,
        };
        buffer_append(out, &frame, sizeof(frame));
        buffer_append_bytes(out, inherited);
        buffer_append_bytes(out, bytes);
    }
}

void otlp_frames_append_fault(GbBuffer *out, uint64_t line, const char *reason)
{
    Frame frame = {.line = line, .length = (uint32_t)strlen(reason), .kind = FRAME_FAULT};
    buffer_append(out, &frame, sizeof(frame));
    buffer_append_string(out, reason);
}

static bool refill(GbSource *source, GbError *error)
{
    (void)error;
    RequestSource *self = (RequestSource *)source;
    self->frames.length = 0;
    otlp_frames_append(&self->frames, self->request, 1, &self->next);

    source->pending = buffer_bytes(&self->frames);
    source->has_ended = self->next == self->request->records.count;
    return true;
}

GbSource *otlp_frames_of_request(GbArena *arena, const GbOtlpRequest *request)
{
    RequestSource *self = ARENA_NEW(arena, RequestSource);
    *self = (RequestSource){.source.refill = refill, .request = request, .frames.arena = arena};
    return &self->source;
}

static bool cut(GbCutter *cutter, GbRecord *record)
{
    Frame frame;
    if (cutter->rest.left < sizeof(frame))
        return false;
    memcpy(&frame, cutter->rest.next, sizeof(frame));
    if (cutter->rest.left < sizeof(frame) + frame.length)
        return false;

    *record = (GbRecord){
        .text = cursor_take(&cutter->rest, sizeof(frame) + frame.length),
        .line = frame.line,
        .element = frame.element,
    };
    return true;
}

static bool parse(GbParser *parser, GbBytes text, const int64_t *given_time,
                  GbParseOutcome *outcome, GbError *error)
{
    (void)given_time;
    const GbLimits *limits = &parser_options(parser)->limits;
    Frame frame;
    memcpy(&frame, text.data, sizeof(frame));
    GbCursor cursor = cursor_over(text);
    cursor_take(&cursor, sizeof(frame));
    GbBytes inherited = cursor_take(&cursor, frame.inherited_length);
    GbBytes rest = cursor_take(&cursor, cursor.left);

    if (frame.kind == FRAME_FAULT)
        return error_set(error, GB_ERROR_INVALID, "%.*s", BYTES_ARGS(rest));
    if (frame.kind == FRAME_OVERSIZED)
        return error_set(error, GB_ERROR_LIMIT,
                         "with its resource and scope, the record is larger than the limit of %zu "
                         "bytes",
                         limits->event_bytes);

    GbOtlpRenderer renderer = {.out = parser_draft(parser), .nesting_room = limits->nesting};
    int64_t time = 0;
    bool has_time = otlp_map_record(&renderer, frame.signal, rest, inherited, &time);
    if (renderer.is_damaged)
        return error_set(error, GB_ERROR_INVALID, "invalid OTLP: the record's protobuf is damaged");
    if (!parser_add_draft(parser, has_time ? &time : NULL, outcome, error))
        return false;

    /* OTLP allows a record without a time. */
    outcome->warnings &= ~(1U << GB_WARNING_NO_TIME);
    outcome->warnings |= frame.warnings;
    return true;
}

const GbInputFormat otlp_frame_format = {
    .name = "otlp",
    .cut = cut,
    .parse = parse,
};
