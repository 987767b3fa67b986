/* For every kind: none and all are never wrong, whatever the values and the filter. */
#include "atoms.h"

enum {
    SEGMENTS = 12,
    FILTERS = 400,
};

typedef struct {
    size_t none;
    size_t all;
} Decided;

/*
 * To the sample's NULLs, -0 and mixed types, this adds integers past 2^53, and text of several
 * words in several scripts and cases, some of it too long for a bound or a dictionary.
 */
static GbEvents *draw_events(GbArena *arena, GbRandom *random, size_t count)
{
    static const char *const words[] = {
        "disk",   "DISK",        "İstanbul", "istanbul", "Kelvin", "\u212aelvin",
        "straße", "STRA\u1e9eE", "ΟΔΟΣ",     "οδος",     "Ошибка", "ОШИБКА",
        "日本語", "ǅungla",      "𐐀𐐨",       "a",        "404",
    };
    GbBuffer lines = {.arena = arena};

    for (size_t i = 0; i < count; i++) {
        const char *event = sample_random_ndjson(arena, random, 1);
        buffer_printf(
            &lines, "{\"big\":90071992547409%02d,\"text\":\"%s", (int)random_below(random, 100),
            random_below(random, 3) ? "" : "a shared start that is longer than any bound ");
        for (uint64_t left = random_below(random, i == 100 ? 400 : 5); left > 0; left--)
            buffer_printf(&lines, "%s ", words[random_below(random, COUNT_OF(words))]);
        buffer_printf(&lines, "%d\"%s%s", (int)random_below(random, 1000),
                      event[1] == '}' ? "" : ",", event + 1);
    }
    return sample_events(arena, buffer_string(&lines));
}

/* The same events and filters each time, with every field in `role`, or as the policy chooses. */
static Decided check_role(Shelf *shelf, GbFieldRole role)
{
    static const size_t block_sizes[] = {1, 3, 7, 16, 500};
    GbRandom random = {7};
    Decided decided = {0};

    for (size_t segment = 0; segment < SEGMENTS; segment++) {
        GbEvents *events = draw_events(shelf->arena, &random, 1 + random_below(&random, 150));
        shelf->policy.decrees.count = 0;
        for (size_t i = 0; role != GB_FIELD_ROLE_COUNT && i < events->paths.strings.count; i++)
            shelf_decree(shelf, arena_copy(shelf->arena, events->paths.strings.items[i]).data,
                         role);
        Sealed sealed = shelf_seal(shelf, events, block_sizes[segment % COUNT_OF(block_sizes)]);

        for (size_t i = 0; i < FILTERS; i++) {
            const GbExpr *filter = random_filter(shelf->arena, &random, &sealed, 3);
            for (const char *letter = shelf_verdicts(shelf, &sealed, filter); *letter; letter++) {
                decided.none += *letter == '-';
                decided.all += *letter == 'A';
            }
        }
    }
    return decided;
}

static void assert_decides_more(Shelf *shelf, GbFieldRole role, GbFieldRole baseline)
{
    Decided less = check_role(shelf, baseline);
    Decided more = check_role(shelf, role);
    assert_true(more.none > less.none);
    assert_true(more.all > less.all);
}

static void ranges_are_never_wrong(void **state)
{
    assert_decides_more(*state, GB_FIELD_METRIC, GB_FIELD_NONE);
}

static void dictionaries_are_never_wrong(void **state)
{
    assert_decides_more(*state, GB_FIELD_DIMENSION, GB_FIELD_METRIC);
}

static void sparse_filters_are_never_wrong(void **state)
{
    assert_decides_more(*state, GB_FIELD_SPARSE, GB_FIELD_NONE);
}

static void the_chosen_kinds_are_never_wrong(void **state)
{
    assert_decides_more(*state, GB_FIELD_ROLE_COUNT, GB_FIELD_NONE);
}

static void equality_filters_are_never_wrong(void **state)
{
    assert_true(check_role(*state, GB_FIELD_IDENTIFIER).none >
                check_role(*state, GB_FIELD_METRIC).none);
}

static void gram_filters_are_never_wrong(void **state)
{
    Shelf *shelf = *state;
    shelf->policy.text_max_share = 100;
    shelf->policy.text_bits_per_gram = 16;
    assert_true(check_role(shelf, GB_FIELD_TEXT).none > check_role(shelf, GB_FIELD_METRIC).none);
}

static void crowded_filters_are_never_wrong(void **state)
{
    Shelf *shelf = *state;
    shelf->policy.identifier_bits = 4;
    shelf->policy.sparse_bits = 6;
    shelf->policy.text_bits_per_gram = 1;
    shelf->policy.max_fields = 5;
    assert_true(check_role(shelf, GB_FIELD_ROLE_COUNT).none > 0);
}

static void check_value_counts(GbArena *arena, const Sealed *sealed, GbField field,
                               const GbValueCounts *counts)
{
    const GbExpr *column = expr_field(arena, field);
    uint64_t total = 0;
    for (size_t i = 0; i < counts->count; i++) {
        const GbExpr *same = counts->values[i].is_null
                                 ? expr_unary(arena, GB_OP_IS_NULL, GB_TYPE_BOOLEAN, column)
                                 : expr_in(arena, column, &counts->values[i], 1);
        assert_int_equal(counts->rows[i],
                         sealed_count_matches(sealed, 0, sealed->ref.row_count, same));
        total += counts->rows[i];
    }
    assert_int_equal(total, sealed->ref.row_count);
}

static void value_counts_are_exact(void **state)
{
    Shelf *shelf = *state;
    GbRandom random = {11};
    size_t known = 0;

    for (size_t segment = 0; segment < SEGMENTS; segment++) {
        Sealed sealed =
            shelf_seal(shelf, draw_events(shelf->arena, &random, 1 + (segment * 20)), 16);
        for (size_t i = 0; i < 50; i++) {
            GbField field = random_field(&random, &sealed);
            GbValueCounts counts;
            if (reading_type(field.reading) != GB_TYPE_JSON &&
                summary_value_counts(shelf->arena, &sealed.ref, field, &counts)) {
                check_value_counts(shelf->arena, &sealed, field, &counts);
                known++;
            }
        }
    }
    assert_true(known > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELF_TEST(ranges_are_never_wrong),           SHELF_TEST(sparse_filters_are_never_wrong),
        SHELF_TEST(the_chosen_kinds_are_never_wrong), SHELF_TEST(equality_filters_are_never_wrong),
        SHELF_TEST(gram_filters_are_never_wrong),     SHELF_TEST(crowded_filters_are_never_wrong),
        SHELF_TEST(dictionaries_are_never_wrong),     SHELF_TEST(value_counts_are_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
