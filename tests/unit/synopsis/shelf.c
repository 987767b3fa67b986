#include "shelf.h"

#include <inttypes.h>

#include "common/limits.h"
#include "event/path.h"
#include "event/render.h"

typedef struct {
    GbArena *arena;
    const Sealed *sealed;
    size_t row;
} Row;

int shelf_setup(void **state)
{
    if (scratch_setup(state) != 0)
        return -1;

    const Scratch *scratch = *state;
    Shelf *shelf = ARENA_NEW(scratch->arena, Shelf);
    shelf->arena = scratch->arena;
    shelf->scratch = scratch;
    shelf->policy = (GbSynopsisPolicy){
        .max_fields = 64,
        .nested_min_share = 0.2,
        .dictionary = {.values = 1024, .bytes = 4096},
        .identifier_min_distinct = 0.05,
        .identifier_bits = 28,
        .sparse_bits = 25,
        .text_bits_per_gram = 4,
        .text_max_share = 0.2,
    };

    GbError error;
    shelf->store = store_open(scratch_path(scratch, "store"), &error);
    shelf->cache = cache_open(shelf->store, scratch_path(scratch, "cache"), GB_GIB, &error);
    *state = shelf;
    return shelf->store && shelf->cache ? 0 : -1;
}

int shelf_teardown(void **state)
{
    Shelf *shelf = *state;
    cache_close(shelf->cache);
    store_close(shelf->store);
    *state = (void *)shelf->scratch;
    return scratch_teardown(state);
}

void shelf_decree(Shelf *shelf, const char *path, GbFieldRole role)
{
    ARRAY_PUSH(shelf->arena, &shelf->policy.decrees, (GbRoleDecree){bytes_of(path), role});
}

const char *shelf_put(Shelf *shelf, GbBytes object)
{
    const char *key = arena_printf(shelf->arena, "%" PRId64 ".synopsis", shelf->next_id++);
    GbError error;
    assert_done(store_put(shelf->store, key, object, &shelf->io, &error), &error);
    return key;
}

static const GbPivot *make_pivot(Shelf *shelf, const GbEvents *events, size_t block_rows)
{
    size_t count = events_count(events);
    GbEventRef *rows = ARENA_ARRAY(shelf->arena, GbEventRef, count);
    for (uint32_t i = 0; i < count; i++) {
        rows[i] = (GbEventRef){events->times.items[i], shelf->next_id++,
                               SAMPLE_TIME + (i / 100 * GB_SECOND), events, i};
    }

    size_t block_count = (count + block_rows - 1) / block_rows;
    uint32_t *starts = ARENA_ARRAY(shelf->arena, uint32_t, block_count + 1);
    for (size_t block = 0; block <= block_count; block++)
        starts[block] = (uint32_t)GB_MIN(block * block_rows, count);
    return pivot_build(shelf->arena, rows, starts, block_count);
}

Sealed shelf_seal(Shelf *shelf, const GbEvents *events, size_t block_rows)
{
    Sealed sealed = {.pivot = make_pivot(shelf, events, block_rows)};
    GbBuffer object = {.arena = shelf->arena};
    sealed.synopses = synopses_build(shelf->arena, sealed.pivot, &shelf->policy, &object);
    sealed.object = buffer_bytes(&object);
    sealed.ref = (GbSegmentRef){
        .id = sealed.pivot->rows[0].id,
        .synopsis_key = shelf_put(shelf, sealed.object),
        .row_count = sealed.pivot->row_count,
        .block_count = sealed.pivot->block_count,
        .min_time = INT64_MAX,
        .max_time = INT64_MIN,
        .summary_count = sealed.synopses.summary_count,
        .summaries = sealed.synopses.summaries,
    };
    for (size_t i = 0; i < events_count(events); i++) {
        sealed.ref.min_time = GB_MIN(sealed.ref.min_time, events->times.items[i]);
        sealed.ref.max_time = GB_MAX(sealed.ref.max_time, events->times.items[i]);
    }
    return sealed;
}

GbBlockVerdicts *shelf_prune(Shelf *shelf, const GbSegmentRef *segments, size_t count,
                             const GbExpr *filter)
{
    GbBlockVerdicts *verdicts = ARENA_ARRAY(shelf->arena, GbBlockVerdicts, count);
    GbError error;
    shelf->io.bytes_read = 0;
    shelf->io.requests = 0;
    assert_done(prune_blocks(shelf->arena, shelf->cache, segments, count, filter, verdicts,
                             &shelf->io, &error),
                &error);
    return verdicts;
}

static GbValue value_in_event(GbArena *arena, const GbEventRef *event, GbBytes path)
{
    const GbEvents *events = event->events;
    const uint32_t *starts = &events->leaf_starts.items[event->index];
    GB_ARRAY(GbLeaf) inside = {0};

    for (uint32_t i = starts[0]; i < starts[1]; i++) {
        GbLeaf leaf = {events->paths.strings.items[events->leaf_paths.items[i]],
                       events->leaf_values.items[i]};
        if (bytes_equal(leaf.path, path))
            return leaf.value;
        if (path_is_inside(leaf.path, path))
            ARRAY_PUSH(arena, &inside, leaf);
    }
    if (inside.count == 0)
        return (GbValue){0};

    GbBuffer text = {.arena = arena};
    render_object(&text, path, inside.items, inside.count);
    return value_of_text(GB_VALUE_OBJECT, buffer_bytes(&text));
}

GbDatum sealed_read(GbArena *arena, const Sealed *sealed, size_t row, GbField field)
{
    const GbEventRef *event = &sealed->pivot->rows[row];
    if (bytes_equal(field.path, bytes_of(GB_PATH_EVENT_TIME)))
        return (GbDatum){.integer = event->time};
    if (bytes_equal(field.path, bytes_of(GB_PATH_EVENT_ID)))
        return (GbDatum){.integer = event->id};
    if (bytes_equal(field.path, bytes_of(GB_PATH_INGEST_TIME)))
        return (GbDatum){.integer = event->ingest_time};
    return value_read(arena, value_in_event(arena, event, field.path), field.reading);
}

static GbTruths test_row(void *context, const GbExpr *atom)
{
    const Row *row = context;
    return atom_test(atom, sealed_read(row->arena, row->sealed, row->row, *atom_field(atom)));
}

size_t sealed_count_matches(const Sealed *sealed, size_t first, size_t end, const GbExpr *filter)
{
    size_t matches = 0;
    Row row = {arena_create(), sealed, first};
    for (; row.row < end; row.row++)
        matches += predicate_truths(filter, test_row, &row) == GB_TRUE;
    arena_destroy(row.arena);
    return matches;
}

static void check_verdict(const Sealed *sealed, size_t first, size_t end, const GbExpr *filter,
                          GbVerdict verdict)
{
    if (verdict != GB_MATCH_SOME) {
        assert_int_equal(sealed_count_matches(sealed, first, end, filter),
                         verdict == GB_MATCH_ALL ? end - first : 0);
    }
}

const char *shelf_verdicts(Shelf *shelf, const Sealed *sealed, const GbExpr *filter)
{
    GbVerdict whole = summary_verdict(shelf->arena, &sealed->ref, filter);
    const GbVerdict *blocks = shelf_prune(shelf, &sealed->ref, 1, filter)->blocks;
    const uint32_t *starts = sealed->pivot->block_starts;
    char *letters = ARENA_ARRAY(shelf->arena, char, sealed->ref.block_count + 1);

    for (size_t block = 0; block < sealed->ref.block_count; block++) {
        check_verdict(sealed, starts[block], starts[block + 1], filter, blocks[block]);
        assert_true(whole == GB_MATCH_SOME || whole == blocks[block]);
        letters[block] = "-sA"[blocks[block]];
    }
    return letters;
}

const GbSynopsisReport *sealed_report(const Sealed *sealed, const char *path)
{
    for (size_t i = 0; i < sealed->synopses.summary_count; i++) {
        if (bytes_equal(sealed->synopses.summaries[i].path, bytes_of(path)))
            return &sealed->synopses.reports[i];
    }
    return NULL;
}
