/* Filters for the tests of synopses: spelled out, or drawn at random from a segment's own values.
 */
#pragma once

#include "shelf.h"

const GbExpr *field_at(GbArena *arena, const char *path, GbReading reading);
const GbExpr *compare_text(GbArena *arena, const char *path, GbOp op, const char *text);
const GbExpr *compare_integer(GbArena *arena, const char *path, GbOp op, int64_t integer);
const GbExpr *combine(GbArena *arena, GbOp op, const GbExpr *left, const GbExpr *right);

/* LIKE or ILIKE, with % and _ and no escapes. */
const GbExpr *like(GbArena *arena, const char *path, const char *pattern, bool any_case);

GbField random_field(GbRandom *random, const Sealed *sealed);
const GbExpr *random_filter(GbArena *arena, GbRandom *random, const Sealed *sealed, int depth);
