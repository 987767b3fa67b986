/* From OTLP's records to the JSON of events. docs/otlp.md states the mapping. */
#pragma once

#include "ingest/formats/otlp/render.h"
#include "ingest/tally.h"

/* Writes the members that a resource's group gives to each record in it. */
void otlp_map_resource(GbOtlpRenderer *renderer, const GbOtlpParts *group);

/*
 * Writes a whole event, given the members of its resource and scope. False if the record has no
 * time, and otherwise sets *time.
 */
bool otlp_map_record(GbOtlpRenderer *renderer, GbOtlpSignal signal, GbBytes record,
                     GbBytes inherited, int64_t *time);

/* The columns that a dataset of this signal has, whatever its first records hold. */
const GbExpectedColumn *otlp_columns(GbOtlpSignal signal);
