/*
 * What a scan does to millions of short texts. There, a loop whose end depends on each text's
 * length costs more in mispredicted branches than in work, so these take a fixed number of wide
 * steps.
 */
#pragma once

#include <stdint.h>

#include "common/bytes.h"

/* The characters of UTF-8 text. */
int64_t text_length(GbBytes text);

/* As memmem, for a needle that is not empty. */
const char *text_find(GbBytes text, GbBytes needle);
