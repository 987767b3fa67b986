/* A synopsis that is damaged, cut short, missing or too new changes no answer, and is reported. */
#include "atoms.h"

enum {
    FILTERS = 150,
};

static Sealed seal_sample(Shelf *shelf, uint64_t seed)
{
    shelf_decree(shelf, "/mixed", GB_FIELD_TEXT);
    return shelf_seal(shelf, sample_random_events(shelf->arena, &(GbRandom){seed}, 200), 10);
}

/* Checks the verdicts against the rows; gives the number of filters that met something unusable. */
static size_t count_reports(Shelf *shelf, const Sealed *sealed)
{
    GbRandom random = {3};
    size_t reports = 0;
    for (size_t i = 0; i < FILTERS; i++) {
        const GbExpr *filter = random_filter(shelf->arena, &random, sealed, 2);
        shelf_verdicts(shelf, sealed, filter);
        reports += shelf_prune(shelf, &sealed->ref, 1, filter)->unusable;
    }
    return reports;
}

static void a_damaged_object_only_costs_pruning(void **state)
{
    Shelf *shelf = *state;
    Sealed sealed = seal_sample(shelf, 1);
    GbBytes object = sealed.object;
    assert_int_equal(count_reports(shelf, &sealed), 0);

    char *flipped = (char *)arena_copy(shelf->arena, object).data;
    for (size_t i = 0; i < object.length; i += 700)
        flipped[i] ^= 4;

    const char *keys[] = {
        shelf_put(shelf, (GbBytes){flipped, object.length}),
        shelf_put(shelf, (GbBytes){object.data, object.length / 2}),
        shelf_put(shelf, (GbBytes){ARENA_ARRAY(shelf->arena, char, object.length), object.length}),
        shelf_put(shelf, seal_sample(shelf, 2).object),
        "missing.synopsis",
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        sealed.ref.synopsis_key = keys[i];
        assert_true(count_reports(shelf, &sealed) > 0);
    }
}

typedef void Spoiler(GbArena *arena, GbFieldSummary *summary, size_t number);

static void flip_a_bit(GbArena *arena, GbFieldSummary *summary, size_t number)
{
    summary->summary = arena_copy(arena, summary->summary);
    ((char *)summary->summary.data)[hash64_mix(number) % summary->summary.length] ^= 1;
}

static void cut_short(GbArena *arena, GbFieldSummary *summary, size_t number)
{
    (void)arena;
    summary->summary.length = hash64_mix(number) % summary->summary.length;
}

static void raise_version(GbArena *arena, GbFieldSummary *summary, size_t number)
{
    (void)number;
    summary->summary = arena_copy(arena, summary->summary);
    ((char *)summary->summary.data)[0]++;
}

static void lose(GbArena *arena, GbFieldSummary *summary, size_t number)
{
    summary->path = bytes_of(arena_printf(arena, "/lost%zu", number));
}

static void a_damaged_summary_only_costs_pruning(void **state)
{
    static Spoiler *const spoilers[] = {flip_a_bit, cut_short, raise_version, lose};
    Shelf *shelf = *state;
    Sealed sealed = seal_sample(shelf, 1);
    size_t count = sealed.ref.summary_count;
    GbFieldSummary *spoiled = ARENA_ARRAY(shelf->arena, GbFieldSummary, count);
    sealed.ref.summaries = spoiled;

    /* Every other summary, so that a lost one meets a sound one for the sparse paths. */
    for (size_t round = 0; round < 2 * COUNT_OF(spoilers); round++) {
        memcpy(spoiled, sealed.synopses.summaries, count * sizeof(*spoiled));
        for (size_t i = round % 2; i < count; i += 2)
            spoilers[round / 2](shelf->arena, &spoiled[i], i);
        assert_true(count_reports(shelf, &sealed) > 0);
    }
}

static void a_segment_without_summaries_is_judged_by_its_times(void **state)
{
    Shelf *shelf = *state;
    GbArena *arena = shelf->arena;
    Sealed sealed = seal_sample(shelf, 1);
    sealed.ref.summary_count = 0;

    const GbExpr *later =
        combine(arena, GB_OP_GREATER, field_at(arena, "@event_time", GB_READ_TIME),
                expr_constant(arena, GB_TYPE_TIME, (GbDatum){.integer = sealed.ref.max_time}));
    assert_int_equal(summary_verdict(arena, &sealed.ref, later), GB_MATCH_NONE);
    assert_int_equal(summary_verdict(arena, &sealed.ref, NULL), GB_MATCH_ALL);
    assert_int_equal(
        summary_verdict(arena, &sealed.ref, field_at(arena, "/nowhere", GB_READ_EXISTS)),
        GB_MATCH_SOME);

    GbValueCounts counts;
    assert_false(summary_value_counts(arena, &sealed.ref,
                                      (GbField){bytes_of("/level"), GB_READ_TEXT}, &counts));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELF_TEST(a_damaged_object_only_costs_pruning),
        SHELF_TEST(a_damaged_summary_only_costs_pruning),
        SHELF_TEST(a_segment_without_summaries_is_judged_by_its_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
