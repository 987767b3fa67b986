/* Reading input through a GbInputFormat, with the checks that hold for every format. */
#pragma once

#include "ingest/format.h"

/* Small, so that short inputs reach them. */
#define FUZZ_LIMITS ((GbLimits){.event_bytes = 1024, .nesting = 24})

/*
 * Checks that each event survives being rendered and parsed again, and a batch. Input that has
 * nothing to reject must also give the same events when it comes in pieces of `piece_size` bytes.
 */
void fuzz_read(const GbInputFormat *format, const GbParseOptions *options, GbWrapping wrapping,
               GbBytes input, size_t piece_size);
