/*
 * A format of text is a file in formats/ that defines a GbInputFormat, and one line in the table of
 * format.c. CSV's is not in the table, since csv_open must study the input first. Parquet and
 * MessagePack are turned into NDJSON, and OTLP into the stream of formats/otlp/frames.h.
 *
 * A format works in two steps. Cutting finds the records in the stream; it runs on one core at a
 * time, so it does the least that it can. Parsing turns each record into an event, on every core.
 */
#pragma once

#include "ingest/cutter.h"
#include "ingest/sources/source.h"

typedef struct {
    const char *name;
    size_t state_size;

    /* Whether a line that is not empty looks like this format; NULL if it is never detected. */
    bool (*recognises)(GbBytes line, const GbParseOptions *options);

    /* Takes the next record; false if it needs more input. It leaves at most about an event. */
    bool (*cut)(GbCutter *cutter, GbRecord *record);

    /* May be NULL. Rewrites the records of a whole chunk before they are parsed, on every core. */
    bool (*convert)(const void *state, GbArena *arena, GbRecord *records, size_t count,
                    GbError *error);

    /* With the contract of parser_add_in_place. */
    bool (*parse)(GbParser *parser, GbBytes text, const int64_t *time, GbParseOutcome *outcome,
                  GbError *error);
} GbInputFormat;

extern const GbInputFormat json_format;
extern const GbInputFormat ndjson_format;
extern const GbInputFormat logfmt_format;
extern const GbInputFormat text_format;

/* NULL names the default. */
const GbInputFormat *input_format_find(const char *name, GbError *error);

/*
 * The format that most of the first lines of UTF-8 look like, or else the default. It takes nothing
 * from the source, and waits only for the first line that tells.
 */
const GbInputFormat *input_format_detect(GbArena *arena, GbSource *source,
                                         const GbParseOptions *options, GbError *error);
