/* The level above the segment. */
#include <inttypes.h>

#include "atoms.h"
#include "synopsis/merge.h"

enum {
    SEGMENTS = 24,
    BLOCKS = 4,
};

typedef struct {
    Sealed sealed[SEGMENTS];
    GbSegmentRef refs[SEGMENTS];
} Dataset;

/* Of very different sizes, and together more than one stretch of a merge. */
static size_t rows_in(size_t segment)
{
    return segment % 3 == 0 ? 12000 : 40 * segment;
}

static const char *id_of(GbArena *arena, size_t segment, size_t row)
{
    return arena_printf(arena, "%016" PRIx64, hash64_mix((segment << 32) + row + 1));
}

static const GbExpr *find_id(Shelf *shelf, size_t segment, size_t row)
{
    return compare_text(shelf->arena, "/id", GB_OP_EQUAL, id_of(shelf->arena, segment, row));
}

static Dataset *seal_ids(Shelf *shelf)
{
    Dataset *dataset = ARENA_NEW(shelf->arena, Dataset);
    for (size_t i = 0; i < SEGMENTS; i++) {
        GbBuffer lines = {.arena = shelf->arena};
        for (size_t row = 0; row < rows_in(i); row++)
            buffer_printf(&lines, "{\"id\":\"%s\"}\n", id_of(shelf->arena, i, row));

        GbEvents *events = sample_events(shelf->arena, buffer_string(&lines));
        dataset->sealed[i] = shelf_seal(shelf, events, rows_in(i) / BLOCKS);
        dataset->refs[i] = dataset->sealed[i].ref;
    }
    return dataset;
}

static void revise(Sealed *sealed, GbFieldSummary revised)
{
    for (size_t i = 0; i < sealed->synopses.summary_count; i++) {
        if (bytes_equal(sealed->synopses.summaries[i].path, revised.path))
            sealed->synopses.summaries[i] = revised;
    }
}

static void merge(Shelf *shelf, Dataset *dataset, size_t count, const char *key, bool stores_it)
{
    GbGroup group;
    GbError error;
    assert_done(group_merge(shelf->arena, shelf->store, dataset->refs, count, key, &group,
                            &shelf->io, &error),
                &error);
    if (stores_it)
        assert_done(store_put(shelf->store, key, group.object, &shelf->io, &error), &error);

    for (size_t i = 0; i < group.summaries.count; i++) {
        for (size_t segment = 0; segment < count; segment++) {
            if (dataset->refs[segment].id == group.summaries.items[i].segment_id)
                revise(&dataset->sealed[segment], group.summaries.items[i].summary);
        }
    }
}

/* Looks up an id, which must be found; gives the number of blocks left. */
static size_t look_up(Shelf *shelf, const Dataset *dataset, size_t segment, size_t row,
                      bool *unusable)
{
    GbBlockVerdicts *verdicts =
        shelf_prune(shelf, dataset->refs, SEGMENTS, find_id(shelf, segment, row));
    assert_int_equal(verdicts[segment].blocks[row / (rows_in(segment) / BLOCKS)], GB_MATCH_SOME);

    size_t left = 0;
    *unusable = false;
    for (size_t i = 0; i < SEGMENTS; i++) {
        *unusable |= verdicts[i].unusable;
        for (size_t block = 0; block < BLOCKS; block++)
            left += verdicts[i].blocks[block] != GB_MATCH_NONE;
    }
    return left;
}

static void one_read_answers_for_a_group(void **state)
{
    Shelf *shelf = *state;
    Dataset *dataset = seal_ids(shelf);
    merge(shelf, dataset, 8, "replaced", false);
    merge(shelf, dataset, SEGMENTS, "group", true);

    bool unusable = false;
    assert_int_equal(look_up(shelf, dataset, 6, 5000, &unusable), 1);
    assert_uint_in_range(shelf->io.requests, 2, 3);

    for (size_t segment = 0; segment < SEGMENTS; segment++) {
        for (size_t row = 0; row < rows_in(segment); row += 37) {
            assert_uint_in_range(look_up(shelf, dataset, segment, row, &unusable), 1, 2);
            assert_false(unusable);
        }
    }
}

static void without_its_group_a_segment_uses_its_own_filter(void **state)
{
    Shelf *shelf = *state;
    Dataset *dataset = seal_ids(shelf);
    merge(shelf, dataset, SEGMENTS, "missing", false);

    bool unusable = false;
    assert_int_equal(look_up(shelf, dataset, 6, 5000, &unusable), 1);
    assert_true(unusable);
}

static void a_damaged_filter_is_left_out_of_the_group(void **state)
{
    Shelf *shelf = *state;
    Dataset *dataset = seal_ids(shelf);
    GbBytes damaged = arena_copy(shelf->arena, dataset->sealed[6].object);
    ((char *)damaged.data)[damaged.length / 2] ^= 1;
    dataset->refs[6].synopsis_key = shelf_put(shelf, damaged);
    dataset->refs[9].synopsis_key = "missing";
    merge(shelf, dataset, SEGMENTS, "group", true);

    bool unusable = false;
    for (size_t row = 0; row < rows_in(6); row += 11) {
        look_up(shelf, dataset, 6, row, &unusable);
        look_up(shelf, dataset, 9, row, &unusable);
        assert_true(unusable);
    }
}

static void groups_are_never_wrong(void **state)
{
    Shelf *shelf = *state;
    GbRandom random = {5};
    shelf_decree(shelf, "/mixed", GB_FIELD_IDENTIFIER);
    shelf_decree(shelf, "/a", GB_FIELD_IDENTIFIER);

    Dataset *dataset = ARENA_NEW(shelf->arena, Dataset);
    for (size_t i = 0; i < SEGMENTS; i++) {
        dataset->sealed[i] = shelf_seal(shelf, sample_random_events(shelf->arena, &random, 30), 10);
        dataset->refs[i] = dataset->sealed[i].ref;
    }
    merge(shelf, dataset, SEGMENTS, "group", true);

    for (size_t i = 0; i < 500; i++) {
        const GbExpr *filter =
            random_filter(shelf->arena, &random, &dataset->sealed[i % SEGMENTS], 2);
        const GbBlockVerdicts *together = shelf_prune(shelf, dataset->refs, SEGMENTS, filter);
        for (size_t segment = 0; segment < SEGMENTS; segment++) {
            const char *alone = shelf_verdicts(shelf, &dataset->sealed[segment], filter);
            for (size_t block = 0; alone[block]; block++)
                assert_int_equal("-sA"[together[segment].blocks[block]], alone[block]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELF_TEST(one_read_answers_for_a_group),
        SHELF_TEST(without_its_group_a_segment_uses_its_own_filter),
        SHELF_TEST(a_damaged_filter_is_left_out_of_the_group),
        SHELF_TEST(groups_are_never_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
