/*
 * OTLP's way into load.h. Each record goes, with what it inherits, into a frame of a stream, which
 * is cheap to cut. So the mapping itself runs on every core.
 */
#pragma once

#include "ingest/format.h"
#include "ingest/formats/otlp/request.h"
#include "ingest/sources/source.h"

/* A record's `element` is its place in its request. */
extern const GbInputFormat otlp_frame_format;

/* The frames of one request, which it borrows. */
GbSource *otlp_frames_of_request(GbArena *arena, const GbOtlpRequest *request);

/* Appends a source's buffer of frames or so, from the record *next on. `line` is the request's. */
void otlp_frames_append(GbBuffer *out, const GbOtlpRequest *request, uint64_t line, size_t *next);

/* Appends a frame that is rejected for this reason. */
void otlp_frames_append_fault(GbBuffer *out, uint64_t line, const char *reason);
