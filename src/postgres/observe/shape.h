/* What a query asks of which fields, for the query log. */
#pragma once

#include "common/buffer.h"
#include "query/query.h"

/* Appends the members predicates, group_by, order_by and columns_decoded, each after a comma. */
void shape_append(GbBuffer *line, const GbQuery *query);
