/* The parts of a regular expression that stand for one character. */
#pragma once

#include "postgres/translate/collation.h"

typedef struct {
    GbArena *arena;
    GbCharacters source;
    size_t position;
    Oid collation;
    bool ignores_case;
    bool is_exact;
    bool gave_up;
} GbRegexReader;

/* 0 past the end. */
uint32 regex_peek(const GbRegexReader *reader, size_t ahead);
uint32 regex_next(GbRegexReader *reader);

/* Takes the ASCII text if it comes next. */
bool regex_take(GbRegexReader *reader, const char *text);

/* Reads a literal, an escape, a dot or a bracket expression: at least all that it matches. */
GbRanges regex_read_class(GbRegexReader *reader);
