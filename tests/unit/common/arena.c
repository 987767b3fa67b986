#include "../unit.h"

#include "common/intern.h"

static void arrays_keep_their_items_while_growing(void **state)
{
    GB_ARRAY(uint64_t) first = {0};
    GB_ARRAY(uint64_t) second = {0};
    for (uint64_t i = 0; i < 300000; i++) {
        ARRAY_PUSH(*state, &first, i);
        ARRAY_PUSH(*state, &second, i * 3);
    }

    for (uint64_t i = 0; i < 300000; i++) {
        assert_int_equal(first.items[i], i);
        assert_int_equal(second.items[i], i * 3);
    }
}

static void a_reset_arena_reuses_its_memory(void **state)
{
    size_t size_after_first_round = 0;
    for (int round = 0; round < 20; round++) {
        arena_reset(*state);
        for (size_t i = 0; i < 50; i++)
            arena_zalloc(*state, i * 20000, 1);
        if (round == 0)
            size_after_first_round = arena_size(*state);
    }
    assert_true(arena_size(*state) <= size_after_first_round * 2);
}

static void interned_strings_keep_their_numbers(void **state)
{
    GbInternTable table = {.arena = *state};
    assert_int_equal(intern_find(&table, bytes_of("0")), GB_NOT_INTERNED);

    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < 5000; i++)
            assert_int_equal(intern_add(&table, bytes_of(arena_printf(*state, "%d", i))), i);
    }
    assert_int_equal(intern_find(&table, bytes_of("4999")), 4999);
    assert_int_equal(intern_find(&table, bytes_of("5000")), GB_NOT_INTERNED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(arrays_keep_their_items_while_growing),
        UNIT_TEST(a_reset_arena_reuses_its_memory),
        UNIT_TEST(interned_strings_keep_their_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
