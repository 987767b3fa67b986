/* Text as jsonb can hold it: valid UTF-8 without NUL. Anything else becomes U+FFFD. */
#pragma once

#include "common/buffer.h"

/*
 * Replaces what stood between a JSON string's quotes with its meaning, in the arena if that
 * differs. Sets *was_mended for \u0000 or a lone surrogate; false for an escape that JSON lacks.
 */
bool unescape_string(GbArena *arena, GbBytes *text, bool *was_mended);

/* Appends the bytes, with U+FFFD for each run that is not UTF-8. */
void utf8_append_mended(GbBuffer *out, GbBytes bytes);
