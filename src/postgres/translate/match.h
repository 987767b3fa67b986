/* What the rules for text patterns share. */
#pragma once

#include "postgres/translate/collation.h"
#include "postgres/translate/rule.h"

/* Text to be matched: a field, perhaps seen through lower() or upper(). */
typedef struct {
    const GbExpr *field;
    bool changes_case;
    GbCase to;
    Oid collation; /* of the change */
} GbMatchSubject;

/* Checks a call of (text, pattern), and translates the text. */
bool match_subject(GbTranslator *translator, const GbFunctionCall *call, GbMatchSubject *subject);

/* A plain equality if the pattern has no choice in it. */
const GbExpr *make_match(GbArena *arena, const GbExpr *field, GbPattern pattern);

/* Whether the field's text starts with `prefix`, and holds `inner` somewhere after that. */
const GbExpr *make_match_of_parts(GbArena *arena, const GbExpr *field, GbBytes prefix,
                                  GbBytes inner);
