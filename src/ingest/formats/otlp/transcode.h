/* OTLP's JSON as its protobuf, so that one mapping serves both. */
#pragma once

#include "event/tree.h"
#include "ingest/formats/otlp/messages.h"

/*
 * Appends the protobuf of a request, whose text must have GB_PARSE_PADDING after it. Sets
 * *was_mended if a character had to be replaced.
 */
bool otlp_transcode(GbBuffer *out, GbOtlpSignal signal, GbBytes text, const GbLimits *limits,
                    bool *was_mended, GbError *error);

/* Protobuf's own JSON allows trace_id for traceId. To ignore that as unknown would lose data. */
bool otlp_is_json_name(GbBytes key, const char *name);
