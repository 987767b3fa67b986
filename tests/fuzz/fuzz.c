#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>

void fuzz_check_equal(GbBytes actual, GbBytes expected)
{
    if (bytes_equal(actual, expected))
        return;

    fprintf(stderr, "got:\n%.*s\nexpected:\n%.*s\n", BYTES_ARGS(actual), BYTES_ARGS(expected));
    abort();
}

void fuzz_fail(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: %s does not hold\n", file, line, condition);
    abort();
}
