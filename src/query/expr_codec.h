/* The wire form of an expression. Equal expressions have equal bytes. */
#pragma once

#include "common/cursor.h"
#include "query/expr.h"

void expr_encode(GbBuffer *out, const GbExpr *expr);

/* Never NULL: a damaged input fails the cursor and gives a constant. */
const GbExpr *expr_decode(GbArena *arena, GbCursor *cursor);
