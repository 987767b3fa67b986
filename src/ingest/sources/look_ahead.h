/* Seeing the start of a source before reading it. */
#pragma once

#include "ingest/sources/source.h"

/*
 * Stacks a source whose pending bytes are the first `size` or so, and last as long as the arena.
 * Of a slow source it soon settles for fewer, once they hold `lines` line feeds. A failure to read
 * is kept until the bytes before it have been taken.
 */
GbSource *source_look_ahead(GbArena *arena, GbSource *source, size_t size, size_t lines);
