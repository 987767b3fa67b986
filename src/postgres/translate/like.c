/* LIKE, ILIKE, starts_with, and equality in one letter case. */
#include "postgres/translate/match.h"

#include "postgres/datum.h"

bool is_case_change(const Expr *expr)
{
    Oid function = IsA(expr, FuncExpr) ? ((const FuncExpr *)expr)->funcid : InvalidOid;
    return function == F_LOWER_TEXT || function == F_UPPER_TEXT;
}

bool match_subject(GbTranslator *translator, const GbFunctionCall *call, GbMatchSubject *subject)
{
    if (!is_value(translator->varno, call_argument(call, 1)))
        return refuse(translator, "its pattern differs from row to row") != NULL;
    if (!collation_allows_of(translator, call_argument(call, 0), call->collation,
                             GB_COLLATE_EQUALITY))
        return false;

    Expr *text = call_argument(call, 0);
    *subject = (GbMatchSubject){.changes_case = is_case_change(text)};
    if (subject->changes_case) {
        const FuncExpr *change = (FuncExpr *)text;
        subject->to = change->funcid == F_LOWER_TEXT ? GB_CASE_LOWER : GB_CASE_UPPER;
        subject->collation = change->inputcollid;
        text = linitial(change->args);
        if (!collation_allows_of(translator, text, subject->collation, GB_COLLATE_CASE))
            return false;
    }

    subject->field = translate_expr(translator, text);
    if (!subject->field)
        return false;

    while (IsA(text, RelabelType))
        text = ((RelabelType *)text)->arg;
    if (is_value(translator->varno, text) || (!IsA(text, Var) && !is_json_step(text)))
        return refuse(translator, "a pattern is matched against more than a field") != NULL;
    return true;
}

/* Adds an item for the field's characters that the subject shows as this one. */
static void match_add_character(GbArena *arena, const GbMatchSubject *subject, GbPattern *pattern,
                                uint32 character)
{
    if (!subject->changes_case) {
        pattern_add_one_of(arena, pattern, &(GbCodeRange){character, character}, 1);
        return;
    }

    /* lower(x) never shows an 'A', and no text holds a NUL. */
    GbRanges sources = case_sources(arena, subject->collation, subject->to, character);
    if (sources.count == 0)
        ARRAY_PUSH(arena, &sources, (GbCodeRange){0, 0});
    pattern_add_one_of(arena, pattern, sources.items, sources.count);
}

static void add_text(GbArena *arena, const GbMatchSubject *subject, GbPattern *pattern,
                     GbBytes text)
{
    GbCharacters characters = characters_of(arena, text);
    for (size_t i = 0; i < characters.count; i++)
        match_add_character(arena, subject, pattern, characters.items[i]);
}

const GbExpr *make_match(GbArena *arena, const GbExpr *field, GbPattern pattern)
{
    /* The field is missing for a key that is NULL or has failed; this keeps the failure. */
    if (field->op != GB_OP_FIELD)
        return make_comparison(arena, GB_OP_EQUAL, field, field);

    const GbExpr *match = expr_match(arena, field, pattern);
    for (size_t i = 0; i < pattern.count; i++) {
        const GbPatternItem *item = &pattern.items[i];
        if (item->range_count != 1 || item->ranges[0].first != item->ranges[0].last ||
            item->ranges[0].first == 0)
            return match;
    }

    GbDatum whole = {.text = matcher_prefix(match->matcher)};
    return make_comparison(arena, GB_OP_EQUAL, field, expr_constant(arena, GB_TYPE_TEXT, whole));
}

const GbExpr *make_match_of_parts(GbArena *arena, const GbExpr *field, GbBytes prefix,
                                  GbBytes inner)
{
    GbMatchSubject subject = {.field = field};
    GbPattern pattern = {0};
    add_text(arena, &subject, &pattern, prefix);
    pattern_add_any_run(arena, &pattern);
    add_text(arena, &subject, &pattern, inner);
    pattern_add_any_run(arena, &pattern);
    return make_match(arena, field, pattern);
}

/* What a match gives when its pattern is NULL, and stands for it while that is unknown. */
static const GbExpr *match_null(GbArena *arena, const GbMatchSubject *subject)
{
    return make_comparison(arena, GB_OP_EQUAL, subject->field, make_null(arena, GB_TYPE_TEXT));
}

/* False if the pattern ends in an escape, and then it holds what came before that. */
static bool compile_like(GbArena *arena, const GbMatchSubject *subject, GbCharacters source,
                         GbPattern *pattern)
{
    for (size_t i = 0; i < source.count; i++) {
        if (source.items[i] == '%') {
            pattern_add_any_run(arena, pattern);
        } else if (source.items[i] == '_') {
            pattern_add_any_character(arena, pattern);
        } else {
            i += source.items[i] == '\\';
            if (i == source.count)
                return false;
            match_add_character(arena, subject, pattern, source.items[i]);
        }
    }
    return true;
}

static void raise_trailing_escape(void *unused)
{
    (void)unused;
    ereport(ERROR, errcode(ERRCODE_INVALID_ESCAPE_SEQUENCE),
            errmsg("LIKE pattern must not end with escape character"));
}

/* PostgreSQL notices an escape at the end only in a text that gets so far and goes on. */
static const GbExpr *match_up_to_escape(GbTranslator *translator, const GbMatchSubject *subject,
                                        GbPattern pattern)
{
    GbArena *arena = translator->arena;
    pattern_add_any_character(arena, &pattern);
    pattern_add_any_run(arena, &pattern);

    const GbExpr *reaches = make_match(arena, subject->field, pattern);
    ErrorData *failure = attempt(raise_trailing_escape, NULL);
    return make_choice(arena, reaches, defer_failure(translator, failure, GB_TYPE_BOOLEAN),
                       reaches);
}

/* ILIKE is LIKE with both sides in lower case. */
static bool ignore_case(GbTranslator *translator, const GbFunctionCall *call,
                        GbMatchSubject *subject)
{
    if (subject->changes_case)
        return refuse(translator, "it changes letter case twice") != NULL;

    *subject = (GbMatchSubject){subject->field, true, GB_CASE_LOWER, call->collation};
    return collation_allows(translator, call->collation, GB_COLLATE_CASE);
}

const GbExpr *rule_like(GbTranslator *translator, const GbFunctionCall *call)
{
    GbArena *arena = translator->arena;
    bool ignores_case = call->function == F_TEXTICLIKE || call->function == F_TEXTICNLIKE;
    GbMatchSubject subject;
    if (!match_subject(translator, call, &subject) ||
        (ignores_case && !ignore_case(translator, call, &subject)))
        return NULL;

    const Const *known = value_of(translator, call_argument(call, 1));
    translator->may_fail |= !known;
    if (!known || known->constisnull)
        return match_null(arena, &subject);

    GbCharacters source = characters_of(arena, text_bytes(known->constvalue));
    for (size_t i = 0; ignores_case && i < source.count; i++)
        source.items[i] = case_change(call->collation, GB_CASE_LOWER, source.items[i]);

    GbPattern pattern = {0};
    const GbExpr *match = compile_like(arena, &subject, source, &pattern)
                              ? make_match(arena, subject.field, pattern)
                              : match_up_to_escape(translator, &subject, pattern);
    return call->op == GB_OP_NOT ? make_test(arena, GB_OP_NOT, match) : match;
}

static const GbExpr *match_literally(GbTranslator *translator, const GbFunctionCall *call,
                                     bool is_prefix)
{
    GbArena *arena = translator->arena;
    GbMatchSubject subject;
    if (!match_subject(translator, call, &subject))
        return NULL;

    const Const *known = value_of(translator, call_argument(call, 1));
    if (!known || known->constisnull)
        return match_null(arena, &subject);

    GbPattern pattern = {0};
    add_text(arena, &subject, &pattern, text_bytes(known->constvalue));
    if (is_prefix)
        pattern_add_any_run(arena, &pattern);
    return make_match(arena, subject.field, pattern);
}

const GbExpr *rule_starts_with(GbTranslator *translator, const GbFunctionCall *call)
{
    return match_literally(translator, call, true);
}

const GbExpr *rule_equal_in_case(GbTranslator *translator, const GbFunctionCall *call)
{
    const GbExpr *equal = match_literally(translator, call, false);
    return call->op == GB_OP_EQUAL ? equal : make_test(translator->arena, GB_OP_NOT, equal);
}
