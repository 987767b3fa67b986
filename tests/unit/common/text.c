#include "../unit.h"

#include "common/random.h"
#include "common/text.h"

enum {
    LONGEST = 300,
};

static GbBytes draw_text(GbArena *arena, GbRandom *random, size_t length)
{
    char *text = arena_alloc(arena, length, 1);
    for (size_t i = 0; i < length; i++)
        text[i] = (char)('a' + random_below(random, 3));
    return (GbBytes){text, length};
}

static void a_wide_character_counts_once_wherever_it_stands(void **state)
{
    for (size_t length = 0; length < LONGEST; length++) {
        char *text = memset(arena_alloc(*state, length, 1), 'x', length);
        assert_int_equal(text_length((GbBytes){text, length}), length);

        for (size_t at = 0; at + 2 <= length; at++) {
            text[at] = '\xc3';
            text[at + 1] = '\xa9';
            assert_int_equal(text_length((GbBytes){text, length}), length - 1);
            memset(text + at, 'x', 2);
        }
    }
}

static void finding_agrees_with_memmem(void **state)
{
    GbRandom random = {1};
    for (int round = 0; round < 100000; round++) {
        arena_reset(*state);
        GbBytes text = draw_text(*state, &random, random_below(&random, LONGEST));
        GbBytes needle = draw_text(*state, &random, 1 + random_below(&random, 7));
        assert_ptr_equal(text_find(text, needle),
                         memmem(text.data, text.length, needle.data, needle.length));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(a_wide_character_counts_once_wherever_it_stands),
        UNIT_TEST(finding_agrees_with_memmem),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
