/* Tables: their layout, rows and cells. The first byte picks the size of a chunk. */
#include "ingest/formats/csv/csv.h"

#include "event/number.h"
#include "fuzz.h"
#include "reading.h"

static bool drop_chunk(void *context, const GbLoadedChunk *chunk, GbError *error)
{
    (void)context;
    (void)error;
    arena_destroy(chunk->arena);
    return true;
}

/* Starting DuckDB takes far longer than any input, so one reader serves them all. */
static GbCsvReader *shared_reader(void)
{
    static GbArena *arena;
    static GbCsvReader *reader;
    if (!reader) {
        GbError error;
        arena = arena_create();
        reader = csv_reader_open(arena, &error);
    }
    return reader;
}

static GbLoadSummary load(GbArena *arena, GbCsvSample sample, size_t chunk_bytes)
{
    GbLoadOptions options = {.parsing.limits = FUZZ_LIMITS,
                             .chunk_bytes = chunk_bytes,
                             .growth_limit = SIZE_MAX,
                             .take = drop_chunk};
    GbLoadSummary summary = {.arena = arena};
    GbNotes notes = {0};
    GbError error;
    if (csv_open(arena, shared_reader(), sample, &options, &notes, &error))
        FUZZ_CHECK(load_source(source_from_bytes(arena, sample.text), &options, &summary, &error));
    return summary;
}

static void check_loads(GbArena *arena, GbCsvSample sample, size_t chunk_bytes)
{
    GbLoadSummary whole = load(arena, sample, sample.text.length + 1);
    GbLoadSummary pieces = load(arena, sample, chunk_bytes);
    FUZZ_CHECK(whole.accepted == pieces.accepted && whole.rejected == pieces.rejected);

    /* DuckDB reads every row that we find sound, and each makes valid JSON. */
    for (size_t i = 0; i < GB_MIN(whole.rejections.count, pieces.rejections.count); i++) {
        const char *reason = whole.rejections.items[i].reason;
        FUZZ_CHECK(whole.rejections.items[i].line == pieces.rejections.items[i].line);
        FUZZ_CHECK(!bytes_start_with(bytes_of(reason), bytes_of("invalid JSON")));
        FUZZ_CHECK(strcmp(reason, "the row is not valid CSV") != 0);
    }
}

static void check_number(GbArena *arena, GbBytes cell, GbDecimalMark mark)
{
    GbCsvKind kind = csv_cell_kind(cell);
    GbBuffer json = {.arena = arena};
    GbNumber number;
    csv_cell_append(&json, cell, kind, mark);
    FUZZ_CHECK(csv_cell_is_number(kind) == number_parse(buffer_bytes(&json), &number));
}

static void check_rows(GbArena *arena, GbBytes text)
{
    GbCsvDialect dialect = {';', 8, FUZZ_LIMITS.event_bytes};
    GbCursor rest = cursor_over(text);
    for (GbCsvRow row; csv_row_find((GbBytes){rest.next, rest.left}, true, &dialect, &row);) {
        FUZZ_CHECK(row.length > 0 && row.length <= rest.left && row.text.length <= row.length);
        cursor_take(&rest, row.length);
        check_number(arena, row.text, GB_MARK_POINT);
        check_number(arena, row.text, GB_MARK_COMMA);
    }
    FUZZ_CHECK(rest.left == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    GbArena *arena = arena_create();
    GbCursor input = cursor_over((GbBytes){(const char *)data, size});
    size_t chunk_bytes = 1 + (size / 4) + cursor_u8(&input);
    GbCsvSample sample = {cursor_take(&input, input.left), true, ',', GB_MARK_UNKNOWN};

    csv_layout_is_plain(sample);
    check_rows(arena, sample.text);

    /* A whole load takes a hundred times as long, so only some inputs get one. */
    if (hash64(sample.text) % 32 == 0)
        check_loads(arena, sample, chunk_bytes);
    arena_destroy(arena);
    return 0;
}
