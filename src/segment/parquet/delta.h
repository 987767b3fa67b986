/* DELTA_BINARY_PACKED: integers as bit-packed differences, which wrap around. */
#pragma once

#include "common/buffer.h"
#include "common/cursor.h"

void delta_encode(GbBuffer *out, const int64_t *numbers, size_t count);

/* About the bytes that delta_encode would write, from a sample. */
size_t delta_estimate(const int64_t *numbers, size_t count);

/* Fails the cursor unless it holds exactly `count` numbers, in blocks of delta_encode's size. */
void delta_decode(GbCursor *cursor, int64_t *numbers, size_t count);
