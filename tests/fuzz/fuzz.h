/* What every fuzz target includes. A target defines LLVMFuzzerTestOneInput, and returns 0. */
#pragma once

#include <stdint.h>

#include "common/arena.h"

/* NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* These make a finding of a wrong result. */
#define FUZZ_CHECK(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
void fuzz_check_equal(GbBytes actual, GbBytes expected);

void fuzz_fail(const char *condition, const char *file, int line) __attribute__((noreturn));
