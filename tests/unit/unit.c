#include "unit.h"

int unit_setup(void **state)
{
    *state = arena_create();
    return 0;
}

int unit_teardown(void **state)
{
    arena_destroy(*state);
    return 0;
}

void assert_bytes_equal(GbBytes actual, const char *expected)
{
    if (!bytes_equal(actual, bytes_of(expected)))
        fail_msg("got \"%.*s\", expected \"%s\"", BYTES_ARGS(actual), expected);
}
