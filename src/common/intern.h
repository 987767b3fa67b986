/* Numbers distinct byte strings 0, 1, 2... in order of first sight: `{.arena = arena}` is empty. */
#pragma once

#include <stdint.h>

#include "common/arena.h"

#define GB_NOT_INTERNED UINT32_MAX

typedef struct {
    uint32_t hash;
    uint32_t number_plus_one; /* 0 in a free slot */
} GbInternSlot;

typedef struct {
    GbArena *arena;
    bool borrows; /* the strings outlive the table, so it need not copy them */
    GB_ARRAY(GbBytes) strings;
    GbInternSlot *slots;
    size_t slot_count;
} GbInternTable;

/* The string's number. It is new if that equals the count of strings before the call. */
uint32_t intern_add(GbInternTable *table, GbBytes string);

/* The string's number, or GB_NOT_INTERNED. */
uint32_t intern_find(const GbInternTable *table, GbBytes string);
