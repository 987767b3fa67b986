#include "query/expr_codec.h"

#include "query/protocol.h"

enum {
    /* Keeps every recursion over an expression well within a thread's stack. */
    MAX_DEPTH = 1000,
    CODE_POINT_END = 0x110000,
};

static void encode_set(GbBuffer *out, GbType type, const GbSet *set)
{
    buffer_put_varint(out, set->count + set->has_null);
    for (size_t i = 0; i < set->count; i++)
        datum_encode(out, type, set->values[i]);
    if (set->has_null)
        datum_encode(out, type, (GbDatum){.is_null = true});
}

static const GbExpr *decode_in(GbArena *arena, GbCursor *cursor, const GbExpr *value)
{
    size_t count = cursor_count(cursor);
    GbDatum *values = ARENA_ARRAY(arena, GbDatum, count);
    for (size_t i = 0; i < count; i++)
        values[i] = datum_decode(cursor, value->type);
    return expr_in(arena, value, values, count);
}

static void encode_pattern(GbBuffer *out, const GbPattern *pattern)
{
    buffer_put_varint(out, pattern->count);
    for (size_t i = 0; i < pattern->count; i++) {
        const GbPatternItem *item = &pattern->items[i];
        buffer_put_varint(out, item->range_count);
        for (size_t range = 0; range < item->range_count; range++) {
            buffer_put_varint(out, item->ranges[range].first);
            buffer_put_varint(out, item->ranges[range].last);
        }
    }
}

static GbPattern decode_pattern(GbArena *arena, GbCursor *cursor)
{
    GbPattern pattern = {0};
    for (size_t left = cursor_count(cursor); left > 0; left--) {
        size_t count = cursor_count(cursor);
        GbCodeRange *ranges = ARENA_ARRAY(arena, GbCodeRange, count);
        for (size_t i = 0; i < count; i++) {
            ranges[i].first = (uint32_t)cursor_below(cursor, CODE_POINT_END);
            ranges[i].last = (uint32_t)cursor_below(cursor, CODE_POINT_END);
        }

        if (count == 0)
            pattern_add_any_run(arena, &pattern);
        else
            pattern_add_one_of(arena, &pattern, ranges, count);
    }
    return pattern;
}

static void encode_truncation(GbBuffer *out, GbTimeUnit unit, const GbZone *zone)
{
    buffer_put_varint(out, unit);
    buffer_put_varint(out, zone->count);
    for (size_t i = 0; i < zone->count; i++) {
        buffer_put_signed(out, zone->periods[i].start);
        buffer_put_signed(out, zone->periods[i].offset);
    }
}

static const GbExpr *decode_truncation(GbArena *arena, GbCursor *cursor, const GbExpr *time)
{
    GbTimeUnit unit = (GbTimeUnit)cursor_below(cursor, GB_UNIT_COUNT);
    size_t count = cursor_count(cursor);
    if (count == 0)
        cursor_fail(cursor);

    GbZonePeriod *periods = ARENA_ARRAY(arena, GbZonePeriod, count);
    for (size_t i = 0; i < count; i++) {
        periods[i].start = cursor_signed(cursor);
        periods[i].offset = cursor_signed(cursor);
    }
    return expr_truncate(arena, time, unit, (GbZone){count, periods});
}

void expr_encode(GbBuffer *out, const GbExpr *expr)
{
    buffer_put_varint(out, expr->op);
    buffer_put_varint(out, expr->type);
    buffer_put_varint(out, expr->operand_count);
    for (size_t i = 0; i < expr->operand_count; i++)
        expr_encode(out, expr->operands[i]);

    switch (expr->op) {
    case GB_OP_CONSTANT:
        datum_encode(out, expr->type, expr->constant);
        break;
    case GB_OP_FIELD:
        buffer_put_sized(out, expr->field.path);
        buffer_put_varint(out, expr->field.reading);
        break;
    case GB_OP_IN:
        encode_set(out, expr->operands[0]->type, &expr->set);
        break;
    case GB_OP_MATCH:
        encode_pattern(out, &expr->pattern);
        break;
    case GB_OP_TIME_TRUNCATE:
        encode_truncation(out, expr->truncation.unit, &expr->truncation.zone);
        break;
    default:
        break;
    }
}

static bool takes_operands(GbOp op, size_t count)
{
    switch (op) {
    case GB_OP_CONSTANT:
    case GB_OP_FIELD:
    case GB_OP_COUNT_ROWS:
        return count == 0;
    case GB_OP_COLUMN:
        return false;
    case GB_OP_AND:
    case GB_OP_OR:
    case GB_OP_COALESCE:
        return count > 0;
    case GB_OP_CASE:
        return count >= 3 && count % 2 == 1;
    case GB_OP_TIME_BIN:
        return count == 3;
    case GB_OP_ADD:
    case GB_OP_SUBTRACT:
    case GB_OP_MULTIPLY:
    case GB_OP_DIVIDE:
    case GB_OP_MODULO:
    case GB_OP_FLOOR_DIVIDE:
    case GB_OP_PERCENTILE_CONT:
    case GB_OP_PERCENTILE_DISC:
        return count == 2;
    default:
        return count == (op_is_comparison(op) ? 2 : 1);
    }
}

static const GbExpr *decode_field(GbArena *arena, GbCursor *cursor)
{
    GbField field;
    field.path = cursor_sized(cursor);
    field.reading = (GbReading)cursor_below(cursor, GB_READING_COUNT);
    return expr_field(arena, field);
}

static const GbExpr *decode_at_depth(GbArena *arena, GbCursor *cursor, size_t depth)
{
    GbOp op = (GbOp)cursor_below(cursor, GB_OP_COUNT_OF_OPS);
    GbType type = (GbType)cursor_below(cursor, GB_TYPE_COUNT);
    size_t count = cursor_count(cursor);
    if (cursor->failed || depth > MAX_DEPTH || !takes_operands(op, count)) {
        cursor_fail(cursor);
        return expr_constant(arena, type, (GbDatum){.is_null = true});
    }

    const GbExpr **operands = ARENA_ARRAY(arena, const GbExpr *, count);
    for (size_t i = 0; i < count; i++)
        operands[i] = decode_at_depth(arena, cursor, depth + 1);

    switch (op) {
    case GB_OP_CONSTANT:
        return expr_constant(arena, type, datum_decode(cursor, type));
    case GB_OP_FIELD:
        return decode_field(arena, cursor);
    case GB_OP_IN:
        return decode_in(arena, cursor, operands[0]);
    case GB_OP_MATCH:
        return expr_match(arena, operands[0], decode_pattern(arena, cursor));
    case GB_OP_TIME_TRUNCATE:
        return decode_truncation(arena, cursor, operands[0]);
    default:
        return expr_apply(arena, op, type, operands, count);
    }
}

const GbExpr *expr_decode(GbArena *arena, GbCursor *cursor)
{
    return decode_at_depth(arena, cursor, 0);
}
