/*
 * Files of OTLP's JSON: one request, or many after one another, as the Collector's file exporter
 * writes them. Each is held whole, so the limit on a request applies to it.
 */
#pragma once

#include "ingest/formats/otlp/frames.h"

enum {
    GB_OTLP_SIGNATURE_BYTES = 64,
};

/* Whether text that starts so is a request, and of which signal. */
bool otlp_file_recognize(GbBytes start, GbOtlpSignal *signal);

/* Turns UTF-8 into frames for otlp_frame_format. A request that is broken counts as one rejection.
 */
GbSource *otlp_file_source(GbArena *arena, GbSource *text, const GbLimits *limits);
