#include "ingest/load.h"

#include <pthread.h>
#include <stdatomic.h>

#include "common/clock.h"
#include "common/parallel.h"
#include "event/time_guess.h"

#define MAX_BATCH_GROWTH (16 * GB_MIB)
/* How long the events of a slow pipe wait for their chunk to fill. */
#define MAX_CHUNK_WAIT GB_SECOND

enum {
    MAX_CHUNK_RECORDS = 16384,
    /* For a first guess at the room that events need, which saves copying them as they grow. */
    TEXT_BYTES_A_LEAF = 20,
};

/* One core's chunk. */
typedef struct {
    GbArena *arena;
    GbArena *event_arena;
    GbArena *converted; /* what the format makes of the records */
    GbParser *parser;
    bool has_chunk;
    uint64_t number;
    int64_t ingest_time;
    GbBookmark end;
    double fraction;
    GbBuffer text;
    GB_ARRAY(GbRecord) records;
} Lane;

typedef struct {
    const GbLoadOptions *options;
    Lane *lanes;
    atomic_size_t growth;

    pthread_mutex_t input_lock;
    GbSource *source;
    GbCutter cutter; /* its rest lies in the text of the lane that cut last */
    bool needs_input;
    bool is_cut_to_end;
    uint64_t chunk_count;
    GbError input_error;

    pthread_mutex_t output_lock;
    pthread_cond_t turn_changed;
    uint64_t turn;
    GbLoadSummary *summary;
    atomic_bool has_failed;
    GbError *error;
} Load;

/* Starts the lane's text with what is left uncut, and reads on after it. */
static void read_text(Load *load, Lane *lane)
{
    GbCursor rest = load->cutter.rest;
    GbBuffer *text = &lane->text;
    size_t chunk_bytes = load->options->chunk_bytes;

    /* If the rest lies in this very text, there is room for it, so nothing moves beneath it. */
    text->length = 0;
    memmove(buffer_reserve(text, rest.left), rest.next, rest.left);
    text->length = rest.left;

    size_t goal = load->needs_input ? rest.left + chunk_bytes : chunk_bytes;
    int64_t deadline = clock_monotonic() + MAX_CHUNK_WAIT;
    while (text->length < goal && !source_is_finished(load->source) &&
           load->input_error.kind == GB_OK && clock_monotonic() < deadline) {
        if (source_fill(load->source, &load->input_error))
            buffer_append_bytes(text, source_take(load->source, goal - text->length));
    }

    memset(buffer_reserve(text, GB_PARSE_PADDING), 0, GB_PARSE_PADDING);
    load->cutter.rest = cursor_over(buffer_bytes(text));
    load->cutter.is_last = source_is_finished(load->source);
    load->cutter.is_idle = (load->needs_input && text->length == rest.left) ||
                           load->input_error.kind == GB_ERROR_CANCELED;
}

/*
 * Whether any of the record lies past what was loaded, which ends at `edge`. If it starts before
 * that, the file has grown since: by lines that continue it, or by the rest of a line.
 */
static bool keep_new_part(const Load *load, const char *edge, GbRecord *record)
{
    GbBytes text = record->text.data ? record->text : (GbBytes){load->cutter.rest.next, 0};
    if (text.data + text.length <= edge)
        return false;
    if (text.data >= edge)
        return true;
    if (text.length > load->cutter.event_bytes)
        return false;

    GbCutter rest = {.rest = cursor_over(text), .line = record->line};
    cutter_take(&rest, (size_t)(edge - text.data));
    bool is_at_line_end = edge[-1] == '\n' || *edge == '\n' || *edge == '\r';
    cutter_skip_space(&rest);

    record->text = (GbBytes){rest.rest.next, rest.rest.left};
    record->line = rest.line;
    if (!is_at_line_end)
        record->fault = "the line was half written when the file was last loaded";
    return record->text.length > 0;
}

static void cut_records(Load *load, Lane *lane)
{
    const GbLoadOptions *options = load->options;
    GbBytes text = buffer_bytes(&lane->text);
    uint64_t offset = options->marker ? bookmarker_place(options->marker).length : 0;
    uint64_t loaded = options->loaded_length - GB_MIN(offset, options->loaded_length);
    const char *edge = text.data + GB_MIN(loaded, text.length);

    size_t max_count = options->chunk_records ? GB_MIN(options->chunk_records, MAX_CHUNK_RECORDS)
                                              : MAX_CHUNK_RECORDS;
    GbRecord record;
    while (lane->records.count < max_count && options->format->cut(&load->cutter, &record)) {
        if (loaded == 0 || keep_new_part(load, edge, &record))
            ARRAY_PUSH(lane->arena, &lane->records, record);
    }

    if (options->marker) {
        bookmarker_pass(options->marker,
                        (GbBytes){text.data, text.length - load->cutter.rest.left});
        lane->end = bookmarker_place(options->marker);
    }
    lane->fraction = source_fraction(load->source);

    load->needs_input = lane->records.count < max_count;
    load->is_cut_to_end =
        load->needs_input && (load->cutter.is_last || load->input_error.kind != GB_OK);
}

static bool cut_chunk(Load *load, Lane *lane)
{
    if (!lane->arena) {
        lane->arena = arena_create();
        lane->event_arena = arena_create();
        lane->converted = arena_create();
        lane->parser = parser_create(&load->options->parsing);
        lane->text.arena = lane->arena;
    }

    pthread_mutex_lock(&load->input_lock);
    lane->records.count = 0;
    while (lane->records.count == 0 && !load->is_cut_to_end && !load->has_failed) {
        read_text(load, lane);
        cut_records(load, lane);
    }

    lane->has_chunk = lane->records.count > 0;
    lane->number = load->chunk_count;
    load->chunk_count += lane->has_chunk;
    lane->ingest_time = load->options->ingest_time ? load->options->ingest_time : clock_now();
    pthread_mutex_unlock(&load->input_lock);
    return lane->has_chunk;
}

static bool has_no_times(const GbLoadSummary *summary)
{
    return summary->accepted > 0 &&
           summary->warnings[GB_WARNING_NO_TIME].count == summary->accepted;
}

/* Parses records from `next` on into one batch, and gives the first that it left. */
static size_t parse_batch(Load *load, Lane *lane, size_t next, GbLoadedChunk *chunk,
                          GbLoadSummary *summary)
{
    const GbLoadOptions *options = load->options;
    arena_reset(lane->event_arena);
    GbEvents *events = events_create(lane->event_arena);
    size_t leaf_count = GB_MIN(lane->text.length, options->chunk_bytes) / TEXT_BYTES_A_LEAF;
    ARRAY_RESERVE(events->arena, &events->leaf_paths, leaf_count);
    ARRAY_RESERVE(events->arena, &events->leaf_values, leaf_count);
    parser_start(lane->parser, events, chunk->ingest_time);

    size_t growth = 0;
    for (; next < lane->records.count && growth < MAX_BATCH_GROWTH; next++) {
        const GbRecord *record = &lane->records.items[next];
        GbParseOutcome outcome = {0};
        GbError error;

        if (record->fault)
            load_summary_reject(summary, record, record->fault);
        else if (options->format->parse(lane->parser, record->text, NULL, &outcome, &error))
            load_summary_accept(summary, record, outcome.warnings);
        else
            load_summary_reject(summary, record, error.message);
        growth += outcome.growth;
    }

    if (options->guesses_time_field && !summary->likely_time_field && has_no_times(summary))
        summary->likely_time_field = time_guess_field(summary->arena, events, &options->parsing);

    load->growth += growth;
    if (events_count(events) > 0)
        ARRAY_PUSH(chunk->arena, &chunk->batches, writer_prepare(chunk->arena, events));
    return next;
}

static bool check_time_field(const Load *load, const GbLoadSummary *chunk, GbError *error)
{
    const char *name = load->options->parsing.time_field;
    if (!load->options->needs_time_field || !name || load->summary->accepted > 0 ||
        !has_no_times(chunk))
        return true;

    error_set(error, GB_ERROR_INVALID, "none of the first events has the time field \"%s\"", name);
    return chunk->likely_time_field &&
           error_hint(error, "Did you mean --time-field '%s'?", chunk->likely_time_field);
}

/* Runs in the chunk's turn. */
static void hand_on(Load *load, const Lane *lane, const GbLoadedChunk *chunk,
                    const GbLoadSummary *summary)
{
    const GbLoadOptions *options = load->options;
    if (!load->has_failed && load->growth > options->growth_limit) {
        error_set(load->error, GB_ERROR_LIMIT,
                  "with its numbers and paths written out, the input is larger than the limit of "
                  "%zu bytes",
                  options->parsing.limits.request_bytes);
        load->has_failed = true;
    }

    if (!load->has_failed && !check_time_field(load, summary, load->error))
        load->has_failed = true;

    if (load->has_failed || chunk->batches.count == 0)
        arena_destroy(chunk->arena);
    else if (!options->take(options->context, chunk, load->error))
        load->has_failed = true;

    if (load->has_failed)
        return;
    load_summary_merge(load->summary, summary);
    if (options->observe)
        options->observe(options->context, summary, lane->fraction);
}

static bool convert_records(const Load *load, Lane *lane, GbError *error)
{
    const GbInputFormat *format = load->options->format;
    arena_reset(lane->converted);
    return !format->convert || format->convert(load->cutter.state, lane->converted,
                                               lane->records.items, lane->records.count, error);
}

static void process_chunk(Load *load, Lane *lane)
{
    GbLoadedChunk chunk = {
        .arena = arena_create(), .ingest_time = lane->ingest_time, .end = lane->end};
    GbLoadSummary summary = {.arena = arena_create()};
    GbError failure;
    bool is_converted = convert_records(load, lane, &failure);
    for (size_t next = 0;
         is_converted && next < lane->records.count && load->growth <= load->options->growth_limit;)
        next = parse_batch(load, lane, next, &chunk, &summary);

    pthread_mutex_lock(&load->output_lock);
    while (load->turn != lane->number)
        pthread_cond_wait(&load->turn_changed, &load->output_lock);

    if (!is_converted && !load->has_failed) {
        *load->error = failure;
        load->has_failed = true;
    }
    hand_on(load, lane, &chunk, &summary);
    load->turn++;
    pthread_cond_broadcast(&load->turn_changed);
    pthread_mutex_unlock(&load->output_lock);

    arena_destroy(summary.arena);
    lane->has_chunk = false;
}

static void run_lane(void *context, size_t index, size_t thread)
{
    (void)thread;
    Load *load = context;
    Lane *lane = &load->lanes[index];
    while (lane->has_chunk || cut_chunk(load, lane))
        process_chunk(load, lane);
}

bool load_source(GbSource *source, const GbLoadOptions *options, GbLoadSummary *summary,
                 GbError *error)
{
    GbArena *arena = arena_create();
    size_t lane_count = parallel_core_count();
    Load load = {
        .options = options,
        .lanes = ARENA_ARRAY(arena, Lane, lane_count),
        .input_lock = PTHREAD_MUTEX_INITIALIZER,
        .source = source,
        .cutter.rest = cursor_over(bytes_of("")),
        .cutter.line = 1,
        .cutter.event_bytes = options->parsing.limits.event_bytes,
        .cutter.parsing = &options->parsing,
        .cutter.wrapping = options->wrapping,
        .cutter.state =
            options->state ? options->state : arena_zalloc(arena, 1, options->format->state_size),
        .output_lock = PTHREAD_MUTEX_INITIALIZER,
        .turn_changed = PTHREAD_COND_INITIALIZER,
        .summary = summary,
        .error = error,
    };

    /* Input that fits one chunk, as most requests do, needs no other thread. */
    cut_chunk(&load, &load.lanes[0]);
    parallel_for(load.is_cut_to_end ? 1 : lane_count, run_lane, &load);

    for (size_t i = 0; i < lane_count; i++) {
        parser_destroy(load.lanes[i].parser);
        arena_destroy(load.lanes[i].converted);
        arena_destroy(load.lanes[i].event_arena);
        arena_destroy(load.lanes[i].arena);
    }
    arena_destroy(arena);

    if (!load.has_failed && load.input_error.kind != GB_OK)
        *error = load.input_error;
    return !load.has_failed && load.input_error.kind == GB_OK;
}
