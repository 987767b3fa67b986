/* Text in any encoding as UTF-8, by ICU. */
#pragma once

#include "ingest/sources/source.h"

/*
 * Makes *source give UTF-8 with no byte-order mark. The encoding is the one that its mark names,
 * or else `encoding`, or if that is NULL, UTF-8.
 */
bool encoding_decode_source(GbArena *arena, GbSource **source, const char *encoding,
                            GbError *error);
