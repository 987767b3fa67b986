#include "../unit.h"

#include <unicode/utf8.h>

#include "common/buffer.h"
#include "common/random.h"
#include "query/pattern.h"

enum {
    LONGEST = 7,
};

static const uint32_t alphabet[] = {'a', 'b', 0xe9, 0x212a, 0x1f600};

static bool allows(const GbPatternItem *item, uint32_t character)
{
    for (size_t i = 0; i < item->range_count; i++) {
        if (item->ranges[i].first <= character && character <= item->ranges[i].last)
            return true;
    }
    return false;
}

/* The definition, by backtracking. */
static bool reference_matches(const GbPattern *pattern, size_t item, const uint32_t *text,
                              size_t length)
{
    if (item == pattern->count)
        return length == 0;
    if (pattern->items[item].range_count == 0) {
        return reference_matches(pattern, item + 1, text, length) ||
               (length > 0 && reference_matches(pattern, item, text + 1, length - 1));
    }
    return length > 0 && allows(&pattern->items[item], text[0]) &&
           reference_matches(pattern, item + 1, text + 1, length - 1);
}

static uint32_t draw_character(GbRandom *random)
{
    return alphabet[random_below(random, random_below(random, 2) ? 2 : COUNT_OF(alphabet))];
}

static GbPattern draw_pattern(GbArena *arena, GbRandom *random)
{
    GbPattern pattern = {0};
    for (uint64_t left = random_below(random, LONGEST); left > 0; left--) {
        uint32_t first = draw_character(random);
        uint32_t second = draw_character(random);
        GbCodeRange ranges[] = {{first, first}, {second, second}};

        uint64_t kind = random_below(random, 6);
        if (kind < 2)
            pattern_add_any_run(arena, &pattern);
        else if (kind == 2)
            pattern_add_any_character(arena, &pattern);
        else
            pattern_add_one_of(arena, &pattern, ranges, kind == 3 ? 2 : 1);
    }
    return pattern;
}

static void agrees_with_backtracking(void **state)
{
    GbRandom random = {1};
    size_t matches = 0;
    for (int round = 0; round < 50000; round++) {
        arena_reset(*state);
        GbPattern pattern = draw_pattern(*state, &random);
        const GbMatcher *matcher = matcher_create(*state, &pattern);

        uint32_t characters[LONGEST];
        size_t length = random_below(&random, LONGEST);
        GbBuffer text = {.arena = *state};
        for (size_t i = 0; i < length; i++) {
            characters[i] = draw_character(&random);
            buffer_reserve(&text, U8_MAX_LENGTH);
            U8_APPEND_UNSAFE(text.data, text.length, characters[i]);
        }

        bool expected = reference_matches(&pattern, 0, characters, length);
        assert_int_equal(matcher_matches(matcher, buffer_bytes(&text)), expected);
        assert_true(!expected || bytes_start_with(buffer_bytes(&text), matcher_prefix(matcher)));
        matches += expected;
    }
    assert_true(matches > 5000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(agrees_with_backtracking),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
