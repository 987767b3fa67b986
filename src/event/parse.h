/*
 * From the text of one JSON object to an event, such that rendering it gives what PostgreSQL prints
 * for that text as jsonb. What jsonb refuses but senders do write is mended, with a warning.
 *
 * A parser belongs to one thread and starts none. It learns the order of the keys, so reuse it.
 */
#pragma once

#include "common/error.h"
#include "common/limits.h"
#include "event/events.h"
#include "event/scan.h"
#include "event/timestamp.h"

#define GB_NUL_BYTES_MESSAGE                                                                       \
    "the event holds NUL bytes; if it is UTF-16, name that with --encoding or a charset"

typedef enum {
    GB_WARNING_NO_TIME,
    GB_WARNING_UNREADABLE_TIME,
    GB_WARNING_AMBIGUOUS_TIME,
    GB_WARNING_DATE_ALONE,
    GB_WARNING_BAD_CHARACTER,
    GB_WARNING_NOT_FINITE,
    GB_WARNING_HUGE_NUMBER,
    GB_WARNING_WRAPPER,
    GB_WARNING_COUNT,
} GbWarning;

typedef struct {
    GbLimits limits;
    const char *time_field;  /* a key, or keys joined by dots; NULL to try the usual names */
    const char *time_format; /* as in GbTimeRules; NULL for the usual spellings */
    const char *time_zone;   /* of times that name none, for local_zone_open; NULL for UTC */
    const char *year;        /* of times that name none; NULL for the latest that is past */
    GbDateOrder date_order;
} GbParseOptions;

typedef struct {
    unsigned warnings; /* bit 1 << w for each GbWarning w */
    size_t growth;     /* bytes beyond its text that it took, as 1e9999 does, even if rejected */
} GbParseOutcome;

typedef struct GbParser GbParser;

/* Whether the zone and the year, which come from users, make sense. */
bool parse_options_check(const GbParseOptions *options, GbError *error);

/* Refuses an event's text that is longer than the limit. */
bool parse_check_size(const GbParseOptions *options, size_t length, GbError *error);

/* Borrows the options' strings. */
GbParser *parser_create(const GbParseOptions *options);

/* Accepts NULL. */
void parser_destroy(GbParser *parser);

/* Names where events go from now on, and the time of those that have none. */
void parser_start(GbParser *parser, GbEvents *events, int64_t ingest_time);

/*
 * Appends one event, borrowing nothing. Its time is *time, or if that is NULL, its time field's.
 * On failure (GB_ERROR_INVALID or GB_ERROR_LIMIT) no event is added, and the parser can go on.
 */
bool parser_add(GbParser *parser, GbBytes text, const int64_t *time, GbParseOutcome *outcome,
                GbError *error);

/* The same without a copy, for text that outlives the events and has GB_PARSE_PADDING after it. */
bool parser_add_in_place(GbParser *parser, GbBytes text, const int64_t *time,
                         GbParseOutcome *outcome, GbError *error);

/*
 * For formats that are not JSON: write an event as JSON into the draft, which starts empty, and
 * then add it, as parser_add would.
 */
GbBuffer *parser_draft(GbParser *parser);
bool parser_add_draft(GbParser *parser, const int64_t *time, GbParseOutcome *outcome,
                      GbError *error);

const GbParseOptions *parser_options(const GbParser *parser);

/* What happened to the event, in lower case with no full stop. */
const char *parse_warning_text(GbWarning warning);
