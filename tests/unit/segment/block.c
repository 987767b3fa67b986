#include "../event/sample.h"
#include "sealed.h"

#include "event/path.h"
#include "event/render.h"

/* The value at a path that is not below a leaf, by the definition. */
static GbValue reference_value(GbArena *arena, const GbEvents *events, size_t row, GbBytes path)
{
    if (bytes_equal(path, bytes_of(GB_PATH_EVENT_TIME)))
        return (GbValue){.type = GB_VALUE_INTEGER, .integer = events->times.items[row]};
    if (bytes_equal(path, bytes_of(GB_PATH_EVENT_ID)))
        return (GbValue){.type = GB_VALUE_INTEGER, .integer = SEALED_FIRST_ID + (int64_t)row};
    if (bytes_equal(path, bytes_of(GB_PATH_INGEST_TIME)))
        return (GbValue){.type = GB_VALUE_INTEGER, .integer = SEALED_INGEST_TIME};

    GB_ARRAY(GbLeaf) inside = {0};
    for (size_t i = events->leaf_starts.items[row]; i < events->leaf_starts.items[row + 1]; i++) {
        GbLeaf leaf = {events->paths.strings.items[events->leaf_paths.items[i]],
                       events->leaf_values.items[i]};
        if (bytes_equal(leaf.path, path))
            return leaf.value;
        if (path_is_inside(leaf.path, path))
            ARRAY_PUSH(arena, &inside, leaf);
    }
    if (inside.count == 0 && path.length > 0)
        return (GbValue){0};

    GbBuffer text = {.arena = arena};
    render_object(&text, path, inside.items, inside.count);
    return value_of_text(GB_VALUE_OBJECT, buffer_bytes(&text));
}

/* A vector's NULLs must be zero or empty, as value_read's are. */
static bool datums_agree(GbDatum a, GbDatum b, GbReading reading)
{
    GbType type = reading_type(reading);
    if (type == GB_TYPE_TEXT || type == GB_TYPE_JSON)
        return a.is_null == b.is_null && bytes_equal(a.text, b.text);
    return a.is_null == b.is_null && a.integer == b.integer;
}

static GbVector read_field(GbArena *arena, GbBlock *block, GbField field, GbRows rows)
{
    GbVector vector;
    GbError error;
    assert_done(block_read(arena, block, field, rows, &vector, &error), &error);
    return vector;
}

/* All rows, or from none to most of them. */
static GbRows random_rows(GbArena *arena, GbRandom *random, size_t row_count)
{
    static const double shares[] = {0, 0.001, 0.02, 0.5, 1};
    uint64_t choice = random_below(random, COUNT_OF(shares) + 2);
    if (choice >= COUNT_OF(shares))
        return (GbRows){row_count, NULL};

    uint32_t *numbers = ARENA_ARRAY(arena, uint32_t, row_count);
    size_t count = 0;
    for (uint32_t row = 0; row < row_count; row++) {
        if (random_fraction(random) < shares[choice])
            numbers[count++] = row;
    }
    return (GbRows){count, numbers};
}

typedef struct {
    GbArena *arena;
    GbRandom *random;
    const GbEvents *events;
    size_t first_row;
    size_t row_count;
} Check;

static void check_path(const Check *check, GbBlock *block, GbBytes path)
{
    GbValue *values = ARENA_ARRAY(check->arena, GbValue, check->row_count);
    for (size_t row = 0; row < check->row_count; row++)
        values[row] = reference_value(check->arena, check->events, check->first_row + row, path);

    for (GbReading reading = 0; reading < GB_READING_COUNT; reading++) {
        GbRows rows = random_rows(check->arena, check->random, check->row_count);
        GbVector vector = read_field(check->arena, block, (GbField){path, reading}, rows);

        for (size_t i = 0; i < rows.count; i++) {
            size_t row = rows.numbers ? rows.numbers[i] : i;
            GbDatum expected = value_read(check->arena, values[row], reading);
            if (!datums_agree(vector_datum(&vector, reading, i), expected, reading))
                fail_msg("reading %d of \"%.*s\" differs in row %zu", reading, BYTES_ARGS(path),
                         check->first_row + row);
        }
    }
}

/* Every leaf's path and ancestors if they are few, and otherwise the common ones and a sample. */
static GbInternTable paths_to_check(GbArena *arena, GbRandom *random, const GbPivot *pivot)
{
    static const char *const fixed[] = {
        GB_PATH_EVENT_TIME,
        GB_PATH_EVENT_ID,
        GB_PATH_INGEST_TIME,
        "",
        "/nowhere",
        "/level/a",
        "/le",
    };
    GbInternTable paths = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        intern_add(&paths, bytes_of(fixed[i]));

    for (size_t i = 0; i < pivot->field_count; i++) {
        GbBytes path = pivot->fields[i].path;
        if (pivot->fields[i].count * 20 < pivot->row_count &&
            random_below(random, pivot->field_count) >= 15)
            continue;

        for (size_t end = 1; end <= path.length; end++) {
            if (end == path.length || path.data[end] == '/')
                intern_add(&paths, (GbBytes){path.data, end});
        }
    }
    return paths;
}

static void check_events(Sealed *sealed, GbRandom *random, const GbEvents *events,
                         size_t block_rows, double column_share)
{
    sealed_write(sealed, events, block_rows, column_share);
    GbInternTable paths = paths_to_check(sealed->arena, random, sealed->pivot);
    GbArena *arena = arena_create();

    for (size_t i = 0; i < paths.strings.count; i++) {
        Check check = {arena, random, events, 0, events_count(events)};
        GbBlock *hot = block_open_hot(arena, events, SEALED_FIRST_ID, SEALED_INGEST_TIME);
        check_path(&check, hot, paths.strings.items[i]);

        for (size_t block = 0; block < segment_block_count(sealed->index); block++) {
            check.first_row = block * block_rows;
            check.row_count = segment_block_info(sealed->index, block).row_count;
            check_path(&check, sealed_open(sealed, arena, block), paths.strings.items[i]);
        }
        arena_reset(arena);
    }
    arena_destroy(arena);
}

static void hot_sealed_and_reference_agree_on_random_events(void **state)
{
    static const struct {
        size_t events;
        size_t block_rows;
    } sizes[] = {{1, 1}, {3, 1}, {9, 4}, {40, 40}, {300, 64}, {700, 700}};
    static const double column_shares[] = {0, 0.05, 0.9, 2};
    Sealed *sealed = *state;

    for (uint64_t seed = 0; seed < COUNT_OF(sizes) * COUNT_OF(column_shares); seed++) {
        GbRandom random = {seed};
        size_t size = seed % COUNT_OF(sizes);
        const GbEvents *events = sample_random_events(sealed->arena, &random, sizes[size].events);
        check_events(sealed, &random, events, sizes[size].block_rows,
                     column_shares[seed / COUNT_OF(sizes)]);
    }
}

static void they_agree_on_a_block_of_many_pages(void **state)
{
    Sealed *sealed = *state;
    GbRandom random = {99};
    check_events(sealed, &random, sample_random_events(sealed->arena, &random, 12000), 12000, 0.05);
}

static void they_agree_on_each_kind_of_column_with_misfits(void **state)
{
    static const char ndjson[] =
        "{\"ts\":1767225600.25,\"d\":1.50,\"f\":2.0,\"j\":[1],\"b\":true,\"o\":1,\"s\":\"a\"}\n"
        "{\"ts\":1767225601.5,\"d\":1.5,\"f\":2.25,\"j\":{},\"b\":false,\"o\":2,\"s\":\"\"}\n"
        "{\"ts\":1767225602,\"d\":0.30000000000000004,\"j\":[],\"o\":{\"p\":1},\"s\":null}\n"
        "{\"ts\":\"2026-01-01T00:00:00.123456789Z\",\"d\":7,\"b\":0,\"o\":{\"p\":2,\"q\":null}}\n"
        "{\"d\":0.30000000000000005,\"f\":-0.5,\"j\":\"x\",\"o\":{\"q\":null},\"s\":1}\n"
        "{\"d\":9007199254740993,\"f\":null,\"o\":null}\n"
        "{}\n";
    Sealed *sealed = *state;
    GbRandom random = {1};

    for (size_t block_rows = 1; block_rows <= 7; block_rows++)
        check_events(sealed, &random, sample_events(sealed->arena, ndjson), block_rows, 0.25);
}

static void assert_json_at(GbArena *arena, GbBlock *block, const char *path, const char *expected)
{
    GbField field = {bytes_of(path), GB_READ_PATH_JSON};
    GbVector vector = read_field(arena, block, field, (GbRows){1, NULL});
    GbDatum datum = vector_datum(&vector, field.reading, 0);

    assert_int_equal(datum.is_null, !expected);
    assert_bytes_equal(datum.text, expected ? expected : "");
}

static void paths_below_the_deepest_leaf_are_found_in_its_text(void **state)
{
    Sealed *sealed = *state;
    const GbEvents *events = sample_events(
        sealed->arena,
        "{\"1\":{\"2\":{\"3\":{\"4\":{\"5\":{\"6\":{\"7\":{\"8\":{\"a\":\"}, \\\"b\\\":"
        " \\\\\",\"aa\":[{\"b\":0}],\"b\":1.50,\"c/\\n\":{\"d\":null}}}}}}}}}}");
    sealed_write(sealed, events, 1, 0);
    GbBlock *blocks[] = {block_open_hot(sealed->arena, events, 0, 0),
                         sealed_open(sealed, sealed->arena, 0)};

    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        assert_json_at(sealed->arena, blocks[i], "/1/2/3/4/5/6/7/8/a", "\"}, \\\"b\\\": \\\\\"");
        assert_json_at(sealed->arena, blocks[i], "/1/2/3/4/5/6/7/8/b", "1.50");
        assert_json_at(sealed->arena, blocks[i], "/1/2/3/4/5/6/7/8/c~1\n", "{\"d\": null}");
        assert_json_at(sealed->arena, blocks[i], "/1/2/3/4/5/6/7/8/c~1\n/d", "null");
        assert_json_at(sealed->arena, blocks[i], "/1/2/3/4/5/6/7/8/aa/b", NULL);
        assert_json_at(sealed->arena, blocks[i], "/1/2/3/4/5/6/7/8/d", NULL);
        assert_json_at(sealed->arena, blocks[i], "/1/2/3/4/5/6/7/9/a", NULL);
    }
}

static const GbEvents *steady_events(GbArena *arena, size_t count)
{
    GbBuffer ndjson = {.arena = arena};
    for (size_t i = 0; i < count; i++) {
        buffer_printf(&ndjson, "{\"level\":\"l%zu\",\"app\":\"web\",\"user\":%s,\"k%zu\":1}\n",
                      i % 3, i % 10 ? "\"ann\"" : "null", i);
    }
    return sample_events(arena, buffer_string(&ndjson));
}

static void repeated_values_come_back_as_entries_and_codes(void **state)
{
    Sealed *sealed = *state;
    sealed_write(sealed, steady_events(sealed->arena, 100), 100, 0.5);
    GbBlock *block = sealed_open(sealed, sealed->arena, 0);
    GbRows all = {100, NULL};

    GbField level = {bytes_of("/level"), GB_READ_TEXT};
    assert_int_equal(read_field(sealed->arena, block, level, all).entry_count, 3);
    assert_int_equal(
        read_field(sealed->arena, block, level, (GbRows){1, (uint32_t[]){50}}).entry_count, 1);
    level.reading = GB_READ_PATH_JSON;
    assert_int_equal(read_field(sealed->arena, block, level, all).entry_count, 3);

    GbField constant = {bytes_of("/app"), GB_READ_TEXT};
    assert_int_equal(read_field(sealed->arena, block, constant, all).entry_count, 1);
    GbField absent = {bytes_of("/nowhere"), GB_READ_TEXT};
    assert_int_equal(read_field(sealed->arena, block, absent, all).entry_count, 1);
}

/* How many chunks the field needs, which must be exactly what reading it asks of the cache. */
static size_t chunks_read(Sealed *sealed, const char *path, GbReading reading)
{
    GbField field = {bytes_of(path), reading};
    GbCacheReadList reads = {0};
    segment_list_chunks(sealed->arena, sealed->index, 0, &field, 1, &reads);
    uint64_t expected = sealed->io.bytes_read;
    for (size_t i = 0; i < reads.count; i++)
        expected += reads.items[i].extent.length;

    GbError error;
    GbBlock *block = sealed_open(sealed, sealed->arena, 0);
    assert_done(block_fetch(block, &field, 1, &error), &error);
    assert_int_equal(sealed->io.bytes_read, expected);
    read_field(sealed->arena, block, field, (GbRows){100, NULL});
    assert_int_equal(sealed->io.bytes_read, expected);
    return reads.count;
}

static void the_residual_is_read_only_when_it_can_matter(void **state)
{
    Sealed *sealed = *state;
    sealed_write(sealed, steady_events(sealed->arena, 100), 100, 0.5);

    assert_int_equal(chunks_read(sealed, GB_PATH_EVENT_ID, GB_READ_BIGINT), 1);
    assert_int_equal(chunks_read(sealed, "/level", GB_READ_PATH_JSON), 1);
    assert_int_equal(chunks_read(sealed, "/user", GB_READ_TEXT), 1);
    assert_int_equal(chunks_read(sealed, "/user", GB_READ_EXISTS), 3);
    assert_int_equal(chunks_read(sealed, "/k7", GB_READ_BIGINT), 2);
    assert_int_equal(chunks_read(sealed, "", GB_READ_PATH_JSON), 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SEALED_TEST(hot_sealed_and_reference_agree_on_random_events),
        SEALED_TEST(they_agree_on_a_block_of_many_pages),
        SEALED_TEST(they_agree_on_each_kind_of_column_with_misfits),
        SEALED_TEST(paths_below_the_deepest_leaf_are_found_in_its_text),
        SEALED_TEST(repeated_values_come_back_as_entries_and_codes),
        SEALED_TEST(the_residual_is_read_only_when_it_can_matter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
