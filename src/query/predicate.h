/*
 * Predicates: the boolean expressions that scans evaluate and synopses reason about.
 *
 * An atom tests one field against constants: a comparison, IN, MATCH, IS NULL, or a boolean field
 * by itself. A predicate joins atoms and constants with AND, OR, NOT and IS TRUE. None can fail.
 */
#pragma once

#include "query/expr.h"

/* A set of SQL truth values: one for a row; for many rows, all that might occur among them. */
typedef unsigned GbTruths;

enum {
    GB_TRUE = 1,
    GB_FALSE = 2,
    GB_UNKNOWN = 4,
    GB_ANY_TRUTH = GB_TRUE | GB_FALSE | GB_UNKNOWN,
};

/* Three-valued logic over such sets, neither of which may be empty. */
static inline GbTruths truths_not(GbTruths a)
{
    return (a & GB_UNKNOWN) | ((a & GB_TRUE) ? GB_FALSE : 0) | ((a & GB_FALSE) ? GB_TRUE : 0);
}

static inline GbTruths truths_and(GbTruths a, GbTruths b)
{
    bool neither_false = (a & ~GB_FALSE) && (b & ~GB_FALSE);
    return (a & b & GB_TRUE) | ((a | b) & GB_FALSE) | (neither_false ? (a | b) & GB_UNKNOWN : 0);
}

static inline GbTruths truths_or(GbTruths a, GbTruths b)
{
    return truths_not(truths_and(truths_not(a), truths_not(b)));
}

static inline GbTruths truths_is_true(GbTruths a)
{
    return (a & GB_TRUE) | ((a & ~GB_TRUE) ? GB_FALSE : 0);
}

/* Whether a comparison holds of two values that datum_compare put in this order. */
bool comparison_holds(GbOp comparison, int order);

/* The field that an atom tests, or NULL if the expression is not an atom. */
const GbField *atom_field(const GbExpr *expr);

/* The atom's one truth value for a row whose field reads as `value`. */
GbTruths atom_test(const GbExpr *atom, GbDatum value);

/* What the atom can be when its field is never NULL and lies from `min` to `max`. */
GbTruths atom_test_range(const GbExpr *atom, GbDatum min, GbDatum max);

/* AND, OR, NOT or IS TRUE. */
bool op_is_connective(GbOp op);

bool expr_is_predicate(const GbExpr *expr);

typedef GbTruths GbAtomJudge(void *context, const GbExpr *atom);

/*
 * Combines what `judge` says of each atom under three-valued logic. Takes any boolean expression:
 * a part that is no predicate can be anything, and NULL, for no filter, is true.
 */
GbTruths predicate_truths(const GbExpr *expr, GbAtomJudge *judge, void *context);

typedef struct {
    int64_t first;
    int64_t last; /* included; below `first` if no time can match */
} GbTimeSpan;

/* A span outside which no event_time can pass the filter. Accepts NULL. */
GbTimeSpan filter_time_span(const GbExpr *filter);
