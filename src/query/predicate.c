#include "query/predicate.h"

#include "event/path.h"

static const GbTimeSpan all_time = {INT64_MIN, INT64_MAX};
static const GbTimeSpan no_time = {INT64_MAX, INT64_MIN};

static GbTruths truth_of(bool holds)
{
    return holds ? GB_TRUE : GB_FALSE;
}

static GbTruths truth_of_datum(GbDatum value)
{
    return value.is_null ? GB_UNKNOWN : truth_of(value.integer != 0);
}

const GbField *atom_field(const GbExpr *expr)
{
    if (expr->op == GB_OP_FIELD)
        return expr->type == GB_TYPE_BOOLEAN ? &expr->field : NULL;

    bool tests_operand = expr->op == GB_OP_IN || expr->op == GB_OP_MATCH ||
                         expr->op == GB_OP_IS_NULL ||
                         (op_is_comparison(expr->op) && expr->operands[1]->op == GB_OP_CONSTANT);
    return tests_operand && expr->operands[0]->op == GB_OP_FIELD ? &expr->operands[0]->field : NULL;
}

bool comparison_holds(GbOp comparison, int order)
{
    switch (comparison) {
    case GB_OP_EQUAL:
        return order == 0;
    case GB_OP_NOT_EQUAL:
        return order != 0;
    case GB_OP_LESS:
        return order < 0;
    case GB_OP_LESS_EQUAL:
        return order <= 0;
    case GB_OP_GREATER:
        return order > 0;
    default:
        return order >= 0;
    }
}

/* Whether the atom's set has a value from `min` to `max`. */
static bool set_overlaps(const GbExpr *atom, GbDatum min, GbDatum max)
{
    GbType type = atom->operands[0]->type;
    size_t low = 0;
    size_t high = atom->set.count;
    while (low < high) {
        size_t middle = low + ((high - low) / 2);
        if (datum_compare(type, atom->set.values[middle], min) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < atom->set.count && datum_compare(type, atom->set.values[low], max) <= 0;
}

static GbTruths truth_outside_set(const GbExpr *atom)
{
    return atom->set.has_null ? GB_UNKNOWN : GB_FALSE;
}

GbTruths atom_test(const GbExpr *atom, GbDatum value)
{
    switch (atom->op) {
    case GB_OP_FIELD:
        return truth_of_datum(value);
    case GB_OP_IS_NULL:
        return truth_of(value.is_null);
    case GB_OP_MATCH:
        return value.is_null ? GB_UNKNOWN : truth_of(matcher_matches(atom->matcher, value.text));
    case GB_OP_IN:
        /* Not even NULL is in an empty set. */
        if (value.is_null)
            return atom->set.count > 0 ? GB_UNKNOWN : truth_outside_set(atom);
        return set_overlaps(atom, value, value) ? GB_TRUE : truth_outside_set(atom);
    default:
        break;
    }

    const GbExpr *constant = atom->operands[1];
    if (value.is_null || constant->constant.is_null)
        return GB_UNKNOWN;
    return truth_of(
        comparison_holds(atom->op, datum_compare(constant->type, value, constant->constant)));
}

static GbTruths compare_range(const GbExpr *atom, GbDatum min, GbDatum max)
{
    const GbExpr *constant = atom->operands[1];
    if (constant->constant.is_null)
        return GB_UNKNOWN;

    int lowest = GB_COMPARE(datum_compare(constant->type, min, constant->constant), 0);
    int highest = GB_COMPARE(datum_compare(constant->type, max, constant->constant), 0);
    GbTruths truths = 0;
    for (int order = lowest; order <= highest; order++)
        truths |= truth_of(comparison_holds(atom->op, order));
    return truths;
}

static GbTruths match_range(const GbExpr *atom, GbBytes min, GbBytes max)
{
    GbBytes prefix = matcher_prefix(atom->matcher);
    bool all_below = bytes_compare(max, prefix) < 0;
    bool all_above = bytes_compare(min, prefix) > 0 && !bytes_start_with(min, prefix);
    return all_below || all_above ? GB_FALSE : GB_TRUE | GB_FALSE;
}

GbTruths atom_test_range(const GbExpr *atom, GbDatum min, GbDatum max)
{
    if (datum_compare(reading_type(atom_field(atom)->reading), min, max) == 0)
        return atom_test(atom, min);

    switch (atom->op) {
    case GB_OP_FIELD:
        return GB_TRUE | GB_FALSE;
    case GB_OP_IS_NULL:
        return GB_FALSE;
    case GB_OP_MATCH:
        return match_range(atom, min.text, max.text);
    case GB_OP_IN:
        return truth_outside_set(atom) | (set_overlaps(atom, min, max) ? GB_TRUE : 0);
    default:
        return compare_range(atom, min, max);
    }
}

bool op_is_connective(GbOp op)
{
    return op == GB_OP_AND || op == GB_OP_OR || op == GB_OP_NOT || op == GB_OP_IS_TRUE;
}

bool expr_is_predicate(const GbExpr *expr)
{
    if (!op_is_connective(expr->op))
        return atom_field(expr) || (expr->op == GB_OP_CONSTANT && expr->type == GB_TYPE_BOOLEAN);

    for (size_t i = 0; i < expr->operand_count; i++) {
        if (!expr_is_predicate(expr->operands[i]))
            return false;
    }
    return true;
}

GbTruths predicate_truths(const GbExpr *expr, GbAtomJudge *judge, void *context)
{
    if (!expr)
        return GB_TRUE;
    if (expr->op == GB_OP_CONSTANT)
        return truth_of_datum(expr->constant);
    if (!op_is_connective(expr->op))
        return atom_field(expr) ? judge(context, expr) : GB_ANY_TRUTH;

    GbTruths truths = predicate_truths(expr->operands[0], judge, context);
    if (expr->op == GB_OP_NOT)
        return truths_not(truths);
    if (expr->op == GB_OP_IS_TRUE)
        return truths_is_true(truths);

    bool is_and = expr->op == GB_OP_AND;
    GbTruths deciding = is_and ? GB_FALSE : GB_TRUE;
    for (size_t i = 1; i < expr->operand_count && truths != deciding; i++) {
        GbTruths next = predicate_truths(expr->operands[i], judge, context);
        truths = is_and ? truths_and(truths, next) : truths_or(truths, next);
    }
    return truths;
}

static GbTimeSpan comparison_span(GbOp comparison, int64_t time)
{
    switch (comparison) {
    case GB_OP_EQUAL:
        return (GbTimeSpan){time, time};
    case GB_OP_LESS:
        return time == INT64_MIN ? no_time : (GbTimeSpan){INT64_MIN, time - 1};
    case GB_OP_LESS_EQUAL:
        return (GbTimeSpan){INT64_MIN, time};
    case GB_OP_GREATER:
        return time == INT64_MAX ? no_time : (GbTimeSpan){time + 1, INT64_MAX};
    case GB_OP_GREATER_EQUAL:
        return (GbTimeSpan){time, INT64_MAX};
    default:
        return all_time;
    }
}

static GbTimeSpan atom_span(const GbExpr *expr)
{
    const GbField *field = atom_field(expr);
    if (!field || !bytes_equal(field->path, bytes_of(GB_PATH_EVENT_TIME)))
        return all_time;

    if (expr->op == GB_OP_IN) {
        const GbSet *set = &expr->set;
        if (set->count == 0)
            return no_time;
        return (GbTimeSpan){set->values[0].integer, set->values[set->count - 1].integer};
    }
    if (!op_is_comparison(expr->op))
        return all_time;

    GbDatum time = expr->operands[1]->constant;
    return time.is_null ? no_time : comparison_span(expr->op, time.integer);
}

GbTimeSpan filter_time_span(const GbExpr *filter)
{
    if (!filter)
        return all_time;
    if (filter->op == GB_OP_IS_TRUE)
        return filter_time_span(filter->operands[0]);
    if (filter->op != GB_OP_AND && filter->op != GB_OP_OR)
        return atom_span(filter);

    GbTimeSpan span = filter->op == GB_OP_AND ? all_time : no_time;
    for (size_t i = 0; i < filter->operand_count; i++) {
        GbTimeSpan part = filter_time_span(filter->operands[i]);
        if (filter->op == GB_OP_AND)
            span = (GbTimeSpan){GB_MAX(span.first, part.first), GB_MIN(span.last, part.last)};
        else if (part.first <= part.last)
            span = (GbTimeSpan){GB_MIN(span.first, part.first), GB_MAX(span.last, part.last)};
    }
    return span;
}
