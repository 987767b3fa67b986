#include "ingest/formats/otlp/file.h"

#include <ctype.h>
#include <inttypes.h>

#include "ingest/formats/otlp/transcode.h"

/* The search for the end of a request's text. */
typedef struct {
    size_t depth;
    uint64_t newline_count;
    bool is_at_line_start;
    bool is_in_string;
    bool is_escaped;
    bool has_ended;
} Search;

typedef struct {
    GbSource source;
    GbLimits limits;
    GbBuffer frames;

    /* The request under way. */
    GbArena *arena;
    uint64_t line;
    Search search;
    GbBuffer text; /* of an oversized one, only enough to show that it is */
    GbOtlpRequest request;
    size_t next;
} FileSource;

static void skip_space(GbCursor *cursor)
{
    while (cursor->left > 0 && isspace((unsigned char)*cursor->next))
        cursor_u8(cursor);
}

bool otlp_file_recognize(GbBytes start, GbOtlpSignal *signal)
{
    GbCursor cursor = cursor_over(start);
    for (const char *expected = "{\""; *expected; expected++) {
        skip_space(&cursor);
        if (cursor_u8(&cursor) != (uint8_t)*expected)
            return false;
    }

    const char *quote = memchr(cursor.next, '"', cursor.left);
    GbBytes key = cursor_take(&cursor, quote ? (size_t)(quote - cursor.next) : 0);
    for (GbOtlpSignal tried = 0; tried < GB_OTLP_SIGNAL_COUNT; tried++) {
        if (otlp_is_json_name(key, otlp_requests[tried].fields[GB_OTLP_REQUEST_GROUPS].json_name)) {
            *signal = tried;
            return true;
        }
    }
    return false;
}

/* False if the byte is the next request's: a line that was cut short must not swallow that one. */
static bool follow(Search *search, char byte)
{
    if (byte == '{' && search->is_at_line_start && search->newline_count == 1) {
        search->has_ended = true;
        return false;
    }

    search->is_at_line_start = byte == '\n';
    if (byte == '\n') {
        search->newline_count++;
        search->is_in_string = search->is_escaped = false;
        search->has_ended = search->depth == 0;
    } else if (search->is_in_string) {
        search->is_in_string = search->is_escaped || byte != '"';
        search->is_escaped = !search->is_escaped && byte == '\\';
    } else if (byte == '"') {
        search->is_in_string = true;
    } else if (byte == '{') {
        search->depth++;
    } else if (byte == '}' && search->depth > 0) {
        search->has_ended = --search->depth == 0;
    }
    return true;
}

/* Takes pending text up to the end of the request under way. */
static void gather(FileSource *self, GbSource *input)
{
    while (self->text.length == 0 && input->pending.length > 0 &&
           isspace((unsigned char)input->pending.data[0]))
        self->line += source_take(input, 1).data[0] == '\n';

    size_t length = 0;
    while (length < input->pending.length && !self->search.has_ended &&
           follow(&self->search, input->pending.data[length]))
        length++;

    GbBytes taken = source_take(input, length);
    if (self->text.length <= self->limits.request_bytes)
        buffer_append_bytes(&self->text, taken);
}

static bool read_request(FileSource *self, GbError *error)
{
    if (self->text.length > self->limits.request_bytes)
        return error_set(error, GB_ERROR_LIMIT,
                         "the OTLP request is larger than the limit of %zu bytes",
                         self->limits.request_bytes);

    memset(buffer_reserve(&self->text, GB_PARSE_PADDING), 0, GB_PARSE_PADDING);
    GbBytes text = buffer_bytes(&self->text);
    if (!otlp_file_recognize(text, &self->request.signal))
        return error_set(error, GB_ERROR_INVALID,
                         "invalid OTLP: a request must start with resourceLogs or resourceSpans");
    return otlp_request_read_json(&self->request, text, error);
}

static void start_request(FileSource *self)
{
    arena_reset(self->arena);
    self->line += self->search.newline_count;
    self->search = (Search){0};
    self->text = (GbBuffer){.arena = self->arena};
    self->request = (GbOtlpRequest){.arena = self->arena, .limits = self->limits};
    self->next = 0;
}

/* An unfinished request is a failure, not a rejection, so that a later load goes on from it. */
static bool end_input(FileSource *self, GbError *error)
{
    self->source.has_ended = self->text.length == 0;
    return self->source.has_ended ||
           error_set(error, GB_ERROR_INVALID, "the OTLP request on line %" PRIu64 " is cut short",
                     self->line);
}

static bool refill(GbSource *source, GbError *error)
{
    FileSource *self = (FileSource *)source;
    GbSource *input = source->beneath;
    self->frames.length = 0;

    if (!self->search.has_ended) {
        if (!source_fill(input, error))
            return false;
        gather(self, input);
        if (!self->search.has_ended)
            return !source_is_finished(input) || end_input(self, error);

        GbError fault;
        if (!read_request(self, &fault)) {
            self->request.records.count = 0;
            otlp_frames_append_fault(&self->frames, self->line, fault.message);
        }
    }

    otlp_frames_append(&self->frames, &self->request, self->line, &self->next);
    if (self->next == self->request.records.count)
        start_request(self);
    source->pending = buffer_bytes(&self->frames);
    return true;
}

static void release(GbSource *source)
{
    arena_destroy(((FileSource *)source)->arena);
}

GbSource *otlp_file_source(GbArena *arena, GbSource *text, const GbLimits *limits)
{
    FileSource *self = ARENA_NEW(arena, FileSource);
    *self = (FileSource){
        .source = {.refill = refill, .release = release, .beneath = text},
        .limits = *limits,
        .frames.arena = arena,
        .arena = arena_create(),
        .line = 1,
    };
    start_request(self);
    return &self->source;
}
