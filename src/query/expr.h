/*
 * The expressions of a logical query. Every operation means exactly what PostgreSQL means by it,
 * NULLs and errors included; text compares by bytes. Parameters are constants by now.
 *
 * Operands have the same type unless a comment says otherwise. All integer types are 64 bits wide.
 * JSON can only be returned or tested for NULL. A time constant beyond 64 bits, or infinite, is
 * INT64_MIN or INT64_MAX, so it may only be compared.
 */
#pragma once

#include "event/reading.h"
#include "query/pattern.h"
#include "query/zone.h"

typedef enum {
    GB_OP_CONSTANT,
    GB_OP_FIELD,
    GB_OP_COLUMN, /* only inside a worker: a result of the stage before */

    /* AND and OR take any number of operands, and stop at the first that decides. */
    GB_OP_AND,
    GB_OP_OR,
    GB_OP_NOT,
    GB_OP_IS_NULL,
    GB_OP_IS_TRUE,

    /* A wide sum may also be compared with an integer. */
    GB_OP_EQUAL,
    GB_OP_NOT_EQUAL,
    GB_OP_LESS,
    GB_OP_LESS_EQUAL,
    GB_OP_GREATER,
    GB_OP_GREATER_EQUAL,
    GB_OP_IN,    /* (value), against `set`: made by expr_in */
    GB_OP_MATCH, /* (text), against `pattern` */

    GB_OP_CASE, /* (condition, result)..., otherwise */
    GB_OP_COALESCE,

    /* On integers or doubles; MODULO on integers only. */
    GB_OP_ADD,
    GB_OP_SUBTRACT,
    GB_OP_MULTIPLY,
    GB_OP_DIVIDE,
    GB_OP_MODULO,
    GB_OP_NEGATE,
    GB_OP_ABS,
    GB_OP_FLOOR_DIVIDE, /* (integer, positive integer constant), rounding down */
    GB_OP_FLOOR,        /* these three on doubles */
    GB_OP_CEIL,
    GB_OP_ROUND,

    GB_OP_TO_DOUBLE,  /* (integer, wide or text) */
    GB_OP_TO_INTEGER, /* (double or text) */
    GB_OP_TO_INT4, /* (integer, double or text): follows each int4 operation, to check its range */

    GB_OP_LENGTH, /* (text), in characters */
    GB_OP_OCTET_LENGTH,

    GB_OP_TIME_TRUNCATE, /* (time), by `truncation` */
    GB_OP_TIME_BIN,      /* (time, positive stride, origin): the last two are integer constants */
    GB_OP_TIME_MICROS,   /* (time), as the integer that it is */

    /* Aggregates. They ignore NULLs, so FILTER is a CASE around the operand. */
    GB_OP_COUNT_ROWS,
    GB_OP_COUNT,
    GB_OP_COUNT_DISTINCT,
    GB_OP_SUM,     /* (integer) gives wide; (double) gives double */
    GB_OP_AVERAGE, /* (double); for integers, ask for the sum and the count */
    GB_OP_MIN,     /* on booleans these are bool_and and bool_or */
    GB_OP_MAX,
    GB_OP_PERCENTILE_CONT, /* (double, constant fraction from 0 to 1), ascending */
    GB_OP_PERCENTILE_DISC, /* (any ordered type, the same) */

    GB_OP_COUNT_OF_OPS,
} GbOp;

typedef struct {
    size_t count;
    const GbDatum *values; /* sorted, distinct, not NULL */
    bool has_null;
} GbSet;

typedef struct GbExpr {
    GbOp op;
    GbType type;
    size_t size; /* its nodes, counting a shared one each time that it occurs */
    size_t operand_count;
    const struct GbExpr **operands;
    union {
        GbDatum constant;
        GbField field;
        size_t column;
        GbSet set;
        struct {
            GbPattern pattern;
            const GbMatcher *matcher;
        };
        struct {
            GbTimeUnit unit;
            GbZone zone;
        } truncation;
    };
} GbExpr;

/* The makers borrow text, paths, patterns and zones, and copy arrays of operands and values. */
const GbExpr *expr_constant(GbArena *arena, GbType type, GbDatum value);
const GbExpr *expr_field(GbArena *arena, GbField field);
const GbExpr *expr_column(GbArena *arena, GbType type, size_t column);

/* Puts the constant of a comparison on the right, and flattens AND in AND and OR in OR. */
const GbExpr *expr_apply(GbArena *arena, GbOp op, GbType type, const GbExpr *const *operands,
                         size_t count);
const GbExpr *expr_unary(GbArena *arena, GbOp op, GbType type, const GbExpr *operand);
const GbExpr *expr_binary(GbArena *arena, GbOp op, GbType type, const GbExpr *left,
                          const GbExpr *right);

/* `value = ANY (values)`, which may be none, repeated or NULL. */
const GbExpr *expr_in(GbArena *arena, const GbExpr *value, const GbDatum *values, size_t count);
const GbExpr *expr_match(GbArena *arena, const GbExpr *field, GbPattern pattern);
const GbExpr *expr_truncate(GbArena *arena, const GbExpr *time, GbTimeUnit unit, GbZone zone);

/* The node alone, with a list of its own in which to replace operands. */
GbExpr *expr_copy(GbArena *arena, const GbExpr *expr);

bool expr_is_event_time(const GbExpr *expr);

bool op_is_comparison(GbOp op);
bool op_is_aggregate(GbOp op);

/* Whether evaluating it can raise an error, so that it must not run ahead of what guards it. */
bool expr_can_fail(const GbExpr *expr);

typedef GB_ARRAY(GbField) GbFieldList;

/* Adds the fields that it reads, if not listed yet. Accepts NULL. */
void expr_collect_fields(GbArena *arena, const GbExpr *expr, GbFieldList *fields);

bool fields_equal(GbField a, GbField b);

/* PostgreSQL's order of two values that are not NULL: -0 equals 0, and NaN is greatest. */
int datum_compare(GbType type, GbDatum a, GbDatum b);
