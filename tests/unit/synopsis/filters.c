/* What each kind prunes, and what it reads to do so. */
#include <inttypes.h>

#include "atoms.h"

enum {
    BLOCK_ROWS = 2000,
    ROWS = 4 * BLOCK_ROWS,
    PAGE = 2048,
};

static const char *id_of(GbArena *arena, size_t row)
{
    return arena_printf(arena, "%016" PRIx64, hash64_mix(row + 1));
}

static Sealed seal_logs(Shelf *shelf)
{
    static const char *const remarks[] = {"", " Échec ΟΔΟΣ", " 磁盘已满", " OOM"};
    GbBuffer lines = {.arena = shelf->arena};
    for (size_t row = 0; row < ROWS; row++) {
        size_t block = row / BLOCK_ROWS;
        bool is_special = row % BLOCK_ROWS == 77;
        buffer_printf(&lines, "{\"id\":\"%s\",\"load\":%zu.5,\"level\":\"%s\",",
                      id_of(shelf->arena, row), (block * 5000) + (hash64_mix(row) % 5000),
                      block == 2 || row == 0 ? "warn" : "info");
        buffer_printf(&lines,
                      "\"note\":\"sent parcel %08d to its owner%s\",\"tags\":{\"k%zu\":%zu}}\n",
                      (int)(hash64_mix(~row) % 100000000), is_special ? remarks[block] : "",
                      is_special ? 900 + block : row % 100, row);
    }
    return shelf_seal(shelf, sample_events(shelf->arena, buffer_string(&lines)), BLOCK_ROWS);
}

#define ASSERT_VERDICTS(filter, letters)                                                           \
    assert_string_equal(shelf_verdicts(shelf, &sealed, filter), letters)

static void ranges_and_dictionaries_settle_blocks(void **state)
{
    Shelf *shelf = *state;
    GbArena *arena = shelf->arena;
    Sealed sealed = seal_logs(shelf);

    const GbExpr *heavy = combine(arena, GB_OP_GREATER, field_at(arena, "/load", GB_READ_DOUBLE),
                                  expr_constant(arena, GB_TYPE_DOUBLE, (GbDatum){.real = 12000}));
    ASSERT_VERDICTS(heavy, "--sA");
    ASSERT_VERDICTS(compare_text(arena, "/level", GB_OP_EQUAL, "warn"), "s-A-");
    ASSERT_VERDICTS(like(arena, "/level", "%NF%", true), "sA-A");
    ASSERT_VERDICTS(combine(arena, GB_OP_OR, heavy, like(arena, "/level", "w%", false)), "s-AA");
    ASSERT_VERDICTS(compare_integer(arena, "@event_id", GB_OP_LESS, BLOCK_ROWS + 1), "As--");
}

static void what_the_summary_decides_costs_no_read(void **state)
{
    Shelf *shelf = *state;
    GbArena *arena = shelf->arena;
    Sealed sealed = seal_logs(shelf);

    const GbExpr *fatal = compare_text(arena, "/level", GB_OP_EQUAL, "fatal");
    ASSERT_VERDICTS(combine(arena, GB_OP_AND, like(arena, "/note", "%parcel%", false), fatal),
                    "----");
    assert_int_equal(shelf->io.bytes_read, 0);
}

static void an_id_is_one_short_read(void **state)
{
    Shelf *shelf = *state;
    GbArena *arena = shelf->arena;
    Sealed sealed = seal_logs(shelf);

    ASSERT_VERDICTS(compare_text(arena, "/id", GB_OP_EQUAL, id_of(arena, 4321)), "--s-");
    assert_int_equal(shelf->io.requests, 1);
    assert_uint_in_range(shelf->io.bytes_read, 1, 2 * PAGE);

    for (size_t row = 0; row < ROWS; row++) {
        const GbExpr *filter = compare_text(arena, "/id", GB_OP_EQUAL, id_of(arena, row));
        assert_int_equal(shelf_prune(shelf, &sealed.ref, 1, filter)->blocks[row / BLOCK_ROWS],
                         GB_MATCH_SOME);
    }

    GbDatum ids[] = {{.text = bytes_of(id_of(arena, 1))},
                     {.text = bytes_of(id_of(arena, ROWS - 1))}};
    ASSERT_VERDICTS(expr_in(arena, field_at(arena, "/id", GB_READ_TEXT), ids, 2), "s--s");
    ASSERT_VERDICTS(compare_text(arena, "/id", GB_OP_NOT_EQUAL, id_of(arena, 1)), "sAAA");
}

static void an_and_stops_reading_once_it_is_false(void **state)
{
    Shelf *shelf = *state;
    GbArena *arena = shelf->arena;
    Sealed sealed = seal_logs(shelf);

    const GbExpr *no_id = compare_text(arena, "/id", GB_OP_EQUAL, id_of(arena, ROWS));
    ASSERT_VERDICTS(no_id, "----");
    uint64_t alone = shelf->io.bytes_read;
    ASSERT_VERDICTS(combine(arena, GB_OP_AND, like(arena, "/note", "%parcel%", false), no_id),
                    "----");
    assert_int_equal(shelf->io.bytes_read, alone);
}

static void grams_find_any_substring(void **state)
{
    Shelf *shelf = *state;
    GbArena *arena = shelf->arena;
    shelf->policy.text_bits_per_gram = 8;
    shelf->policy.text_max_share = 1;
    Sealed sealed = seal_logs(shelf);

    const char *number =
        arena_printf(arena, "%%%08d%%", (int)(hash64_mix(~(size_t)7000) % 100000000));
    ASSERT_VERDICTS(like(arena, "/note", number, false), "---s");
    ASSERT_VERDICTS(like(arena, "/note", "%ner éCHEC οδοσ", true), "-s--");
    ASSERT_VERDICTS(like(arena, "/note", "%盘已满%", false), "--s-");
    ASSERT_VERDICTS(like(arena, "/note", "sent%r oom", true), "---s");
    ASSERT_VERDICTS(like(arena, "/note", "%owner its to%", false), "----");
    ASSERT_VERDICTS(like(arena, "/note", "%o_t%", false), "ssss");
    ASSERT_VERDICTS(compare_text(arena, "/note", GB_OP_EQUAL, "sent parcel away"), "----");
}

static void sparse_keys_prune_by_presence_and_value(void **state)
{
    Shelf *shelf = *state;
    GbArena *arena = shelf->arena;
    Sealed sealed = seal_logs(shelf);

    const GbExpr *exists = field_at(arena, "/tags/k901", GB_READ_EXISTS);
    ASSERT_VERDICTS(exists, "-s--");
    ASSERT_VERDICTS(expr_unary(arena, GB_OP_NOT, GB_TYPE_BOOLEAN, exists), "AsAA");
    ASSERT_VERDICTS(field_at(arena, "/tags", GB_READ_EXISTS), "ssss");
    ASSERT_VERDICTS(compare_text(arena, "/tags", GB_OP_EQUAL, "[1]"), "----");
    ASSERT_VERDICTS(compare_integer(arena, "/tags/k902", GB_OP_GREATER, 0), "--s-");
    ASSERT_VERDICTS(compare_integer(arena, "/tags/k5", GB_OP_EQUAL, 6105), "---s");
    ASSERT_VERDICTS(compare_text(arena, "/tags/k5", GB_OP_EQUAL, "105"), "s---");
    ASSERT_VERDICTS(compare_text(arena, "/tags/k6", GB_OP_EQUAL, "105"), "----");
}

static void what_lies_inside_a_deep_leaf_is_not_judged(void **state)
{
    Shelf *shelf = *state;
    const char *event = "{\"a\":{\"a\":{\"a\":{\"a\":{\"a\":{\"a\":{\"a\":{\"a\":{\"a\":1}}}}}}}}}";
    Sealed sealed = shelf_seal(shelf, sample_events(shelf->arena, event), 1);

    ASSERT_VERDICTS(compare_integer(shelf->arena, "/a/a/a/a/a/a/a/a/a", GB_OP_EQUAL, 1), "s");
    ASSERT_VERDICTS(field_at(shelf->arena, "", GB_READ_EXISTS), "s");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELF_TEST(ranges_and_dictionaries_settle_blocks),
        SHELF_TEST(what_the_summary_decides_costs_no_read),
        SHELF_TEST(an_id_is_one_short_read),
        SHELF_TEST(an_and_stops_reading_once_it_is_false),
        SHELF_TEST(grams_find_any_substring),
        SHELF_TEST(sparse_keys_prune_by_presence_and_value),
        SHELF_TEST(what_lies_inside_a_deep_leaf_is_not_judged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
