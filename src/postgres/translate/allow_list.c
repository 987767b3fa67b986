/* The functions and operators that may be pushed down, each with the rule that says when. */
#include "postgres/translate/rule.h"

#include <access/transam.h>
#include <utils/lsyscache.h>
#include <utils/regproc.h>

static const struct {
    GbRule *rule;
    Oid function;
    GbOp op;
} functions[] = {
    {rule_arithmetic, F_INT4UM, GB_OP_NEGATE},
    {rule_arithmetic, F_INT8UM, GB_OP_NEGATE},
    {rule_arithmetic, F_FLOAT8UM, GB_OP_NEGATE},
    {rule_arithmetic, F_ABS_INT4, GB_OP_ABS},
    {rule_arithmetic, F_ABS_INT8, GB_OP_ABS},
    {rule_arithmetic, F_ABS_FLOAT8, GB_OP_ABS},
    {rule_arithmetic, F_MOD_INT4_INT4, GB_OP_MODULO},
    {rule_arithmetic, F_MOD_INT8_INT8, GB_OP_MODULO},
    {rule_arithmetic, F_FLOOR_FLOAT8, GB_OP_FLOOR},
    {rule_arithmetic, F_CEIL_FLOAT8, GB_OP_CEIL},
    {rule_arithmetic, F_CEILING_FLOAT8, GB_OP_CEIL},
    {rule_arithmetic, F_ROUND_FLOAT8, GB_OP_ROUND},

    {rule_cast, F_INT8_INT4, GB_OP_TO_INTEGER},
    {rule_cast, F_INT8_FLOAT8, GB_OP_TO_INTEGER},
    {rule_cast, F_INT8_NUMERIC, GB_OP_TO_INTEGER},
    {rule_cast, F_NUMERIC_INT4, GB_OP_TO_INTEGER},
    {rule_cast, F_NUMERIC_INT8, GB_OP_TO_INTEGER},
    {rule_cast, F_INT4_INT8, GB_OP_TO_INT4},
    {rule_cast, F_INT4_FLOAT8, GB_OP_TO_INT4},
    {rule_cast, F_INT4_NUMERIC, GB_OP_TO_INT4},
    {rule_cast, F_INT4_BOOL, GB_OP_TO_INT4},
    {rule_cast, F_FLOAT8_INT4, GB_OP_TO_DOUBLE},
    {rule_cast, F_FLOAT8_INT8, GB_OP_TO_DOUBLE},
    {rule_cast, F_FLOAT8_NUMERIC, GB_OP_TO_DOUBLE},

    {rule_length, F_LENGTH_TEXT, GB_OP_LENGTH},
    {rule_length, F_CHAR_LENGTH_TEXT, GB_OP_LENGTH},
    {rule_length, F_CHARACTER_LENGTH_TEXT, GB_OP_LENGTH},
    {rule_length, F_OCTET_LENGTH_TEXT, GB_OP_OCTET_LENGTH},

    {rule_like, F_TEXTLIKE, GB_OP_MATCH},
    {rule_like, F_TEXTICLIKE, GB_OP_MATCH},
    {rule_like, F_TEXTNLIKE, GB_OP_NOT},
    {rule_like, F_TEXTICNLIKE, GB_OP_NOT},
    {rule_starts_with, F_STARTS_WITH, GB_OP_MATCH},
    {rule_regex, F_TEXTREGEXEQ, GB_OP_MATCH},
    {rule_regex, F_TEXTICREGEXEQ, GB_OP_MATCH},
    {rule_regex, F_REGEXP_LIKE_TEXT_TEXT, GB_OP_MATCH},
    {rule_regex, F_TEXTREGEXNE, GB_OP_NOT},
    {rule_regex, F_TEXTICREGEXNE, GB_OP_NOT},

    {rule_date_trunc, F_DATE_TRUNC_TEXT_TIMESTAMPTZ, GB_OP_TIME_TRUNCATE},
    {rule_date_trunc, F_DATE_TRUNC_TEXT_TIMESTAMPTZ_TEXT, GB_OP_TIME_TRUNCATE},
    {rule_date_bin, F_DATE_BIN_INTERVAL_TIMESTAMPTZ_TIMESTAMPTZ, GB_OP_TIME_BIN},
    {rule_date_part, F_DATE_PART_TEXT_TIMESTAMPTZ, GB_OP_TIME_MICROS},
    {rule_floor_epoch, F_FLOOR_NUMERIC, GB_OP_FLOOR_DIVIDE},

    {rule_json_exists, F_JSONB_EXISTS, GB_OP_OR},
    {rule_json_exists, F_JSONB_EXISTS_ANY, GB_OP_OR},
    {rule_json_exists, F_JSONB_EXISTS_ALL, GB_OP_AND},
    {rule_json_contains, F_JSONB_CONTAINS, GB_OP_AND},
    {rule_json_equal, F_JSONB_EQ, GB_OP_EQUAL},
    {rule_json_equal, F_JSONB_NE, GB_OP_NOT_EQUAL},
};

/* These exist for so many pairs of types that they are known by name; their rules check types. */
static const struct {
    const char *name;
    GbOp op;
} operators[] = {
    {"=", GB_OP_EQUAL},       {"<>", GB_OP_NOT_EQUAL}, {"<", GB_OP_LESS},
    {"<=", GB_OP_LESS_EQUAL}, {">", GB_OP_GREATER},    {">=", GB_OP_GREATER_EQUAL},
    {"+", GB_OP_ADD},         {"-", GB_OP_SUBTRACT},   {"*", GB_OP_MULTIPLY},
    {"/", GB_OP_DIVIDE},      {"%", GB_OP_MODULO},
};

bool operator_op(Oid operator, GbOp *op)
{
    if (operator >= FirstGenbkiObjectId)
        return false;

    const char *name = get_opname(operator);
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        if (strcmp(name, operators[i].name) == 0) {
            *op = operators[i].op;
            return true;
        }
    }
    return false;
}

static GbRule *function_rule(GbFunctionCall *call)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (functions[i].function == call->function) {
            call->op = functions[i].op;
            return functions[i].rule;
        }
    }
    return NULL;
}

const GbExpr *refuse_call(GbTranslator *translator, const GbFunctionCall *call)
{
    return refuse(translator, "workers do not have %s", format_procedure(call->function));
}

const GbExpr *translate_function(GbTranslator *translator, const FuncExpr *function, GbNeed need)
{
    GbFunctionCall call = {
        .function = function->funcid,
        .result_type = function->funcresulttype,
        .collation = function->inputcollid,
        .arguments = function->args,
        .need = need,
    };
    GbRule *rule = function_rule(&call);
    return rule ? rule(translator, &call) : refuse_call(translator, &call);
}

const GbExpr *translate_operator(GbTranslator *translator, const OpExpr *operator, GbNeed need)
{
    GbFunctionCall call = {
        .function =
            OidIsValid(operator->opfuncid) ? operator->opfuncid : get_opcode(operator->opno),
        .result_type = get_op_rettype(operator->opno),
        .collation = operator->inputcollid,
        .arguments = operator->args,
        .need = need,
    };
    GbRule *rule = function_rule(&call);
    if (!rule && list_length(call.arguments) == 2 && operator_op(operator->opno, &call.op))
        rule = op_is_comparison(call.op) ? rule_compare : rule_arithmetic;
    if (!rule)
        return refuse(translator, "workers do not have %s", format_operator(operator->opno));
    return rule(translator, &call);
}
