/* Which field of an event holds its time. */
#pragma once

#include "common/arena.h"

#define GB_NOT_A_TIME_FIELD (~0U)

/*
 * How good a claim the path has: the lowest rank with a readable value wins. `name` is the field
 * that the user named, or NULL. Letter case only breaks ties.
 */
unsigned time_field_rank(GbArena *scratch, GbBytes path, const char *name);

/* The path as a user names it: its keys joined by dots, with a NUL after them. */
GbBytes time_field_name(GbArena *arena, GbBytes path);

/* Whether a top-level key is a time field, or the first key of the one named. */
bool time_field_starts_at(GbBytes key, const char *name);
