/*
 * An input format is one file that defines a GbInputFormat, and one line in the table of format.c.
 *
 * It works in two steps. Cutting finds the records in the stream; it runs on one core at a time, so
 * it does the least that it can. Parsing turns each record into an event, on every core.
 */
#pragma once

#include "common/cursor.h"
#include "event/parse.h"
#include "ingest/sources/source.h"

typedef struct {
    GbBytes text;      /* of an oversized record, only enough to show that it is */
    uint64_t line;     /* where it starts, from 1 */
    uint64_t element;  /* its place in an array, from 1; 0 outside one */
    const char *fault; /* why it is rejected unread, or NULL */
    unsigned warnings; /* as in GbParseOutcome, of what cutting did */
} GbRecord;

/* Which JSON objects only wrap an array of events. Zeroed, none does. */
typedef struct {
    const char *key; /* of that array, or keys joined by dots; empty for none */
    bool is_guessed; /* without a key, from the look of the input */
} GbWrapping;

typedef struct {
    GbCursor rest; /* what is not yet cut. What a format leaves comes again, with more after it */
    bool is_last;  /* there is no more */
    bool is_idle;  /* a pipe has paused, so a record should not wait for what may continue it */
    uint64_t line; /* that `rest` starts on */
    size_t event_bytes;
    const GbParseOptions *parsing;
    GbWrapping wrapping;
    void *state; /* the format's own, zeroed at first */
} GbCutter;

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

/* Takes bytes, counting their lines. */
GbBytes cutter_take(GbCutter *cutter, size_t length);

/* Takes white space, counting its lines, and any byte-order mark that joining files left in it. */
void cutter_skip_space(GbCutter *cutter);

/*
 * Takes the rest of the line as a record. If that is oversized and its end is not in sight, it sets
 * *is_skipping, and later calls drop input up to that end instead of giving a record.
 */
bool cutter_take_line(GbCutter *cutter, GbRecord *record, bool *is_skipping);

/* The same for the next line that is not blank, after the end of any that is being dropped. */
bool cutter_take_next_line(GbCutter *cutter, GbRecord *record, bool *is_skipping);

/* Takes a line and its end from any text, and gives it without that end. */
GbBytes line_take(GbCursor *text);
