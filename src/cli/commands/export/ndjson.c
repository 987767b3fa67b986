/* NDJSON. A whole event is its `raw`, with its time stated if loading would find another. */
#include "cli/commands/export/format.h"
#include "common/clock.h"
#include "ingest/formats/json/stated_time.h"

/* So far from an event that neither the ingest time nor a guess at the year can be right. */
#define DISTANT (3650 * GB_DAY)

typedef struct {
    GbParser *parser;
    GbArena *scratch; /* for one event */
} Loader;

static void begin(GbExport *export)
{
    Loader *loader = ARENA_NEW(export->arena, Loader);
    loader->parser = parser_create(&(GbParseOptions){.limits = GB_DEFAULT_LIMITS});
    loader->scratch = arena_create();
    export->state = loader;
}

/* Whether loading the event with no options, on any day, gives it this time. */
static bool tells_time(Loader *loader, const char *written, const char *raw)
{
    int64_t time = 0;
    GbValue value = value_of_text(GB_VALUE_STRING, bytes_of(written));
    if (bytes_start_with(bytes_of(raw), bytes_of("{\"" GB_STATED_TIME_KEY "\"")) ||
        timestamp_read(value, &(GbTimeRules){0}, &time) != GB_TIME_READ)
        return false;

    arena_reset(loader->scratch);
    GbEvents *events = events_create(loader->scratch);
    parser_start(loader->parser, events, time > 0 ? time - DISTANT : time + DISTANT);

    GbParseOutcome outcome;
    GbError error;
    return parser_add(loader->parser, bytes_of(raw), NULL, &outcome, &error) &&
           events->times.items[0] == time;
}

static bool add_row(GbExport *export, const char *const *cells, GbError *error)
{
    (void)error;
    if (!export->is_whole_events) {
        row_append_json(&export->pending, export->headings, cells, export->column_count);
        return true;
    }

    const char *time = cells[0];
    const char *raw = cells[1];
    if (tells_time(export->state, time, raw))
        buffer_append_string(&export->pending, raw);
    else
        stated_time_append(&export->pending, time, raw);
    buffer_put_u8(&export->pending, '\n');
    return true;
}

static void close_loader(GbExport *export)
{
    Loader *loader = export->state;
    parser_destroy(loader->parser);
    arena_destroy(loader->scratch);
}

const GbExportFormat ndjson_export = {
    .name = "ndjson",
    .writes_whole_events = true,
    .begin = begin,
    .add_row = add_row,
    .close = close_loader,
};
