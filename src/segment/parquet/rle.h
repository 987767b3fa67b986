/* Parquet's hybrid of run lengths and bit-packing, which holds levels and dictionary codes. */
#pragma once

#include "common/buffer.h"
#include "common/cursor.h"

void rle_encode(GbBuffer *out, const uint32_t *numbers, size_t count, unsigned width);

/* Every number that it gives fits the width, which may be up to 32. */
void rle_decode(GbCursor *cursor, uint32_t *numbers, size_t count, unsigned width);
