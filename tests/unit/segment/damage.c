#include "../event/sample.h"
#include "sealed.h"

#include "event/path.h"
#include "segment/layout.h"

static char *copy_of(GbArena *arena, GbBytes bytes)
{
    return memcpy(arena_alloc(arena, bytes.length, 1), bytes.data, bytes.length);
}

static void flip_bit(char *bytes, size_t bit)
{
    bytes[bit / 8] = (char)(bytes[bit / 8] ^ (1 << (bit % 8)));
}

static void seal_sample(Sealed *sealed, size_t count)
{
    GbRandom random = {5};
    sealed_write(sealed, sample_random_events(sealed->arena, &random, count), count, 0.2);
}

static GbBytes bytes_at(const Sealed *sealed, GbExtent extent)
{
    return (GbBytes){sealed->written.object.data + extent.offset, extent.length};
}

/* Reads every chunk and looks at every value. The only failure allowed is GB_ERROR_CORRUPT. */
static bool read_everything(Sealed *sealed, GbArena *arena, const GbSegmentIndex *index)
{
    static const char *const paths[] = {"", GB_PATH_EVENT_ID, GB_PATH_INGEST_TIME, "/tags", "/id"};
    GbBlock *block = block_open_sealed(arena, index, 0, sealed->cache, &sealed->io);
    GbRows rows = {segment_block_info(index, 0).row_count, NULL};

    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        GbField field = {bytes_of(paths[i]), GB_READ_PATH_TEXT};
        GbVector vector;
        GbError error;
        if (!block_read(arena, block, field, rows, &vector, &error)) {
            assert_int_equal(error.kind, GB_ERROR_CORRUPT);
            return false;
        }
        for (size_t row = 0; row < rows.count; row++)
            arena_copy(arena, vector_datum(&vector, field.reading, row).text);
    }
    return true;
}

static void a_checksum_catches_a_flipped_bit_in_any_chunk(void **state)
{
    Sealed *sealed = *state;
    seal_sample(sealed, 50);
    GbSegmentIndex index = *sealed->index;
    assert_true(read_everything(sealed, sealed->arena, &index));

    for (size_t i = 0; i < index.chunk_count; i++) {
        const GbChunkEntry *chunk = &index.blocks[0].chunks[i];
        char *object = copy_of(sealed->arena, sealed->written.object);
        flip_bit(object, ((chunk->extent.offset + chunk->extent.length) * 8) - 1);

        index.key = sealed_store(sealed, (GbBytes){object, sealed->written.object.length});
        assert_int_equal(read_everything(sealed, sealed->arena, &index), !chunk->shape.value_count);
    }
}

/* Stores damaged copies of a chunk after the file, with checksums that vouch for them. */
static size_t count_refusals(Sealed *sealed, size_t chunk, bool truncates)
{
    enum {
        COPIES = 250,
    };
    GbExtent *extent = &sealed->index->blocks[0].chunks[chunk].extent;
    GbExtent original = *extent;
    GbRandom random = {chunk};

    GbBuffer object = {.arena = sealed->arena};
    buffer_append_bytes(&object, sealed->written.object);
    GbExtent copies[COPIES];
    for (size_t i = 0; i < COPIES; i++) {
        size_t start = object.length;
        buffer_append_bytes(&object, bytes_at(sealed, original));
        if (truncates)
            object.length -= 1 + random_below(&random, original.length);
        else
            flip_bit(object.data + start, random_below(&random, original.length * 8));
        copies[i] = extent_since(&object, start);
    }

    GbSegmentIndex index = *sealed->index;
    index.key = sealed_store(sealed, buffer_bytes(&object));
    GbArena *arena = arena_create();
    size_t refusals = 0;
    for (size_t i = 0; i < COPIES; i++) {
        *extent = copies[i];
        refusals += !read_everything(sealed, arena, &index);
        arena_reset(arena);
    }

    arena_destroy(arena);
    *extent = original;
    assert_true(!truncates || refusals == COPIES);
    return refusals;
}

static void damage_behind_a_good_checksum_never_crashes(void **state)
{
    Sealed *sealed = *state;
    seal_sample(sealed, 40);

    for (size_t i = 0; i < sealed->index->chunk_count; i++) {
        if (sealed->index->blocks[0].chunks[i].shape.value_count == 0)
            continue;
        assert_true(count_refusals(sealed, i, false) > 0);
        assert_true(count_refusals(sealed, i, true) > 0);
    }
}

static void a_truncated_index_is_corrupt(void **state)
{
    Sealed *sealed = *state;
    seal_sample(sealed, 20);

    GbBytes bytes = bytes_at(sealed, sealed->written.index);
    while (bytes.length-- > 0) {
        GbError error;
        GbBytes cut = {copy_of(sealed->arena, bytes), bytes.length};
        assert_failed(segment_index_decode(sealed->arena, "k", cut, &error), &error,
                      GB_ERROR_CORRUPT, "the index of segment k is damaged");
    }
}

static void a_flipped_bit_in_the_index_never_crashes(void **state)
{
    Sealed *sealed = *state;
    seal_sample(sealed, 20);
    GbBytes bytes = bytes_at(sealed, sealed->written.index);
    GbArena *arena = arena_create();

    size_t refusals = 0;
    for (size_t bit = 0; bit < bytes.length * 8; bit++) {
        char *copy = copy_of(arena, bytes);
        flip_bit(copy, bit);

        GbError error;
        const GbSegmentIndex *index =
            segment_index_decode(arena, sealed->index->key, (GbBytes){copy, bytes.length}, &error);
        refusals += !index || !read_everything(sealed, arena, index);
        arena_reset(arena);
    }

    arena_destroy(arena);
    assert_true(refusals > bytes.length * 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SEALED_TEST(a_checksum_catches_a_flipped_bit_in_any_chunk),
        SEALED_TEST(damage_behind_a_good_checksum_never_crashes),
        SEALED_TEST(a_truncated_index_is_corrupt),
        SEALED_TEST(a_flipped_bit_in_the_index_never_crashes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
