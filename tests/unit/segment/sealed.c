#include "sealed.h"

#include "common/limits.h"

typedef struct {
    Sealed sealed;
    void *scratch;
} Fixture;

int sealed_setup(void **state)
{
    scratch_setup(state);
    Scratch *scratch = *state;
    Fixture *fixture = ARENA_NEW(scratch->arena, Fixture);
    fixture->scratch = scratch;

    GbError error;
    Sealed *sealed = &fixture->sealed;
    sealed->arena = scratch->arena;
    sealed->store = store_open(scratch_path(scratch, "store"), &error);
    assert_done(sealed->store, &error);
    sealed->cache = cache_open(sealed->store, scratch_path(scratch, "cache"), GB_GIB, &error);
    assert_done(sealed->cache, &error);

    *state = fixture;
    return 0;
}

int sealed_teardown(void **state)
{
    Fixture *fixture = *state;
    cache_close(fixture->sealed.cache);
    store_close(fixture->sealed.store);

    *state = fixture->scratch;
    return scratch_teardown(state);
}

static GbPivot *pivot_in_order(GbArena *arena, const GbEvents *events, size_t block_rows)
{
    size_t count = events_count(events);
    GbEventRef *rows = ARENA_ARRAY(arena, GbEventRef, count);
    for (uint32_t i = 0; i < count; i++) {
        rows[i] = (GbEventRef){events->times.items[i], SEALED_FIRST_ID + i, SEALED_INGEST_TIME,
                               events, i};
    }

    size_t block_count = (count + block_rows - 1) / block_rows;
    uint32_t *starts = ARENA_ARRAY(arena, uint32_t, block_count + 1);
    for (size_t i = 0; i <= block_count; i++)
        starts[i] = (uint32_t)GB_MIN(i * block_rows, count);
    return pivot_build(arena, rows, starts, block_count);
}

const char *sealed_store(Sealed *sealed, GbBytes object)
{
    GbError error;
    const char *key = arena_printf(sealed->arena, "%zu.parquet", sealed->object_count++);
    assert_done(store_put(sealed->store, key, object, &sealed->io, &error), &error);
    return key;
}

void sealed_write(Sealed *sealed, const GbEvents *events, size_t block_rows, double column_share)
{
    GbArena *arena = sealed->arena;
    sealed->pivot = pivot_in_order(arena, events, block_rows);

    int32_t *field_ids = ARENA_ARRAY(arena, int32_t, sealed->pivot->field_count);
    for (size_t i = 0; i < sealed->pivot->field_count; i++)
        field_ids[i] = (int32_t)i + 1;

    GbError error;
    GbSegmentOptions options = {
        {"main", "logs", 7, 1}, NULL, field_ids, {.min_share = column_share, .max_count = 16}, 3};
    assert_done(segment_write(arena, sealed->pivot, &options, &sealed->written, &error), &error);

    GbBytes object = sealed->written.object;
    GbBytes index = {object.data + sealed->written.index.offset, sealed->written.index.length};
    assert_true(hash64(index) == sealed->written.index.checksum);
    sealed->index = segment_index_decode(arena, sealed_store(sealed, object), index, &error);
    assert_done(sealed->index, &error);
}

GbBlock *sealed_open(Sealed *sealed, GbArena *arena, size_t block)
{
    return block_open_sealed(arena, sealed->index, block, sealed->cache, &sealed->io);
}

GbDatum vector_datum(const GbVector *vector, GbReading reading, size_t position)
{
    size_t entry = vector->codes ? vector->codes[position] : position;
    assert_true(entry < vector->entry_count);

    GbDatum datum = {.is_null = vector->nulls && vector->nulls[entry]};
    GbType type = reading_type(reading);
    if (type == GB_TYPE_TEXT || type == GB_TYPE_JSON)
        datum.text = vector->texts[entry];
    else if (type == GB_TYPE_DOUBLE)
        datum.real = vector->reals[entry];
    else
        datum.integer = vector->integers[entry];
    return datum;
}
