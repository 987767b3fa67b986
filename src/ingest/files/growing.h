/* A file that is still being written, as a source that waits at its end for more. */
#pragma once

#include "ingest/sources/source.h"

/*
 * It ends once another file at `path` has taken over. It fails with GB_ERROR_CANCELED if the file
 * is truncated or a shutdown is asked for, as its last line may then be unfinished.
 */
GbSource *source_from_growing_file(GbArena *arena, int descriptor, const char *path);
