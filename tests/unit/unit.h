/* What every unit test includes: cmocka, and an arena that lasts for one test. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "common/arena.h"
#include "common/bytes.h"

/* Lists a test whose *state is a fresh GbArena. */
#define UNIT_TEST(function) cmocka_unit_test_setup_teardown(function, unit_setup, unit_teardown)

int unit_setup(void **state);
int unit_teardown(void **state);

void assert_bytes_equal(GbBytes actual, const char *expected);
