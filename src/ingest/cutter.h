/* Cutting a stream of text into records: where a format has got to, and the steps that all share.
 */
#pragma once

#include "common/cursor.h"
#include "event/parse.h"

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
