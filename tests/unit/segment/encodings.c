#include "../unit.h"

#include "common/random.h"
#include "segment/parquet/bits.h"
#include "segment/parquet/delta.h"
#include "segment/parquet/page.h"
#include "segment/parquet/rle.h"
#include "segment/parquet/thrift.h"
#include "segment/parquet/values.h"

static const size_t counts[] = {0, 1, 2, 7, 8, 9, 33, 128, 129, 130, 1000};

static void assert_hex(const GbBuffer *out, const char *expected)
{
    assert_string_equal(hash_hex(out->arena, out->data, out->length), expected);
}

/* Over a copy of exactly the right size, so that the sanitizer sees any read past its end. */
static GbCursor exact_cursor(const GbBuffer *out, size_t length)
{
    char *copy = arena_alloc(out->arena, length, 1);
    return cursor_over((GbBytes){length ? memcpy(copy, out->data, length) : copy, length});
}

static uint64_t random_bits(GbRandom *random, unsigned width)
{
    return width ? random_next(random) >> (64 - width) : 0;
}

static void bits_are_packed_lowest_first(void **state)
{
    GbBuffer out = {.arena = *state};
    bits_pack32(&out, (uint32_t[]){0, 1, 2, 3, 4, 5, 6, 7}, 8, 3);
    assert_hex(&out, "88c6fa");
}

static void bits_of_every_width_come_back(void **state)
{
    GbRandom random = {1};
    for (unsigned bits = 0; bits <= 64; bits++) {
        unsigned width = bits_width(bits ? UINT64_C(1) << (bits - 1) : 0);
        for (size_t c = 0; c < COUNT_OF(counts); c++) {
            uint64_t *numbers = ARENA_ARRAY(*state, uint64_t, counts[c]);
            for (size_t i = 0; i < counts[c]; i++)
                numbers[i] = random_bits(&random, bits);
            GbBuffer out = {.arena = *state};
            bits_pack64(&out, numbers, counts[c], width);

            uint64_t *back = ARENA_ARRAY(*state, uint64_t, counts[c]);
            GbCursor cursor = exact_cursor(&out, out.length);
            bits_unpack64(&cursor, back, counts[c], width);
            assert_true(cursor_finished(&cursor));
            assert_memory_equal(back, numbers, counts[c] * sizeof(uint64_t));
        }
    }
}

static void rle_repeats_long_runs_and_packs_the_rest(void **state)
{
    uint32_t numbers[8 + 64 + 2] = {1, 2, 3, 4, 5, 6, 7, 8, [72] = 9};
    GbBuffer out = {.arena = *state};
    rle_encode(&out, numbers, COUNT_OF(numbers), 4);
    assert_hex(&out, "0321436587"
                     "800100"
                     "0309000000");
}

static void rle_of_every_width_comes_back(void **state)
{
    GbRandom random = {2};
    for (unsigned width = 1; width <= 32; width++) {
        for (size_t c = 0; c < COUNT_OF(counts); c++) {
            uint32_t *numbers = ARENA_ARRAY(*state, uint32_t, counts[c]);
            for (size_t i = 0; i < counts[c]; i++) {
                bool repeats = i % 500 > 100 && random_below(&random, 300) > 0;
                numbers[i] = repeats ? numbers[i - 1] : (uint32_t)random_bits(&random, width);
            }
            GbBuffer out = {.arena = *state};
            rle_encode(&out, numbers, counts[c], width);

            uint32_t *back = ARENA_ARRAY(*state, uint32_t, counts[c] + 8);
            GbCursor cursor = exact_cursor(&out, out.length);
            rle_decode(&cursor, back, counts[c], width);
            assert_true(cursor_finished(&cursor));
            assert_memory_equal(back, numbers, counts[c] * sizeof(uint32_t));

            cursor = exact_cursor(&out, out.length);
            rle_decode(&cursor, back, counts[c] + 8, width);
            assert_true(cursor.failed);
        }
    }
}

static void rle_refuses_a_repeat_wider_than_its_width(void **state)
{
    (void)state;
    uint32_t numbers[4];
    GbCursor cursor = cursor_over(bytes_of("\x08\x02"));
    rle_decode(&cursor, numbers, COUNT_OF(numbers), 1);
    assert_true(cursor.failed);
}

static void delta_packs_the_excess_over_the_least_difference(void **state)
{
    GbBuffer out = {.arena = *state};
    delta_encode(&out, (int64_t[]){7, 5, 3, 1, 2, 3, 4, 5}, 8);
    assert_hex(&out, "800104080e"
                     "0302000000"
                     "c03f000000000000");
}

static void delta_comes_back_even_when_it_wraps(void **state)
{
    GbRandom random = {3};
    for (unsigned width = 0; width <= 64; width++) {
        for (size_t c = 0; c < COUNT_OF(counts); c++) {
            int64_t *numbers = ARENA_ARRAY(*state, int64_t, counts[c]);
            for (size_t i = 0; i < counts[c]; i++)
                numbers[i] = (int64_t)(INT64_MAX + random_bits(&random, width));
            GbBuffer out = {.arena = *state};
            delta_encode(&out, numbers, counts[c]);

            int64_t *back = ARENA_ARRAY(*state, int64_t, counts[c]);
            GbCursor cursor = exact_cursor(&out, out.length);
            delta_decode(&cursor, back, counts[c]);
            assert_true(cursor_finished(&cursor));
            assert_memory_equal(back, numbers, counts[c] * sizeof(int64_t));

            cursor = exact_cursor(&out, out.length - 1);
            delta_decode(&cursor, back, counts[c]);
            assert_true(cursor.failed);
        }
    }
}

static void check_texts(GbArena *arena, GbParquetEncoding encoding, const char *expected)
{
    GbBytes texts[] = {bytes_of("ab"), bytes_of("c"), bytes_of("")};
    GbBuffer out = {.arena = arena};
    parquet_values_encode(&out, &out, (GbParquetValues){GB_PARQUET_BYTE_ARRAY, 3, .texts = texts},
                          encoding);
    assert_hex(&out, expected);

    GbBytes back[3] = {0};
    GbCursor cursor = exact_cursor(&out, out.length);
    parquet_values_decode(arena, &cursor,
                          (GbParquetValues){GB_PARQUET_BYTE_ARRAY, 3, .texts = back}, encoding);
    assert_true(cursor_finished(&cursor));
    for (size_t i = 0; i < 3; i++)
        assert_bytes_equal(back[i], texts[i].data);
}

static void texts_have_their_lengths_beside_or_before_them(void **state)
{
    check_texts(*state, GB_PARQUET_PLAIN, "020000006162010000006300000000");
    check_texts(*state, GB_PARQUET_DELTA_LENGTH_BYTE_ARRAY, "80010403040100000000616263");
}

static void thrift_spells_out_far_fields_and_long_lists(void **state)
{
    GbBuffer out = {.arena = *state};
    GbThrift thrift = {.out = &out};
    thrift_put_i32(&thrift, 1, -1);
    thrift_put_bool(&thrift, 17, true);
    thrift_begin_list(&thrift, 18, GB_THRIFT_I32, 14);
    thrift_begin_list(&thrift, 19, GB_THRIFT_I32, 15);
    thrift_end_struct(&thrift);
    assert_hex(&out, "1501012219e519f50f00");
}

static void a_page_header_comes_back(void **state)
{
    GbBuffer out = {.arena = *state};
    page_write(&out, &(GbPage){false, GB_PARQUET_RLE_DICTIONARY, 3, 100, bytes_of("z")});
    assert_hex(&out, "150015c80115022c150615101506150600007a");

    GbCursor cursor = exact_cursor(&out, out.length);
    GbPage page = page_read(&cursor);
    assert_true(cursor_finished(&cursor));
    assert_int_equal(page.slot_count, 3);
    assert_int_equal(page.content_size, 100);
    assert_bytes_equal(page.frame, "z");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(bits_are_packed_lowest_first),
        UNIT_TEST(bits_of_every_width_come_back),
        UNIT_TEST(rle_repeats_long_runs_and_packs_the_rest),
        UNIT_TEST(rle_of_every_width_comes_back),
        UNIT_TEST(rle_refuses_a_repeat_wider_than_its_width),
        UNIT_TEST(delta_packs_the_excess_over_the_least_difference),
        UNIT_TEST(delta_comes_back_even_when_it_wraps),
        UNIT_TEST(texts_have_their_lengths_beside_or_before_them),
        UNIT_TEST(thrift_spells_out_far_fields_and_long_lists),
        UNIT_TEST(a_page_header_comes_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
