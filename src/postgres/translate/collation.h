/* What a collation lets a worker do, which compares bytes and has no tables of letter case. */
#pragma once

#include "postgres/translate/translate.h"

typedef enum {
    GB_COLLATE_EQUALITY, /* equal strings have equal bytes */
    GB_COLLATE_ORDER,    /* strings sort as their bytes do */
    GB_COLLATE_CASE, /* each character has one lower and one upper case, whatever is around it */
} GbCollationUse;

typedef enum {
    GB_CASE_LOWER,
    GB_CASE_UPPER,
} GbCase;

typedef GB_ARRAY(GbCodeRange) GbRanges;

/* InvalidOid, as for a type that is not text, allows everything. */
bool collation_suits(Oid collation, GbCollationUse use);

/* The same, but says why not. */
bool collation_allows(GbTranslator *translator, Oid collation, GbCollationUse use);

/* The same for an operand, which if it is text must have a collation. */
bool collation_allows_of(GbTranslator *translator, const Expr *operand, Oid collation,
                         GbCollationUse use);

/* These two are for collations that suit GB_COLLATE_CASE. */
uint32 case_change(Oid collation, GbCase to, uint32 character);

/* Every character that case_change turns into this one. */
GbRanges case_sources(GbArena *arena, Oid collation, GbCase to, uint32 character);

typedef GB_ARRAY(uint32) GbCharacters;

GbCharacters characters_of(GbArena *arena, GbBytes text);
