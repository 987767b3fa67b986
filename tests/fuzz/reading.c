#include "reading.h"

#include "common/clock.h"
#include "event/batch.h"
#include "event/render.h"
#include "fuzz.h"

#define NOW (INT64_C(1767225600) * GB_SECOND)

typedef struct {
    GbEvents *events;
    size_t rejected;
} Result;

static Result read_in_pieces(GbArena *arena, const GbInputFormat *format, GbCutter cutter,
                             GbBytes input, size_t piece_size)
{
    Result result = {.events = events_create(arena)};
    GbParser *parser = parser_create(cutter.parsing);
    parser_start(parser, result.events, NOW);
    cutter.state = arena_zalloc(arena, 1, format->state_size);

    for (GbCursor unread = cursor_over(input); !cutter.is_last;) {
        GbBuffer text = {.arena = arena};
        buffer_append(&text, cutter.rest.next, cutter.rest.left);
        buffer_append_bytes(&text, cursor_take(&unread, GB_MIN(piece_size, unread.left)));
        memset(buffer_reserve(&text, GB_PARSE_PADDING), 0, GB_PARSE_PADDING);
        cutter.rest = cursor_over(buffer_bytes(&text));
        cutter.is_last = unread.left == 0;

        GbParseOutcome outcome;
        GbError error;
        for (GbRecord record; format->cut(&cutter, &record);)
            result.rejected +=
                record.fault || !format->parse(parser, record.text, NULL, &outcome, &error);

        /* Nothing is left unread at the end, and memory is bounded before it. */
        FUZZ_CHECK(cutter.rest.left <= (cutter.is_last ? 0 : 2 * cutter.event_bytes));
    }

    parser_destroy(parser);
    return result;
}

/* One line for each event, with its time. */
static GbBytes describe(GbArena *arena, const GbEvents *events)
{
    GbBuffer out = {.arena = arena};
    for (size_t i = 0; i < events_count(events); i++) {
        render_event(&out, events, i);
        buffer_printf(&out, " %lld\n", (long long)events->times.items[i]);
    }
    return buffer_bytes(&out);
}

static GbEvents *render_and_parse(GbArena *arena, const GbEvents *events)
{
    GbEvents *again = events_create(arena);
    GbParser *parser = parser_create(&(GbParseOptions){.limits = GB_DEFAULT_LIMITS});
    parser_start(parser, again, NOW);

    for (size_t i = 0; i < events_count(events); i++) {
        GbParseOutcome outcome;
        GbError error;
        render_event(parser_draft(parser), events, i);
        FUZZ_CHECK(parser_add_draft(parser, &events->times.items[i], &outcome, &error));
        FUZZ_CHECK(outcome.warnings == 0);
    }
    parser_destroy(parser);
    return again;
}

void fuzz_read(const GbInputFormat *format, const GbParseOptions *options, GbWrapping wrapping,
               GbBytes input, size_t piece_size)
{
    GbArena *arena = arena_create();
    GbCutter cutter = {.line = 1,
                       .event_bytes = options->limits.event_bytes,
                       .parsing = options,
                       .wrapping = wrapping};

    Result whole = read_in_pieces(arena, format, cutter, input, SIZE_MAX);
    Result pieces = read_in_pieces(arena, format, cutter, input, piece_size);
    GbBytes expected = describe(arena, whole.events);
    if (whole.rejected == 0 && pieces.rejected == 0 && input.length <= cutter.event_bytes)
        fuzz_check_equal(describe(arena, pieces.events), expected);

    if (events_count(whole.events) > 0) {
        GbError error;
        GbEvents *decoded = batch_decode(arena, batch_encode(arena, whole.events).blob, &error);
        FUZZ_CHECK(decoded);
        fuzz_check_equal(describe(arena, render_and_parse(arena, decoded)), expected);
    }
    arena_destroy(arena);
}
