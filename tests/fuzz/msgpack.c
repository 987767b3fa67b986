/* MessagePack to NDJSON. */
#include "ingest/formats/msgpack/msgpack.h"

#include "fuzz.h"
#include "ingest/format.h"

#define LIMIT (64 * GB_KIB)

/* Whatever the records hold, each line must be a JSON object. Only a limit may reject one. */
static void parse_lines(GbArena *arena, GbBytes text)
{
    GbParser *parser = parser_create(&(GbParseOptions){.limits = GB_DEFAULT_LIMITS});
    parser_start(parser, events_create(arena), 0);

    for (GbCursor lines = cursor_over(text); lines.left > 0;) {
        GbParseOutcome outcome = {0};
        GbError error;
        FUZZ_CHECK(parser_add(parser, line_take(&lines), NULL, &outcome, &error) ||
                   error.kind == GB_ERROR_LIMIT);
    }
    parser_destroy(parser);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    GbArena *arena = arena_create();
    GbBuffer text = {.arena = arena};
    GbError error;
    if (msgpack_to_ndjson((GbBytes){(const char *)data, size}, LIMIT, &text, &error)) {
        FUZZ_CHECK(text.length <= LIMIT);
        parse_lines(arena, buffer_bytes(&text));
    }
    arena_destroy(arena);
    return 0;
}
