#include "query/expr.h"

#include <math.h>
#include <stdlib.h>

#include "event/path.h"

static GbExpr *make_node(GbArena *arena, GbOp op, GbType type, const GbExpr *const *operands,
                         size_t count)
{
    GbExpr *expr = ARENA_NEW(arena, GbExpr);
    expr->op = op;
    expr->type = type;
    expr->operand_count = count;
    expr->operands = ARENA_ARRAY(arena, const GbExpr *, count);
    expr->size = 1;
    for (size_t i = 0; i < count; i++) {
        expr->operands[i] = operands[i];
        expr->size += operands[i]->size;
    }
    return expr;
}

const GbExpr *expr_constant(GbArena *arena, GbType type, GbDatum value)
{
    GbExpr *expr = make_node(arena, GB_OP_CONSTANT, type, NULL, 0);
    expr->constant = value;
    return expr;
}

const GbExpr *expr_field(GbArena *arena, GbField field)
{
    GbExpr *expr = make_node(arena, GB_OP_FIELD, reading_type(field.reading), NULL, 0);
    expr->field = field;
    return expr;
}

const GbExpr *expr_column(GbArena *arena, GbType type, size_t column)
{
    GbExpr *expr = make_node(arena, GB_OP_COLUMN, type, NULL, 0);
    expr->column = column;
    return expr;
}

static GbOp mirrored(GbOp comparison)
{
    switch (comparison) {
    case GB_OP_LESS:
        return GB_OP_GREATER;
    case GB_OP_LESS_EQUAL:
        return GB_OP_GREATER_EQUAL;
    case GB_OP_GREATER:
        return GB_OP_LESS;
    case GB_OP_GREATER_EQUAL:
        return GB_OP_LESS_EQUAL;
    default:
        return comparison;
    }
}

static const GbExpr *make_flat(GbArena *arena, GbOp op, const GbExpr *const *operands, size_t count)
{
    if (count == 0)
        return expr_constant(arena, GB_TYPE_BOOLEAN, (GbDatum){.integer = op == GB_OP_AND});
    if (count == 1)
        return operands[0];

    GB_ARRAY(const GbExpr *) flat = {0};
    for (size_t i = 0; i < count; i++) {
        if (operands[i]->op != op) {
            ARRAY_PUSH(arena, &flat, operands[i]);
            continue;
        }
        for (size_t inner = 0; inner < operands[i]->operand_count; inner++)
            ARRAY_PUSH(arena, &flat, operands[i]->operands[inner]);
    }
    return make_node(arena, op, GB_TYPE_BOOLEAN, flat.items, flat.count);
}

const GbExpr *expr_apply(GbArena *arena, GbOp op, GbType type, const GbExpr *const *operands,
                         size_t count)
{
    if (op == GB_OP_AND || op == GB_OP_OR)
        return make_flat(arena, op, operands, count);

    bool constant_is_left = op_is_comparison(op) && count == 2 &&
                            operands[0]->op == GB_OP_CONSTANT && operands[1]->op != GB_OP_CONSTANT;
    if (constant_is_left)
        return make_node(arena, mirrored(op), type, (const GbExpr *[]){operands[1], operands[0]},
                         2);
    return make_node(arena, op, type, operands, count);
}

const GbExpr *expr_unary(GbArena *arena, GbOp op, GbType type, const GbExpr *operand)
{
    return expr_apply(arena, op, type, &operand, 1);
}

const GbExpr *expr_binary(GbArena *arena, GbOp op, GbType type, const GbExpr *left,
                          const GbExpr *right)
{
    return expr_apply(arena, op, type, (const GbExpr *[]){left, right}, 2);
}

static int compare_for_sort(const void *a, const void *b, void *type)
{
    return datum_compare(*(const GbType *)type, *(const GbDatum *)a, *(const GbDatum *)b);
}

const GbExpr *expr_in(GbArena *arena, const GbExpr *value, const GbDatum *values, size_t count)
{
    GbType type = value->type;
    GbDatum *sorted = ARENA_UNSET_ARRAY(arena, GbDatum, count);
    size_t present = 0;
    for (size_t i = 0; i < count; i++) {
        if (!values[i].is_null)
            sorted[present++] = values[i];
    }
    qsort_r(sorted, present, sizeof(*sorted), compare_for_sort, &type);

    size_t distinct = 0;
    for (size_t i = 0; i < present; i++) {
        if (distinct == 0 || datum_compare(type, sorted[distinct - 1], sorted[i]) != 0)
            sorted[distinct++] = sorted[i];
    }

    GbExpr *expr = make_node(arena, GB_OP_IN, GB_TYPE_BOOLEAN, &value, 1);
    expr->set = (GbSet){.count = distinct, .values = sorted, .has_null = present < count};
    return expr;
}

const GbExpr *expr_match(GbArena *arena, const GbExpr *field, GbPattern pattern)
{
    GbExpr *expr = make_node(arena, GB_OP_MATCH, GB_TYPE_BOOLEAN, &field, 1);
    expr->pattern = pattern;
    expr->matcher = matcher_create(arena, &pattern);
    return expr;
}

const GbExpr *expr_truncate(GbArena *arena, const GbExpr *time, GbTimeUnit unit, GbZone zone)
{
    GbExpr *expr = make_node(arena, GB_OP_TIME_TRUNCATE, GB_TYPE_TIME, &time, 1);
    expr->truncation.unit = unit;
    expr->truncation.zone = zone;
    return expr;
}

GbExpr *expr_copy(GbArena *arena, const GbExpr *expr)
{
    GbExpr *copy = ARENA_NEW(arena, GbExpr);
    *copy = *expr;
    copy->operands = ARENA_ARRAY(arena, const GbExpr *, expr->operand_count);
    for (size_t i = 0; i < expr->operand_count; i++)
        copy->operands[i] = expr->operands[i];
    return copy;
}

bool expr_is_event_time(const GbExpr *expr)
{
    return expr->op == GB_OP_FIELD && expr->field.reading == GB_READ_TIME &&
           bytes_equal(expr->field.path, bytes_of(GB_PATH_EVENT_TIME));
}

bool op_is_comparison(GbOp op)
{
    return op >= GB_OP_EQUAL && op <= GB_OP_GREATER_EQUAL;
}

bool op_is_aggregate(GbOp op)
{
    return op >= GB_OP_COUNT_ROWS;
}

static bool is_positive_integer(const GbExpr *expr)
{
    return expr->op == GB_OP_CONSTANT && expr->type == GB_TYPE_INTEGER && !expr->constant.is_null &&
           expr->constant.integer > 0;
}

static bool operation_can_fail(const GbExpr *expr)
{
    switch (expr->op) {
    case GB_OP_ADD:
    case GB_OP_SUBTRACT:
    case GB_OP_MULTIPLY:
    case GB_OP_TO_INTEGER:
    case GB_OP_TO_INT4:
        return true;
    case GB_OP_DIVIDE:
    case GB_OP_MODULO:
        return !is_positive_integer(expr->operands[1]);
    case GB_OP_NEGATE:
    case GB_OP_ABS:
        return expr->type == GB_TYPE_INTEGER;
    case GB_OP_TO_DOUBLE:
        return expr->operands[0]->type == GB_TYPE_TEXT;
    default:
        return false;
    }
}

bool expr_can_fail(const GbExpr *expr)
{
    for (size_t i = 0; i < expr->operand_count; i++) {
        if (expr_can_fail(expr->operands[i]))
            return true;
    }
    return operation_can_fail(expr);
}

void expr_collect_fields(GbArena *arena, const GbExpr *expr, GbFieldList *fields)
{
    if (!expr)
        return;

    for (size_t i = 0; i < expr->operand_count; i++)
        expr_collect_fields(arena, expr->operands[i], fields);
    if (expr->op != GB_OP_FIELD)
        return;

    for (size_t i = 0; i < fields->count; i++) {
        if (fields_equal(fields->items[i], expr->field))
            return;
    }
    ARRAY_PUSH(arena, fields, expr->field);
}

bool fields_equal(GbField a, GbField b)
{
    return a.reading == b.reading && bytes_equal(a.path, b.path);
}

int datum_compare(GbType type, GbDatum a, GbDatum b)
{
    switch (type) {
    case GB_TYPE_DOUBLE:
        if (isnan(a.real) || isnan(b.real))
            return (isnan(a.real) != 0) - (isnan(b.real) != 0);
        return GB_COMPARE(a.real, b.real);
    case GB_TYPE_TEXT:
    case GB_TYPE_JSON:
        return bytes_compare(a.text, b.text);
    case GB_TYPE_WIDE:
        if (a.wide.high != b.wide.high)
            return GB_COMPARE(a.wide.high, b.wide.high);
        return GB_COMPARE(a.wide.low, b.wide.low);
    default:
        return GB_COMPARE(a.integer, b.integer);
    }
}
