/*
 * Reading a regular expression as a few plain patterns, one of which every matching text matches.
 * What a pattern cannot say, such as a repeated group, becomes "anything", and the result inexact.
 */
#pragma once

#include "postgres/translate/collation.h"

typedef struct {
    GB_ARRAY(GbPattern) alternatives;
    bool is_exact; /* and every text that matches one of them matches the expression */
} GbRegex;

/*
 * The source must be one that PostgreSQL compiles. False if it uses what changes the meaning of
 * the rest, such as options, or what is not known here.
 */
bool regex_parse(GbArena *arena, GbBytes source, Oid collation, bool ignores_case, GbRegex *regex);
