/* What became of some input: exact counts, with bounded details. `{.arena = arena}` is empty. */
#pragma once

#include "ingest/format.h"

enum {
    GB_MAX_LISTED_REJECTIONS = 100,
};

typedef struct {
    uint64_t line;
    const char *reason;
} GbRejection;

typedef struct {
    GbArena *arena;
    uint64_t accepted;
    uint64_t rejected;
    GB_ARRAY(GbRejection) rejections; /* the first ones */
    struct {
        uint64_t count;
        uint64_t first_line;
    } warnings[GB_WARNING_COUNT];
    const char *likely_time_field; /* of events that got no time, or NULL */
} GbLoadSummary;

/* `warnings` is as in GbParseOutcome. */
void load_summary_accept(GbLoadSummary *summary, const GbRecord *record, unsigned warnings);
void load_summary_reject(GbLoadSummary *summary, const GbRecord *record, const char *reason);

/* Adds what became of the input that came next. */
void load_summary_merge(GbLoadSummary *summary, const GbLoadSummary *next);

/* Says which events the warning is about; NULL if none. */
const char *load_summary_warning(GbArena *arena, const GbLoadSummary *summary, GbWarning warning);
