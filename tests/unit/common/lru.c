#include "../unit.h"

#include "common/lru.h"

enum {
    THING_SIZE = 1000000,
};

static GbLruEntry *insert(GbLru *lru, const char *key, const char *text)
{
    GbArena *arena = arena_create();
    char *thing = arena_zalloc(arena, THING_SIZE, 1);
    return lru_insert(lru, bytes_of(key), arena, memcpy(thing, text, strlen(text) + 1));
}

static bool has(GbLru *lru, const char *key)
{
    GbLruEntry *entry = lru_find(lru, bytes_of(key));
    lru_release(entry);
    return entry != NULL;
}

static void evicts_the_least_recently_used_but_frees_nothing_held(void **state)
{
    (void)state;
    GbLru *lru = lru_create(THING_SIZE * 5 / 2);
    lru_release(insert(lru, "a", "first"));
    GbLruEntry *held = insert(lru, "b", "second");
    assert_true(has(lru, "a"));

    lru_release(insert(lru, "c", "third"));
    assert_true(has(lru, "a"));
    assert_false(has(lru, "b"));
    assert_string_equal(lru_value(held), "second");

    lru_release(held);
    lru_destroy(lru);
}

static void the_first_insert_of_a_key_wins(void **state)
{
    (void)state;
    GbLru *lru = lru_create((size_t)THING_SIZE * 10);
    lru_release(insert(lru, "a", "first"));

    GbLruEntry *entry = insert(lru, "a", "second");
    assert_string_equal(lru_value(entry), "first");

    lru_release(entry);
    lru_destroy(lru);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(evicts_the_least_recently_used_but_frees_nothing_held),
        UNIT_TEST(the_first_insert_of_a_key_wins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
