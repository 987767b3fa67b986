#include "../unit.h"

#include "common/buffer.h"
#include "common/cursor.h"

static GbBytes write_sample(GbArena *arena)
{
    GbBuffer out = {.arena = arena};
    buffer_put_varint(&out, UINT64_MAX);
    buffer_put_signed(&out, INT64_MIN);
    buffer_put_sized(&out, bytes_of("text"));
    buffer_put_double(&out, 2.5);
    return buffer_bytes(&out);
}

static void reads_what_a_buffer_wrote(void **state)
{
    GbCursor cursor = cursor_over(write_sample(*state));
    assert_true(cursor_varint(&cursor) == UINT64_MAX);
    assert_true(cursor_signed(&cursor) == INT64_MIN);
    assert_bytes_equal(cursor_sized(&cursor), "text");
    assert_true(cursor_double(&cursor) == 2.5);
    assert_true(cursor_finished(&cursor));
}

static void fails_wherever_the_input_is_cut(void **state)
{
    GbBytes whole = write_sample(*state);
    for (size_t length = 0; length < whole.length; length++) {
        GbCursor cursor = cursor_over((GbBytes){whole.data, length});
        cursor_varint(&cursor);
        cursor_signed(&cursor);
        cursor_sized(&cursor);
        assert_true(cursor_double(&cursor) == 0);
        assert_true(cursor.failed);
    }
}

static void refuses_a_count_that_the_input_cannot_hold(void **state)
{
    (void)state;
    GbCursor fits = cursor_over(bytes_of("\002ab"));
    assert_int_equal(cursor_count(&fits), 2);

    GbCursor too_many = cursor_over(bytes_of("\003ab"));
    assert_int_equal(cursor_count(&too_many), 0);
    assert_true(too_many.failed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(reads_what_a_buffer_wrote),
        UNIT_TEST(fails_wherever_the_input_is_cut),
        UNIT_TEST(refuses_a_count_that_the_input_cannot_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
