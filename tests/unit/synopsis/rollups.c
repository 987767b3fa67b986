/* The stored form of a rollup's cells. The SQL tests compare its answers with a heap table's. */
#include <zstd.h>

#include "atoms.h"
#include "synopsis/kinds/rollup/cells.h"

static const char events[] = "{\"s\":\"ok\",\"n\":3}\n{\"s\":\"ok\",\"n\":-1}\n{\"n\":\"x\"}\n"
                             "{\"s\":1.50,\"n\":7}\n";

static const char golden_content[] =
    "02808082e288d2a306808082e288d2a30601808082e288d2a306808082e288d2a306a0f63b000002"
    "0101030004226f6b2204312e353001000200010004000e01000e06000e";

typedef struct {
    Sealed sealed;
    GbStoredRollup stored;
    GbBytes frame;
    GbBuffer content;
} Built;

static Built build(Shelf *shelf)
{
    GbArena *arena = shelf->arena;
    GbRollup rollup = {.name = bytes_of("r"), .grain = GB_HOUR};
    ARRAY_PUSH(arena, &rollup.dimensions, bytes_of("/s"));
    ARRAY_PUSH(arena, &rollup.measures, (GbField){bytes_of("/n"), GB_READ_BIGINT});
    ARRAY_PUSH(arena, &shelf->policy.rollups, rollup);

    Built built = {shelf_seal(shelf, sample_events(arena, events), 3), .content.arena = arena};
    GbQuery count = {.aggregates = true};
    assert_true(rollup_choose(arena, &built.sealed.ref, &count, &built.stored));

    GbExtent cells = built.stored.cells;
    built.frame = (GbBytes){built.sealed.object.data + cells.offset, cells.length};
    size_t size = ZSTD_getFrameContentSize(built.frame.data, built.frame.length);
    built.content.length = ZSTD_decompress(buffer_reserve(&built.content, size), size,
                                           built.frame.data, built.frame.length);
    return built;
}

static const GbCells *decode(GbArena *arena, const Built *built, GbBytes content)
{
    size_t room = ZSTD_compressBound(content.length);
    char *frame = arena_alloc(arena, room, 1);
    size_t length = ZSTD_compress(frame, room, content.data, content.length, 1);
    return cells_decode(arena, &built->stored, &built->sealed.ref, (GbBytes){frame, length});
}

static void cells_have_these_bytes_and_figures(void **state)
{
    Shelf *shelf = *state;
    Built built = build(shelf);
    assert_string_equal(hash_hex(shelf->arena, built.content.data, built.content.length),
                        golden_content);

    const GbCells *cells = decode(shelf->arena, &built, buffer_bytes(&built.content));
    assert_int_equal(cells->count, 3);
    assert_int_equal(cells->rows[0], 2);
    assert_int_equal(cells->measures[0].figures[GB_CELL_TOTAL][0].integer, 2);
    assert_int_equal(cells->measures[0].figures[GB_CELL_LEAST][0].integer, -1);
    assert_true(cells->measures[0].nulls[1]);
    assert_int_equal(cells->dimensions[0].values.items[cells->dimensions[0].codes[2]].scale, 2);
}

static void cells_that_are_cut_or_changed_are_refused_or_stay_in_bounds(void **state)
{
    Shelf *shelf = *state;
    Built built = build(shelf);
    GbBytes content = buffer_bytes(&built.content);

    for (size_t place = 0; place < content.length; place++) {
        assert_null(decode(shelf->arena, &built, (GbBytes){content.data, place}));

        GbBytes changed = arena_copy(shelf->arena, content);
        ((char *)changed.data)[place] ^= 0x45;
        const GbCells *cells = decode(shelf->arena, &built, changed);
        for (size_t cell = 0; cells && cell < cells->count; cell++)
            assert_true(cells->dimensions[0].codes[cell] < cells->dimensions[0].values.count);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELF_TEST(cells_have_these_bytes_and_figures),
        SHELF_TEST(cells_that_are_cut_or_changed_are_refused_or_stay_in_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
