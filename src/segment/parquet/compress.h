/* zstd for pages. Each thread keeps its contexts until it ends, since making them is slow. */
#pragma once

#include "common/buffer.h"

/*
 * A level for bytes whose only repeats are chance, such as dictionary codes or random hexadecimal.
 * It looks for almost no matches, which there cost more than they save, and codes the bytes by
 * their frequency. That is also several times faster, both ways.
 */
#define GB_COMPRESS_ENTROPY_ONLY INT32_MIN

/* Appends one frame. Each part gets its own frequency tables. */
void compress_parts(GbBuffer *out, const GbBytes *parts, size_t count, int level);

/* False unless the frame is whole and holds exactly `size` bytes. */
bool decompress_frame(GbArena *arena, GbBytes frame, size_t size, GbBytes *content);
