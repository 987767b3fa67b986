/*
 * A text pattern, matched against a whole string: what LIKE, ILIKE and simple regular expressions
 * compile to. Letter case is already spelled out as alternatives, from PostgreSQL's own tables, so
 * matching needs no Unicode data and cannot disagree with the server's version of it.
 */
#pragma once

#include <stdint.h>

#include "common/arena.h"

typedef struct {
    uint32_t first;
    uint32_t last;
} GbCodeRange;

/* One character out of `ranges` or, with no ranges, any run of characters (LIKE's %). */
typedef struct {
    size_t range_count;
    const GbCodeRange *ranges;
} GbPatternItem;

typedef GB_ARRAY(GbPatternItem) GbPattern;

void pattern_add_any_run(GbArena *arena, GbPattern *pattern);
void pattern_add_any_character(GbArena *arena, GbPattern *pattern);

/* Copies the ranges, of which there must be at least one. */
void pattern_add_one_of(GbArena *arena, GbPattern *pattern, const GbCodeRange *ranges,
                        size_t count);

/* A pattern made ready for many strings. Threads may share it. */
typedef struct GbMatcher GbMatcher;

GbMatcher *matcher_create(GbArena *arena, const GbPattern *pattern);
bool matcher_matches(const GbMatcher *matcher, GbBytes text);

/* What every matching string starts with; may be empty. */
GbBytes matcher_prefix(const GbMatcher *matcher);
