/*
 * MessagePack as Fluent Bit and Fluentd send it, turned into the NDJSON that they would have sent.
 *
 * The body is a run of records. Each is a map, or [time, map], or [[time, metadata], map]. The time
 * becomes the field `date`, and any metadata `fluent_metadata`. What Fluent Bit says of a whole
 * group of records, such as their OpenTelemetry resource, becomes `fluent_group` in each.
 */
#pragma once

#include "common/buffer.h"
#include "common/error.h"

/* Appends one line for each record. Past `limit` bytes it gives up with GB_ERROR_LIMIT. */
bool msgpack_to_ndjson(GbBytes body, size_t limit, GbBuffer *out, GbError *error);
