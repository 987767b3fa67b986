#include "postgres/spec.h"

#include "postgres/table.h"

List *spec_to_list(const GbScanSpec *spec)
{
    void *members[] = {
        list_make1_oid(spec->table),
        makeInteger((int)spec->varno),
        makeBoolean(spec->is_filtered),
        spec->filters,
        spec->hints,
        makeBoolean(spec->aggregates),
        spec->group_keys,
        spec->having,
        makeInteger(spec->partial_groups),
        spec->outputs,
        spec->raw_paths,
        spec->sort_keys,
        spec->sort_flags,
        spec->limit,
        spec->offset,
        spec->values,
        spec->refusals,
    };
    List *list = NIL;
    for (size_t i = 0; i < COUNT_OF(members); i++)
        list = lappend(list, members[i]);

    /* The planner goes on to rewrite the plan's own expressions in place. */
    return copyObjectImpl(list);
}

GbScanSpec spec_from_list(List *list)
{
    int next = 0;
    GbScanSpec spec;
    spec.table = linitial_oid(list_nth(list, next++));
    spec.varno = ((Integer *)list_nth(list, next++))->ival;
    spec.is_filtered = ((Boolean *)list_nth(list, next++))->boolval;
    spec.filters = list_nth(list, next++);
    spec.hints = list_nth(list, next++);
    spec.aggregates = ((Boolean *)list_nth(list, next++))->boolval;
    spec.group_keys = list_nth(list, next++);
    spec.having = list_nth(list, next++);
    spec.partial_groups = ((Integer *)list_nth(list, next++))->ival;
    spec.outputs = list_nth(list, next++);
    spec.raw_paths = list_nth(list, next++);
    spec.sort_keys = list_nth(list, next++);
    spec.sort_flags = list_nth(list, next++);
    spec.limit = list_nth(list, next++);
    spec.offset = list_nth(list, next++);
    spec.values = list_nth(list, next++);
    spec.refusals = list_nth(list, next);
    return spec;
}

List *spec_expressions(const GbScanSpec *spec)
{
    List *lists =
        list_make5(spec->filters, spec->hints, spec->group_keys, spec->having, spec->outputs);
    return list_concat(lists, list_make3(spec->sort_keys, spec->limit, spec->offset));
}

bool spec_narrows(const GbScanSpec *spec, const Expr *output)
{
    return spec->raw_paths != NIL && IsA(output, Var) &&
           field_is_raw(table_column_field(spec->table, ((const Var *)output)->varattno));
}

/* What was taken while planning is refused now only if an array has turned out too long. */
static void require(const GbTranslator *translator, bool translated)
{
    if (translated)
        return;

    ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
            errmsg("an expression cannot be sent to a worker: %s", translator->refusal),
            errhint("Use a shorter array, or set gobble.pushdown to off."));
}

static void add_each(GbTranslator *translator, List *expressions, GbNeed need, GbExprList *results)
{
    foreach_ptr (Expr, expression, expressions) {
        const GbExpr *result = translate_as(translator, expression, need);
        require(translator, result != NULL);
        ARRAY_PUSH(translator->arena, results, result);
    }
}

static const GbExpr *translate_conditions(GbTranslator *translator, List *hints, List *exact)
{
    GbExprList conditions = {0};
    add_each(translator, hints, GB_NEED_IMPLIED, &conditions);
    add_each(translator, exact, GB_NEED_TRUTH, &conditions);

    const GbExpr *all = conjunction(translator->arena, conditions);
    return expr_is_true(all) ? NULL : all;
}

static void add_outputs(const GbScanSpec *spec, GbTranslator *translator, GbExprList *outputs)
{
    foreach_ptr (Expr, output, spec->outputs) {
        if (!spec_narrows(spec, output)) {
            require(translator, translate_output(translator, output, outputs));
            continue;
        }
        foreach_node (String, path, spec->raw_paths) {
            ARRAY_PUSH(translator->arena, outputs,
                       expr_field(translator->arena, json_field(bytes_of(path->sval))));
        }
    }
}

static void add_order(const GbScanSpec *spec, GbTranslator *translator, GbQuery *query)
{
    GbExprList keys = {0};
    add_each(translator, spec->sort_keys, GB_NEED_VALUE, &keys);
    for (size_t i = 0; i < keys.count; i++) {
        int flags = list_nth_int(spec->sort_flags, (int)i);
        GbSortKey key = {keys.items[i], flags & GB_SORT_DESCENDING, flags & GB_SORT_NULLS_FIRST};
        if (key.value->op != GB_OP_CONSTANT)
            ARRAY_PUSH(translator->arena, &query->order, key);
    }
}

GbQuery spec_translate(const GbScanSpec *spec, GbTranslator *translator)
{
    GbQuery query = {.aggregates = spec->aggregates, .limit = GB_NO_LIMIT};
    query.filter = translate_conditions(translator, spec->hints, spec->filters);

    translator->group_keys = spec->group_keys;
    add_each(translator, spec->group_keys, GB_NEED_VALUE, &query.group_by);
    query.having = translate_conditions(translator, NIL, spec->having);
    add_outputs(spec, translator, &query.outputs);
    add_order(spec, translator, &query);
    return query;
}
