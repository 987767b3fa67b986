/*
 * How a line of JSON carries an event_time that its event does not tell: as a first member, which
 * `gobble export` adds, and which loading takes off again.
 */
#pragma once

#include "event/parse.h"

#define GB_STATED_TIME_KEY "@gobble_time"

/* Appends an object's canonical text, with a written time put first. */
void stated_time_append(GbBuffer *out, const char *time, const char *object);

/* As parser_add_in_place, but a time that the object states is the event's, and no part of it. */
bool stated_time_parse(GbParser *parser, GbBytes text, const int64_t *time, GbParseOutcome *outcome,
                       GbError *error);
