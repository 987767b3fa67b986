/* Finding the name that was probably meant, among candidates that are offered one at a time. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *typed;
    const char *best; /* borrowed; NULL until a candidate is near enough */
    size_t distance;
} GbSuggestion;

/*
 * Near is a slip or two, by the length of what was typed: a letter more, less, wrong or swapped.
 * Letter case is no slip. Failing that, it is a name that begins or ends with what was typed.
 * Of names that end with it after a dash, the first offered wins.
 */
void suggestion_offer(GbSuggestion *suggestion, const char *candidate);
