/* What the rules of the allow-list share. Each gives NULL after calling refuse. */
#pragma once

#include "postgres/translate/translate.h"

#include <catalog/pg_type_d.h>
#include <nodes/nodeFuncs.h>
#include <utils/fmgroids.h>

/* A function or operator applied to its arguments. */
typedef struct {
    Oid function;
    Oid result_type;
    Oid collation;
    List *arguments;
    GbOp op; /* what the allow-list has beside the rule */
    GbNeed need;
} GbFunctionCall;

typedef const GbExpr *GbRule(GbTranslator *translator, const GbFunctionCall *call);

static inline Expr *call_argument(const GbFunctionCall *call, int index)
{
    return list_nth(call->arguments, index);
}

static inline Oid sql_type_of(const Expr *expr)
{
    return exprType((const Node *)expr);
}

/* The argument of a call to that function, or NULL for any other expression. */
static inline Expr *argument_of(Expr *expr, Oid function)
{
    bool is_call = expr && IsA(expr, FuncExpr) && ((FuncExpr *)expr)->funcid == function;
    return is_call ? linitial(((FuncExpr *)expr)->args) : NULL;
}

/* translate.c */

#define refuse(...) (note_refusal(__VA_ARGS__), no_expr())
void note_refusal(GbTranslator *translator, const char *format, ...) pg_attribute_printf(2, 3);

/* Lets that macro stand as a statement, while analysers still see that it gives NULL. */
static inline const GbExpr *no_expr(void)
{
    return NULL;
}

/* For an operand that is computed with, so neither JSON nor a wide sum. */
const GbExpr *translate_scalar(GbTranslator *translator, Expr *expr);

/* For an operand that only some rows reach. */
const GbExpr *translate_guarded(GbTranslator *translator, Expr *expr, GbNeed need);

/* allow_list.c */

const GbExpr *translate_function(GbTranslator *translator, const FuncExpr *function, GbNeed need);
const GbExpr *translate_operator(GbTranslator *translator, const OpExpr *operator, GbNeed need);
const GbExpr *refuse_call(GbTranslator *translator, const GbFunctionCall *call);

/* The comparison or arithmetic that a built-in operator is named for. */
bool operator_op(Oid operator, GbOp * op);

/* value.c */

/* NULL if it is unknown or has failed, and then any placeholder of the right type will do. */
const Const *value_of(GbTranslator *translator, Expr *value);
const GbExpr *translate_value(GbTranslator *translator, Expr *value);

/* Runs an action on known values. If that fails, so does the expression being translated. */
bool value_attempt(GbTranslator *translator, void (*action)(void *context), void *context);

/* An expression that raises the error for any row that reaches it. */
const GbExpr *defer_failure(GbTranslator *translator, ErrorData *failure, GbType type);

/* The elements of an array that is not NULL, as Consts. */
List *array_elements(const Const *array);

bool contains_subquery_value(Node *node);

/* logic.c */

const GbExpr *make_null(GbArena *arena, GbType type);
const GbExpr *make_integer(GbArena *arena, int64 value);
const GbExpr *make_boolean(GbArena *arena, bool value);
const GbExpr *make_test(GbArena *arena, GbOp op, const GbExpr *operand);
const GbExpr *make_logic(GbArena *arena, GbOp op, const GbExpr *left, const GbExpr *right);
const GbExpr *make_comparison(GbArena *arena, GbOp op, const GbExpr *left, const GbExpr *right);
const GbExpr *make_choice(GbArena *arena, const GbExpr *condition, const GbExpr *then,
                          const GbExpr *otherwise);

/* AND or OR, without the constants that cannot matter. */
const GbExpr *make_junction(GbArena *arena, GbOp op, GbExprList operands);

const GbExpr *translate_logic(GbTranslator *translator, const BoolExpr *logic, GbNeed need);
const GbExpr *translate_is_null(GbTranslator *translator, Expr *operand);
const GbExpr *translate_null_test(GbTranslator *translator, const NullTest *test);
const GbExpr *translate_boolean_test(GbTranslator *translator, const BooleanTest *test);

/* conditional.c */

const GbExpr *translate_case(GbTranslator *translator, const CaseExpr *choice);
const GbExpr *translate_coalesce(GbTranslator *translator, const CoalesceExpr *coalesce);
const GbExpr *translate_nullif(GbTranslator *translator, const NullIfExpr *nullif);
const GbExpr *translate_distinct(GbTranslator *translator, const DistinctExpr *distinct);

/* compare.c */

GbRule rule_compare;
const GbExpr *translate_array_test(GbTranslator *translator, const ScalarArrayOpExpr *test,
                                   GbNeed need);

/* arithmetic.c */

GbRule rule_arithmetic, rule_cast, rule_length;
const GbExpr *translate_text_cast(GbTranslator *translator, const CoerceViaIO *cast);

/* time.c */

GbRule rule_date_trunc, rule_date_bin, rule_date_part, rule_floor_epoch;

/* The t of `extract(epoch from t)`, or NULL for any other expression. */
Expr *epoch_operand(Expr *expr);

/* The microseconds of a numeric constant from 0.000001 to 0.999999, or else 0. */
int64 fraction_of_second(const Expr *expr);

/* `extract(epoch from time)::bigint` */
const GbExpr *translate_rounded_epoch(GbTranslator *translator, Expr *time);

/* json_path.c and json_test.c */

GbRule rule_json_exists, rule_json_contains, rule_json_equal;

/* Whether it is ->, ->>, #>, #>> or a subscript of jsonb. */
bool is_json_step(const Expr *expr);
const GbExpr *translate_json_step(GbTranslator *translator, Expr *step);

/* like.c and regex.c */

GbRule rule_like, rule_starts_with, rule_regex;

/* Whether it is lower(...) or upper(...). */
bool is_case_change(const Expr *expr);
GbRule rule_equal_in_case;

/* aggregate.c */

const GbExpr *translate_aggregate(GbTranslator *translator, const Aggref *aggregate);
