/* Streaming gzip and zstd, with any number of members one after another. */
#pragma once

#include "ingest/sources/source.h"

/* The most that a whole body can inflate to; its own length if it is not compressed. */
size_t decompress_bound(GbBytes body);

/*
 * Stacks decompression on *source if its first bytes call for it. `expected` is the name of a
 * compression that they must call for, as in Content-Encoding, or NULL.
 */
bool decompress_source(GbArena *arena, GbSource **source, const char *expected, GbError *error);

/* A whole body, which is borrowed if it is not compressed. Stops inflating at the limit. */
bool decompress_bytes(GbArena *arena, GbBytes *bytes, const char *expected, size_t limit,
                      GbError *error);
