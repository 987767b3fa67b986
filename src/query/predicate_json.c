#include "query/predicate_json.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "common/json_text.h"
#include "event/scan.h"
#include "query/predicate.h"

static const char *const reading_names[GB_READING_COUNT] = {
    [GB_READ_BIGINT] = "bigint",       [GB_READ_DOUBLE] = "double",
    [GB_READ_BOOLEAN] = "boolean",     [GB_READ_TEXT] = "text",
    [GB_READ_JSONB] = "jsonb",         [GB_READ_TIME] = "time",
    [GB_READ_PATH_JSON] = "path_json", [GB_READ_PATH_TEXT] = "path_text",
    [GB_READ_EXISTS] = "exists",       [GB_READ_SCALAR] = "scalar",
};

static const char *const op_names[GB_OP_COUNT_OF_OPS] = {
    [GB_OP_CONSTANT] = "constant", [GB_OP_FIELD] = "field",
    [GB_OP_AND] = "and",           [GB_OP_OR] = "or",
    [GB_OP_NOT] = "not",           [GB_OP_IS_NULL] = "is_null",
    [GB_OP_IS_TRUE] = "is_true",   [GB_OP_EQUAL] = "=",
    [GB_OP_NOT_EQUAL] = "<>",      [GB_OP_LESS] = "<",
    [GB_OP_LESS_EQUAL] = "<=",     [GB_OP_GREATER] = ">",
    [GB_OP_GREATER_EQUAL] = ">=",  [GB_OP_IN] = "in",
    [GB_OP_MATCH] = "match",
};

void field_append_json(GbBuffer *out, GbField field)
{
    buffer_append_string(out, "\"path\":");
    json_append_string(out, field.path);
    buffer_printf(out, ",\"reading\":\"%s\"", reading_names[field.reading]);
}

/* No field is -0, infinite or NaN. So NaN, which PostgreSQL puts last, compares like infinity. */
static void append_double(GbBuffer *out, double real)
{
    char room[GB_DOUBLE_TEXT_SIZE];
    if (isfinite(real))
        buffer_append_bytes(out, double_format(room, real == 0 ? 0 : real));
    else
        buffer_append_string(out, real < 0 ? "\"-Infinity\"" : "\"Infinity\"");
}

static void append_value(GbBuffer *out, GbType type, GbDatum value)
{
    if (value.is_null)
        buffer_append_string(out, "null");
    else if (type == GB_TYPE_BOOLEAN)
        buffer_append_string(out, json_boolean(value.integer));
    else if (type == GB_TYPE_DOUBLE)
        append_double(out, value.real);
    else if (type == GB_TYPE_TEXT || type == GB_TYPE_JSON)
        json_append_string(out, value.text);
    else
        buffer_printf(out, "%" PRId64, value.integer);
}

static void append_set(GbBuffer *out, GbType type, const GbSet *set)
{
    buffer_append_string(out, ",\"values\":[");
    for (size_t i = 0; i < set->count + set->has_null; i++) {
        json_begin_item(out);
        append_value(out, type, i < set->count ? set->values[i] : (GbDatum){.is_null = true});
    }
    buffer_put_u8(out, ']');
}

static void append_character(GbBuffer *regex, uint32_t character)
{
    if (character <= 'z' && isalnum((int)character))
        buffer_put_u8(regex, (uint8_t)character);
    else
        buffer_printf(regex, "\\x{%" PRIx32 "}", character);
}

static void append_pattern_item(GbBuffer *regex, const GbPatternItem *item)
{
    if (item->range_count == 0) {
        buffer_append_string(regex, ".*");
        return;
    }
    if (item->range_count == 1 && item->ranges->first == item->ranges->last) {
        append_character(regex, item->ranges->first);
        return;
    }

    buffer_put_u8(regex, '[');
    for (size_t i = 0; i < item->range_count; i++) {
        append_character(regex, item->ranges[i].first);
        if (item->ranges[i].last > item->ranges[i].first) {
            buffer_put_u8(regex, '-');
            append_character(regex, item->ranges[i].last);
        }
    }
    buffer_put_u8(regex, ']');
}

/* In the syntax that RE2, PCRE and Java share. */
static void append_pattern(GbBuffer *out, const GbPattern *pattern)
{
    GbBuffer regex = {.arena = out->arena};
    buffer_append_string(&regex, "(?s)\\A");
    for (size_t i = 0; i < pattern->count; i++)
        append_pattern_item(&regex, &pattern->items[i]);
    buffer_append_string(&regex, "\\z");

    buffer_append_string(out, ",\"regex\":");
    json_append_string(out, buffer_bytes(&regex));
}

static void append_constant(GbBuffer *out, const GbExpr *constant)
{
    buffer_append_string(out, ",\"value\":");
    append_value(out, constant->type, constant->constant);
}

static void append_atom(GbBuffer *out, const GbExpr *atom, GbField field)
{
    buffer_put_u8(out, ',');
    field_append_json(out, field);

    if (op_is_comparison(atom->op))
        append_constant(out, atom->operands[1]);
    else if (atom->op == GB_OP_IN)
        append_set(out, reading_type(field.reading), &atom->set);
    else if (atom->op == GB_OP_MATCH)
        append_pattern(out, &atom->pattern);
}

void predicate_append_json(GbBuffer *out, const GbExpr *predicate)
{
    const GbField *field = atom_field(predicate);
    buffer_printf(out, "{\"op\":\"%s\"", op_names[predicate->op]);

    if (field) {
        append_atom(out, predicate, *field);
    } else if (predicate->op == GB_OP_CONSTANT) {
        append_constant(out, predicate);
    } else {
        buffer_append_string(out, ",\"of\":[");
        for (size_t i = 0; i < predicate->operand_count; i++) {
            json_begin_item(out);
            predicate_append_json(out, predicate->operands[i]);
        }
        buffer_put_u8(out, ']');
    }
    buffer_put_u8(out, '}');
}
