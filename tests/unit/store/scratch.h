/* What the store's tests share: a temporary folder for each test, and seeded content. */
#pragma once

#include "../unit.h"

#include "common/error.h"

typedef struct {
    GbArena *arena;
    const char *folder;
} Scratch;

/* Lists a test whose *state is a Scratch. */
#define SCRATCH_TEST(function)                                                                     \
    cmocka_unit_test_setup_teardown(function, scratch_setup, scratch_teardown)

int scratch_setup(void **state);
int scratch_teardown(void **state);

const char *scratch_path(const Scratch *scratch, const char *name);
GbBytes scratch_content(const Scratch *scratch, size_t length, uint64_t seed);

/* Fails the test with the error's message unless the call succeeded. */
void assert_done(bool succeeded, const GbError *error);

/* Fails the test unless the call failed with this kind, and with `words` in its message. */
void assert_failed(bool succeeded, const GbError *error, GbErrorKind kind, const char *words);
