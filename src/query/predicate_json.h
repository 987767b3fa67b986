/* Fields and predicates as a read plan gives them to other engines. See docs/engines.md. */
#pragma once

#include "query/expr.h"

/* Appends the members "path" and "reading". */
void field_append_json(GbBuffer *out, GbField field);

/* For an expression of which expr_is_predicate holds. */
void predicate_append_json(GbBuffer *out, const GbExpr *predicate);
