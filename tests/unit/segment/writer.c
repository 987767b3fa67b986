#include "../event/sample.h"
#include "sealed.h"

#include <stdlib.h>

#include "segment/layout.h"

static const char golden_events[] =
    "{\"n\": 7, \"s\": \"a\", \"x\": 1.5, \"ts\": \"2026-01-01T00:00:00.250Z\"}\n"
    "{\"n\": null, \"s\": \"a\", \"x\": 1.50, \"ts\": \"2026-01-01T00:00:01.000Z\"}\n"
    "{\"n\": 9, \"o\": {\"k\": [true]}, \"s\": \"a\"}\n";

/* Those events in format 1: the file up to its index, and that. Every later build must read them.
 */
static const char golden_chunks[] =
    "504152311504153015424c15061500000028b52ffd2018c10000901024464847060040822f464847060000402046"
    "4847060015001508151a2c1506151015061506000028b52ffd20042100000203240015041530153a4c1506150000"
    "0028b52ffd2018a5000060e80300e9ea0300000000000002002b295a300415001508151a2c150615101506150600"
    "0028b52ffd2004210000020324001504151015224c15021500000028b52ffd200841000087d61200000000001500"
    "150615182c1506151015061506000028b52ffd20031900000106001504152015324c15041500000028b52ffd2010"
    "810000070000000000000009000000000000001500151215242c1506151015061506000028b52ffd200949000002"
    "00000003050103021504150a151c4c15021500000028b52ffd200529000001000000611500151215242c15061510"
    "15061506000028b52ffd20094900000200000006010106001504151015224c15021500000028b52ffd2008410000"
    "000000000000f83f1500151215242c1506151015061506000028b52ffd2009490000020000000303010400150415"
    "1015224c15021500000028b52ffd200841000002000000000000001500151215242c1506151015061506000028b5"
    "2ffd20094900000200000003020102001504151015224c15021500000028b52ffd20084100000c01000000000000"
    "1500151215242c1506151015061506000028b52ffd20094900000200000003030104001504151c152e4c15041500"
    "000028b52ffd200e710000020000002f6e040000002f6f2f6b1500151e15302c1506151015061506000028b52ffd"
    "200f7900000200000006000200000003060103021500153c154e2c1506150015061506000028b52ffd201ef10000"
    "020000000600020000000306040000006e756c6c060000005b747275655d";
static const char golden_index[] =
    "474253490104022f6e00022f7303022f78010101032f7473050103808082e288d2a3068089fce288d2a306010000"
    "00044c0227160412902840030348261a1d37216ee8da03033b550dfa2702210a8d030349205ab5086377561f0203"
    "3e4ec2cc3607bcd13e03034190000c18d98cecb0020341ba92afddbb012e040103419c2a4c3b3c7d30ee02034d2e"
    "9dfc538276cb3c020338f8b3f149e7c1d00a0203";

static GbBytes from_hex(GbArena *arena, const char *hex)
{
    GbBuffer out = {.arena = arena};
    for (; *hex; hex += 2)
        buffer_put_u8(&out, (uint8_t)strtoul((char[]){hex[0], hex[1], '\0'}, NULL, 16));
    return buffer_bytes(&out);
}

static void format_1_is_read(void **state)
{
    Sealed *sealed = *state;
    GbArena *arena = sealed->arena;
    GbError error;
    const char *key = sealed_store(sealed, from_hex(arena, golden_chunks));
    sealed->index = segment_index_decode(arena, key, from_hex(arena, golden_index), &error);
    assert_done(sealed->index, &error);

    GbVector raw;
    GbField field = {bytes_of(""), GB_READ_PATH_JSON};
    assert_done(
        block_read(arena, sealed_open(sealed, arena, 0), field, (GbRows){3, NULL}, &raw, &error),
        &error);

    GbBuffer lines = {.arena = arena};
    for (size_t row = 0; row < 3; row++)
        buffer_printf(&lines, "%.*s\n", BYTES_ARGS(vector_datum(&raw, field.reading, row).text));
    assert_string_equal(buffer_string(&lines), golden_events);
}

static void format_1_is_written(void **state)
{
    Sealed *sealed = *state;
    sealed_write(sealed, sample_events(sealed->arena, golden_events), 3, 0.5);

    const char *object = sealed->written.object.data;
    GbExtent index = sealed->written.index;
    assert_string_equal(hash_hex(sealed->arena, object, index.offset), golden_chunks);
    assert_string_equal(hash_hex(sealed->arena, object + index.offset, index.length), golden_index);
}

static void a_newer_format_is_refused(void **state)
{
    Sealed *sealed = *state;
    GbError error;
    assert_failed(segment_index_decode(sealed->arena, "k", bytes_of("GBSI\x02"), &error), &error,
                  GB_ERROR_UNSUPPORTED, "segment k has format 2");
}

static void a_column_takes_the_dominant_type(void **state)
{
    static const struct {
        const char *values[3];
        GbColumnKind kind;
        bool has_scales;
    } cases[] = {
        {{"1", "2", "\"x\""}, GB_COLUMN_INTEGER, false},
        {{"9007199254740993", "9007199254740995", "1.5"}, GB_COLUMN_INTEGER, false},
        {{"1", "2", "2.25"}, GB_COLUMN_DOUBLE, false},
        {{"1.0", "2.5", "2.25"}, GB_COLUMN_DOUBLE, false},
        {{"1.00", "2.50", "2.25"}, GB_COLUMN_DOUBLE, false},
        {{"1", "2.50", "2.25"}, GB_COLUMN_DOUBLE, true},
        {{"true", "null", "null"}, GB_COLUMN_BOOLEAN, false},
        {{"\"a\"", "\"1\"", "1"}, GB_COLUMN_STRING, false},
        {{"[]", "{}", "1"}, GB_COLUMN_JSON, false},
        {{"1767225600", "1767225600000", "\"2026-01-01T00:00:00Z\""}, GB_COLUMN_TIME_STYLE, false},
    };
    Sealed *sealed = *state;

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *const *values = cases[i].values;
        const char *ndjson = arena_printf(sealed->arena, "{\"v\":%s}\n{\"v\":%s}\n{\"v\":%s}",
                                          values[0], values[1], values[2]);
        sealed_write(sealed, sample_events(sealed->arena, ndjson), 3, 0);

        assert_int_equal(sealed->index->column_count, 1);
        assert_int_equal(sealed->index->columns[0].kind, cases[i].kind);
        assert_int_equal(sealed->index->columns[0].has_scales, cases[i].has_scales);
    }
}

static void the_commonest_fields_get_the_columns(void **state)
{
    Sealed *sealed = *state;
    GbBuffer ndjson = {.arena = sealed->arena};
    for (int i = 0; i < 20000; i++)
        buffer_printf(&ndjson, "{\"cart\":{\"sku%d\":1},\"nothing\":null,\"quantity\":%d}\n", i, i);
    sealed_write(sealed, sample_events(sealed->arena, buffer_string(&ndjson)), 20000, 0);
    assert_int_equal(sealed->index->column_count, 16);

    size_t last = sealed->pivot->field_count - 1;
    assert_bytes_equal(sealed->pivot->fields[last].path, "/quantity");
    assert_true(sealed->written.fields[last].is_column);
    assert_true(sealed->written.fields[last].bytes > 0);
    assert_false(sealed->written.fields[last - 1].is_column);

    /* The other keys cost nothing in the index and the footer. */
    assert_true(sealed->written.object.length - sealed->written.index.offset < 5000);
}

static void a_block_knows_its_rows_and_times(void **state)
{
    Sealed *sealed = *state;
    sealed_write(sealed, sample_events(sealed->arena, "{\"ts\":9}\n{\"ts\":5}\n{\"ts\":7}"), 2, 0);
    assert_int_equal(segment_block_count(sealed->index), 2);

    GbBlockInfo first = segment_block_info(sealed->index, 0);
    assert_int_equal(first.row_count, 2);
    assert_int_equal(first.min_time, 5 * GB_SECOND);
    assert_int_equal(first.max_time, 9 * GB_SECOND);
    assert_int_equal(segment_block_info(sealed->index, 1).row_count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SEALED_TEST(format_1_is_read),
        SEALED_TEST(format_1_is_written),
        SEALED_TEST(a_newer_format_is_refused),
        SEALED_TEST(a_column_takes_the_dominant_type),
        SEALED_TEST(the_commonest_fields_get_the_columns),
        SEALED_TEST(a_block_knows_its_rows_and_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
