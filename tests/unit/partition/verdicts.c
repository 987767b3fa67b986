#include "../unit.h"

#include "../synopsis/atoms.h"
#include "partition/partition.h"

enum {
    ROUNDS = 40,
    EVENTS = 120,
    FILTERS = 150,
};

/* Values that one reading or another confuses, beside the general sample. */
static const char *const awkward[] = {
    "200",
    "200.0",
    "\"200\"",
    "\"200.0\"",
    "2e2",
    "\"2e2\"",
    "\"0200\"",
    "0",
    "-0.0",
    "\"-0\"",
    "1.50",
    "1.5",
    "\"1.5\"",
    "1e400",
    "1e-400",
    "true",
    "\"true\"",
    "false",
    "null",
    "\"null\"",
    "\"\"",
    "[]",
    "[200]",
    "\"[]\"",
    "{}",
    "\"{}\"",
    "{\"a\": 200}",
    "\"a\"",
    "9007199254740992",
    "9007199254740993",
    "\"9007199254740993\"",
    "9223372036854775808",
};

static GbEvents *awkward_events(GbArena *arena)
{
    GbBuffer lines = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(awkward); i++)
        buffer_printf(&lines, "{\"k\": %s}\n", awkward[i]);
    buffer_printf(&lines, "{}\n{\"k\": \"%0300d\"}\n{\"k\": \"1.%0300d\"}\n", 7, 0);
    return sample_events(arena, buffer_string(&lines));
}

static GbBytes partition_of(GbArena *arena, const GbLayoutKeys *keys, const GbEventRef *event)
{
    GbBuffer claims = {.arena = arena};
    partition_append_claims(&claims, keys, event);
    return partition_encode(arena, keys, buffer_bytes(&claims));
}

static GbBytes partition_of_json(GbArena *arena, const GbLayoutKeys *keys, const char *json)
{
    return partition_of(arena, keys, &(GbEventRef){.events = sample_events(arena, json)});
}

static GbLayoutKeys random_keys(GbRandom *random, const Sealed *sealed)
{
    static const uint32_t bucket_counts[] = {0, 0, 2, 16, 65536};

    GbLayoutKeys keys = {0};
    for (size_t wanted = 1 + random_below(random, GB_MAX_LAYOUT_KEYS); keys.count < wanted;) {
        GbBytes path = random_field(random, sealed).path;
        uint32_t buckets = bucket_counts[random_below(random, COUNT_OF(bucket_counts))];
        if (path.data[0] == '/')
            keys.items[keys.count++] = (GbLayoutKey){path, .buckets = buckets};
    }
    return keys;
}

typedef struct {
    GbArena *arena;
    const Sealed *sealed;
    size_t number;
} Row;

static GbTruths read_and_test(void *context, const GbExpr *atom)
{
    const Row *row = context;
    return atom_test(atom, sealed_read(row->arena, row->sealed, row->number, *atom_field(atom)));
}

/* Returns how many of the rows were ruled out. */
static size_t check_rows(GbArena *arena, const Sealed *sealed, const GbLayoutKeys *keys,
                         const GbExpr *filter)
{
    size_t ruled_out = 0;
    for (Row row = {arena, sealed, 0}; row.number < sealed->pivot->row_count; row.number++) {
        GbBytes partition = partition_of(arena, keys, &sealed->pivot->rows[row.number]);
        GbTruths claimed = partition_truths(arena, partition, filter);
        GbTruths actual = predicate_truths(filter, read_and_test, &row);
        if (!(claimed & actual))
            fail_msg("%s allows %u, but a row gives %u", partition_json(arena, partition), claimed,
                     actual);
        ruled_out += !(claimed & GB_TRUE);
    }
    return ruled_out;
}

static void verdicts_are_never_wrong(void **state)
{
    Shelf *shelf = *state;
    GbArena *scratch = arena_create();
    size_t ruled_out = 0;

    for (uint64_t seed = 1; seed <= ROUNDS; seed++) {
        GbRandom random = {seed};
        const GbEvents *events = seed % 2 ? awkward_events(shelf->arena)
                                          : sample_random_events(shelf->arena, &random, EVENTS);
        Sealed sealed = shelf_seal(shelf, events, EVENTS);

        for (int i = 0; i < FILTERS; i++) {
            arena_reset(scratch);
            GbLayoutKeys keys = random_keys(&random, &sealed);
            ruled_out +=
                check_rows(scratch, &sealed, &keys, random_filter(scratch, &random, &sealed, 2));
        }
    }
    arena_destroy(scratch);
    assert_true(ruled_out > (size_t)ROUNDS * FILTERS * 5);
}

static void a_bucket_is_found_through_every_reading(void **state)
{
    GbArena *arena = *state;
    GbLayoutKeys keys = {1, {{bytes_of("/k"), .buckets = 1024}}};
    GbBytes partition = partition_of_json(arena, &keys, "{\"k\": \"200\"}");

    assert_true(bytes_equal(partition, partition_of_json(arena, &keys, "{\"k\": 200.0}")));
    const GbExpr *found[] = {compare_integer(arena, "/k", GB_OP_EQUAL, 200),
                             compare_text(arena, "/k", GB_OP_EQUAL, "200"),
                             compare_integer(arena, "/k", GB_OP_LESS, 0)};
    for (size_t i = 0; i < COUNT_OF(found); i++)
        assert_true(partition_truths(arena, partition, found[i]) & GB_TRUE);

    const GbExpr *other = compare_integer(arena, "/k", GB_OP_EQUAL, 201);
    assert_false(partition_truths(arena, partition, other) & GB_TRUE);
}

static GbBytes golden_partition(GbArena *arena)
{
    GbLayoutKeys keys = {4,
                         {{bytes_of("/a"), .buckets = 0},
                          {bytes_of("/b"), .buckets = 16},
                          {bytes_of("/c"), .buckets = 0},
                          {bytes_of("/d"), .buckets = 0}}};
    return partition_of_json(arena, &keys, "{\"a\": \"api\", \"b\": 7, \"c\": 1.50}");
}

static void the_stored_form_does_not_change(void **state)
{
    GbBytes partition = golden_partition(*state);

    assert_string_equal(hash_hex(*state, partition.data, partition.length),
                        "0104022f6100022f6210022f6300022f6400010603617069020b010402ac0200ab470b2d");
    assert_string_equal(partition_json(*state, partition),
                        "{\"/a\": \"api\", \"/b\": {\"bucket\": 11, \"buckets\": 16}, "
                        "\"/c\": 1.50, \"/d\": {\"is\": \"absent\"}}");
}

static void a_damaged_or_newer_partition_claims_nothing(void **state)
{
    GbArena *arena = *state;
    GbBytes partition = golden_partition(arena);
    const GbExpr *filter = compare_text(arena, "/a", GB_OP_EQUAL, "web");
    assert_int_equal(partition_truths(arena, partition, filter), GB_FALSE);

    for (size_t i = 0; i < partition.length; i++) {
        GbBuffer damaged = {.arena = arena};
        buffer_append_bytes(&damaged, partition);
        damaged.data[i] ^= 1;
        assert_int_equal(partition_truths(arena, buffer_bytes(&damaged), filter), GB_ANY_TRUTH);
        assert_int_equal(partition_truths(arena, (GbBytes){partition.data, i}, filter),
                         GB_ANY_TRUTH);
    }

    GbBuffer newer = {.arena = arena};
    buffer_append(&newer, partition.data, partition.length - sizeof(uint32_t));
    newer.data[0]++;
    buffer_put_u32(&newer, (uint32_t)hash64(buffer_bytes(&newer)));
    assert_int_equal(partition_truths(arena, buffer_bytes(&newer), filter), GB_ANY_TRUTH);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELF_TEST(verdicts_are_never_wrong),
        UNIT_TEST(a_bucket_is_found_through_every_reading),
        UNIT_TEST(the_stored_form_does_not_change),
        UNIT_TEST(a_damaged_or_newer_partition_claims_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
