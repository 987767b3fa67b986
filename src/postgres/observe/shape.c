#include "postgres/observe/shape.h"

#include <inttypes.h>

#include "common/json_text.h"
#include "query/bucket.h"
#include "query/predicate.h"

enum {
    /* These keep an entry small, whatever the query. */
    MAX_ITEMS = 64,
    MAX_PATH_BYTES = 256,
    MAX_LIST_BYTES = 1024,
};

typedef struct {
    GbBytes path;
    const char *name;
} Use;

typedef GB_ARRAY(Use) Uses;

static void add_use(GbArena *arena, Uses *uses, GbBytes path, const char *name)
{
    if (path.length == 0)
        path = bytes_of("raw");
    if (uses->count == MAX_ITEMS || path.length > MAX_PATH_BYTES)
        return;

    for (size_t i = 0; i < uses->count; i++) {
        if (uses->items[i].name == name && bytes_equal(uses->items[i].path, path))
            return;
    }
    ARRAY_PUSH(arena, uses, (Use){path, name});
}

static void add_fields(GbArena *arena, Uses *uses, const GbExpr *expr, const char *name)
{
    if (expr->op == GB_OP_FIELD)
        add_use(arena, uses, expr->field.path, name);
    for (size_t i = 0; i < expr->operand_count; i++)
        add_fields(arena, uses, expr->operands[i], name);
}

static const char *operator_name(const GbExpr *test)
{
    static const char *const names[GB_OP_COUNT_OF_OPS] = {
        [GB_OP_FIELD] = "is true",    [GB_OP_IS_NULL] = "is null", [GB_OP_EQUAL] = "=",
        [GB_OP_NOT_EQUAL] = "<>",     [GB_OP_LESS] = "<",          [GB_OP_LESS_EQUAL] = "<=",
        [GB_OP_GREATER_EQUAL] = ">=", [GB_OP_GREATER] = ">",       [GB_OP_IN] = "in",
        [GB_OP_MATCH] = "like",
    };
    const GbField *field = atom_field(test);
    if (!field)
        return "expression";
    return field->reading == GB_READ_EXISTS ? "exists" : names[test->op];
}

static void add_tests(GbArena *arena, Uses *uses, const GbExpr *filter)
{
    if (atom_field(filter) || !op_is_connective(filter->op)) {
        add_fields(arena, uses, filter, operator_name(filter));
        return;
    }
    for (size_t i = 0; i < filter->operand_count; i++)
        add_tests(arena, uses, filter->operands[i]);
}

static void append_uses(GbBuffer *line, const char *member, Uses uses)
{
    buffer_printf(line, ",\"%s\":[", member);
    size_t end = line->length + MAX_LIST_BYTES;
    for (size_t i = 0; i < uses.count && line->length < end; i++) {
        const Use *use = &uses.items[i];
        if (i > 0)
            buffer_put_u8(line, ',');
        if (use->name)
            buffer_printf(line, "{\"operator\":\"%s\",\"field\":", use->name);
        json_append_string(line, use->path);
        if (use->name)
            buffer_put_u8(line, '}');
    }
    buffer_put_u8(line, ']');
}

static int64_t add_grains(int64_t grain, const GbExpr *expr)
{
    if (expr_is_bucket(expr) || expr->op == GB_OP_FLOOR_DIVIDE)
        return grain_of_both(grain, bucket_grain(expr));
    for (size_t i = 0; i < expr->operand_count; i++)
        grain = add_grains(grain, expr->operands[i]);
    return grain;
}

/* A panel by day and one by minute have the same text but for a value, and not the same needs. */
static void append_grain(GbBuffer *line, const GbExprList *keys)
{
    int64_t grain = 0;
    for (size_t i = 0; i < keys->count; i++)
        grain = add_grains(grain, keys->items[i]);
    if (grain > 0)
        buffer_printf(line, ",\"time_grain\":%" PRId64, grain);
}

void shape_append(GbBuffer *line, const GbQuery *query)
{
    GbArena *arena = line->arena;
    Uses tests = {0};
    if (query->filter)
        add_tests(arena, &tests, query->filter);
    append_uses(line, "predicates", tests);

    Uses groups = {0};
    for (size_t i = 0; i < query->group_by.count; i++)
        add_fields(arena, &groups, query->group_by.items[i], NULL);
    append_uses(line, "group_by", groups);
    append_grain(line, &query->group_by);

    Uses order = {0};
    for (size_t i = 0; i < query->order.count; i++)
        add_fields(arena, &order, query->order.items[i].value, NULL);
    append_uses(line, "order_by", order);

    Uses decoded = {0};
    GbFieldList fields = query_fields(arena, query);
    for (size_t i = 0; i < fields.count; i++)
        add_use(arena, &decoded, fields.items[i].path, NULL);
    append_uses(line, "columns_decoded", decoded);
}
