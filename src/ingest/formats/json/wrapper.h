/* An object that only carries an array of events, as in {"Records": [...]}. */
#pragma once

#include "common/bytes.h"

typedef struct {
    size_t offset;    /* of the array's [ */
    size_t depth;     /* how many objects lie around the array */
    bool has_company; /* other members were seen, or may follow */
} GbWrapper;

/* An object, with what tells a wrapper from an event that happens to hold an array of objects. */
typedef struct {
    GbBytes text; /* from its {, perhaps with its end cut off */
    bool is_whole;
    GbBytes next; /* what follows it, from the first byte that is no white space */
    bool follows_wrapper;
} GbWrapperSuspect;

/* Finds the array under a key, or under keys joined by dots. The object's end may be cut off. */
bool wrapper_find(GbBytes object, const char *key, GbWrapper *wrapper);

/* By the rule in docs/ingest.md. `time_field` is as in GbParseOptions. */
bool wrapper_guess(const GbWrapperSuspect *suspect, const char *time_field, GbWrapper *wrapper);
