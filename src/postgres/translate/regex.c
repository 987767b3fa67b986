/* Regular expressions: whole if they are simple, else the part that any match must have. */
#include "postgres/translate/match.h"

#include <regex/regex.h>

#include "postgres/datum.h"
#include "postgres/translate/regex_parse.h"

typedef struct {
    Datum source;
    Oid collation;
    bool ignores_case;
} Compilation;

static void compile(void *context)
{
    const Compilation *compilation = context;
    int flags = REG_ADVANCED | REG_NOSUB | (compilation->ignores_case ? REG_ICASE : 0);
    RE_compile_and_cache(DatumGetTextPP(compilation->source), flags, compilation->collation);
}

static bool read_regex(GbArena *arena, const GbFunctionCall *call, Datum source, GbRegex *regex)
{
    bool ignores_case = call->function == F_TEXTICREGEXEQ || call->function == F_TEXTICREGEXNE;
    Compilation compilation = {source, call->collation, ignores_case};
    return !attempt(compile, &compilation) &&
           regex_parse(arena, text_bytes(source), call->collation, ignores_case, regex);
}

const GbExpr *rule_regex(GbTranslator *translator, const GbFunctionCall *call)
{
    GbArena *arena = translator->arena;
    GbMatchSubject subject;
    if (!match_subject(translator, call, &subject))
        return NULL;
    if (subject.changes_case)
        return refuse(translator, "a regular expression is matched against more than a field");

    bool may_be_inexact = call->need == GB_NEED_IMPLIED && call->op != GB_OP_NOT;
    Expr *source = call_argument(call, 1);
    if (!IsA(source, Const) && !may_be_inexact)
        return refuse(translator, "its regular expression is not a constant");

    const Const *known = value_of(translator, source);
    if (!known || known->constisnull)
        return make_null(arena, GB_TYPE_BOOLEAN);

    GbRegex regex;
    if (!read_regex(arena, call, known->constvalue, &regex) || (!regex.is_exact && !may_be_inexact))
        return refuse(translator, "its regular expression is more than workers can match");

    GbExprList matches = {0};
    for (size_t i = 0; i < regex.alternatives.count; i++)
        ARRAY_PUSH(arena, &matches, make_match(arena, subject.field, regex.alternatives.items[i]));

    const GbExpr *match = make_junction(arena, GB_OP_OR, matches);
    return call->op == GB_OP_NOT ? make_test(arena, GB_OP_NOT, match) : match;
}
