/* What OTLP answers, in protobuf or in JSON. */
#pragma once

#include "common/error.h"
#include "ingest/formats/otlp/messages.h"
#include "ingest/summary.h"

/* The answer to an export. Rejections and warnings, the writer's too, make it a partial success. */
GbBytes otlp_response(GbArena *arena, GbOtlpSignal signal, bool is_json,
                      const GbLoadSummary *summary, const char *const *warnings,
                      size_t warning_count);

/* gRPC's status code, which tells a client whether to try again. */
int otlp_status_code(const GbError *error);

/* The error's message with its hint. */
const char *otlp_status_message(GbArena *arena, const GbError *error);

/* Appends the error as a google.rpc.Status. */
void otlp_append_status(GbBuffer *out, bool is_json, const GbError *error);
