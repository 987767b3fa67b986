/* A Parquet file as a source of NDJSON, in which line N is row N. */
#pragma once

#include "common/limits.h"
#include "ingest/sources/source.h"

enum {
    GB_PARQUET_SIGNATURE_BYTES = 5,
};

bool parquet_has_signature(GbBytes start);

/*
 * Stacks the reading on *source. Parquet is read from its end, so `descriptor` is a regular file
 * with the same bytes, or if it is -1, they are first copied to a nameless one in TMPDIR.
 */
bool parquet_decode_source(GbArena *arena, GbSource **source, int descriptor,
                           const GbLimits *limits, GbError *error);
