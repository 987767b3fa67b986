/* A statement without its values, so that the query log holds none and like queries read alike. */
#pragma once

#include "postgres/bridge.h"

#include <nodes/execnodes.h>

/*
 * Constants and parameters become $1, $2 and so on, and a list of them just one. Comments go, and
 * any space becomes one. The end of a long statement is left out.
 */
const char *normalize_statement(const EState *state);
