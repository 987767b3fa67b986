/* A selection as a read plan words it, in SQL and in JSON. */
#pragma once

#include "postgres/read_plan/selection.h"

/* The conditions joined by AND, perhaps only those without a test. NULL if there are none. */
const char *wording_predicate(const GbSelection *selection, bool with_tested);

/* A SELECT of the same rows, for events known to lie in a span. Columns are named 0, 1, 2... */
const char *wording_statement(const GbSelection *selection, GbTimeSpan span);

/* Appends the plan's members "columns" and "conditions". */
void wording_append_json(GbBuffer *out, const GbSelection *selection);
