#include "../unit.h"

#include <inttypes.h>

#include "common/random.h"
#include "segment/parquet/chunk_reader.h"
#include "segment/parquet/chunk_writer.h"

enum {
    ROWS = 20000,
};

typedef enum {
    FEW_INTEGERS,
    RISING_INTEGERS,
    RANDOM_DOUBLES,
    BOOLEANS,
    FEW_TEXTS,
    MANY_TEXTS,
    RANDOM_TEXTS,
    SENTENCES,
    DATA_COUNT,
} Data;

static const struct {
    GbParquetType type;
    GbParquetEncoding encoding; /* that should be chosen */
} expectations[DATA_COUNT] = {
    [FEW_INTEGERS] = {GB_PARQUET_INT64, GB_PARQUET_RLE_DICTIONARY},
    [RISING_INTEGERS] = {GB_PARQUET_INT64, GB_PARQUET_DELTA_BINARY_PACKED},
    [RANDOM_DOUBLES] = {GB_PARQUET_DOUBLE, GB_PARQUET_PLAIN},
    [BOOLEANS] = {GB_PARQUET_BOOLEAN, GB_PARQUET_PLAIN},
    [FEW_TEXTS] = {GB_PARQUET_BYTE_ARRAY, GB_PARQUET_RLE_DICTIONARY},
    [MANY_TEXTS] = {GB_PARQUET_BYTE_ARRAY, GB_PARQUET_RLE_DICTIONARY},
    [RANDOM_TEXTS] = {GB_PARQUET_BYTE_ARRAY, GB_PARQUET_DELTA_LENGTH_BYTE_ARRAY},
    [SENTENCES] = {GB_PARQUET_BYTE_ARRAY, GB_PARQUET_PLAIN},
};

static int64_t draw_number(Data data, uint64_t random, size_t index)
{
    if (data == RISING_INTEGERS)
        return (int64_t)((index * 1000) + (random % 1000));
    if (data == RANDOM_DOUBLES)
        return parquet_double_bits((double)random);
    return data == BOOLEANS ? (int64_t)(random % 2) : (int64_t)(random % 5) * -1000000;
}

static const char *draw_text(GbArena *arena, Data data, uint64_t random)
{
    static const char *const phrases[] = {
        "shipped the order",       "could not reach the database after",
        "cache miss for the key",  "a user signed in from",
        "retrying the payment of", "finished the backup job",
        "queue length is now",
    };

    if (data == RANDOM_TEXTS)
        return arena_printf(arena, "%016" PRIx64, random);
    if (data == SENTENCES)
        return arena_printf(arena, "%s %d", phrases[random % COUNT_OF(phrases)],
                            (int)(random >> 44));
    return arena_printf(arena, "%.0d", (int)(random % (data == FEW_TEXTS ? 5 : 3000)));
}

static GbChunkContent draw_content(GbArena *arena, Data data, GbParquetRepetition repetition)
{
    GbRandom random = {data};
    uint32_t *starts = ARENA_ARRAY(arena, uint32_t, ROWS + 1);
    for (size_t row = 0; row < ROWS; row++) {
        uint32_t count = (uint32_t)random_below(&random, 4);
        if (repetition != GB_PARQUET_REPEATED)
            count = repetition == GB_PARQUET_REQUIRED || count > 0;
        starts[row + 1] = starts[row] + count;
    }

    GbParquetValues values = {.type = expectations[data].type, .count = starts[ROWS]};
    values.numbers = arena_alloc(arena, values.count, parquet_value_size(values.type));
    for (size_t i = 0; i < values.count; i++) {
        if (values.type == GB_PARQUET_BYTE_ARRAY)
            values.texts[i] = bytes_of(draw_text(arena, data, random_next(&random)));
        else
            values.numbers[i] = draw_number(data, random_next(&random), i);
    }
    return (GbChunkContent){repetition, ROWS, starts, values, .compression_level = 3};
}

static void assert_row(const GbChunkReader *reader, const GbChunkContent *content, size_t row)
{
    size_t first_slot = reader->row_starts ? reader->row_starts[row] : row;
    size_t end_slot = reader->row_starts ? reader->row_starts[row + 1] : row + 1;
    size_t value = content->starts[row];

    for (size_t slot = first_slot; slot < end_slot; slot++) {
        size_t entry = reader->codes ? reader->codes[slot] : slot;
        if (reader->nulls && reader->nulls[entry])
            continue;

        if (content->values.type == GB_PARQUET_BYTE_ARRAY)
            assert_true(bytes_equal(reader->entries.texts[entry], content->values.texts[value++]));
        else
            assert_true(reader->entries.numbers[entry] == content->values.numbers[value++]);
    }
    assert_int_equal(value, content->starts[row + 1]);
}

static GbBuffer write_content(GbArena *arena, const GbChunkContent *content, GbWrittenChunk *chunk)
{
    GbBuffer out = {.arena = arena};
    GbError error;
    assert_true(chunk_write(arena, &out, content, chunk, &error));
    return out;
}

static void each_kind_of_data_gets_its_encoding_and_comes_back(void **state)
{
    static const uint32_t few_rows[] = {0, ROWS / 2, ROWS - 1};

    for (Data data = 0; data < DATA_COUNT; data++) {
        for (GbParquetRepetition repetition = 0; repetition <= GB_PARQUET_REPEATED; repetition++) {
            GbChunkContent content = draw_content(*state, data, repetition);
            GbWrittenChunk chunk;
            GbBuffer out = write_content(*state, &content, &chunk);
            assert_int_equal(chunk.encoding, expectations[data].encoding);

            GbChunkReader *reader = chunk_open(*state, chunk.shape, buffer_bytes(&out));
            assert_non_null(reader);
            assert_true(chunk_load(reader, few_rows, COUNT_OF(few_rows)));
            for (size_t i = 0; i < COUNT_OF(few_rows); i++)
                assert_row(reader, &content, few_rows[i]);

            assert_true(chunk_load(reader, NULL, 0));
            for (size_t row = 0; row < ROWS; row++)
                assert_row(reader, &content, row);
            arena_reset(*state);
        }
    }
}

static void random_hexadecimal_takes_little_over_four_bits_a_digit(void **state)
{
    GbChunkContent content = draw_content(*state, RANDOM_TEXTS, GB_PARQUET_REQUIRED);
    GbWrittenChunk chunk;
    write_content(*state, &content, &chunk);
    assert_true((double)chunk.size < ROWS * 8.2);
}

static void a_row_needs_only_its_own_page(void **state)
{
    GbChunkContent content = draw_content(*state, RANDOM_TEXTS, GB_PARQUET_REQUIRED);
    GbWrittenChunk chunk;
    GbBuffer out = write_content(*state, &content, &chunk);

    /* Spoils the magic number of the last page's frame. */
    char *frame = out.data + out.length - 4;
    while (memcmp(frame, "\x28\xb5\x2f\xfd", 4) != 0)
        frame--;
    *frame = 0;

    GbChunkReader *reader = chunk_open(*state, chunk.shape, buffer_bytes(&out));
    assert_true(chunk_load(reader, (uint32_t[]){5}, 1));
    assert_row(reader, &content, 5);
    assert_false(chunk_load(reader, (uint32_t[]){ROWS - 1}, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(each_kind_of_data_gets_its_encoding_and_comes_back),
        UNIT_TEST(random_hexadecimal_takes_little_over_four_bits_a_digit),
        UNIT_TEST(a_row_needs_only_its_own_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
