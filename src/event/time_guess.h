/* The field to suggest when events got no time. A guess is only ever shown, never used. */
#pragma once

#include "event/events.h"
#include "event/parse.h"

/*
 * The field whose name is nearest to the options' time field, or else one whose first values look
 * like times. It is spelt as for that option, in the arena. NULL if there is none.
 */
const char *time_guess_field(GbArena *arena, const GbEvents *events, const GbParseOptions *options);
