#include "query/query.h"

GbFieldList query_fields(GbArena *arena, const GbQuery *query)
{
    GbFieldList fields = {0};
    expr_collect_fields(arena, query->filter, &fields);
    expr_collect_fields(arena, query->having, &fields);
    for (size_t i = 0; i < query->group_by.count; i++)
        expr_collect_fields(arena, query->group_by.items[i], &fields);
    for (size_t i = 0; i < query->outputs.count; i++)
        expr_collect_fields(arena, query->outputs.items[i], &fields);
    for (size_t i = 0; i < query->order.count; i++)
        expr_collect_fields(arena, query->order.items[i].value, &fields);
    for (size_t i = 0; i < query->locating.fields.count; i++)
        expr_collect_fields(arena, query->locating.fields.items[i], &fields);
    return fields;
}

bool query_streams(const GbQuery *query)
{
    for (size_t i = 0; i < query->order.count; i++) {
        if (query->order.items[i].value->op != GB_OP_CONSTANT)
            return false;
    }
    return !query->aggregates;
}

int64_t query_last_row(const GbQuery *query)
{
    int64_t last = 0;
    if (query->limit == GB_NO_LIMIT || __builtin_add_overflow(query->limit, query->offset, &last))
        return GB_NO_LIMIT;
    return last;
}
