/* The text of a row filter. It is stored in a form that no setting of a session can bend. */
#pragma once

#include "postgres/bridge.h"

#include <nodes/nodes.h>

/* Reads the stored form, in which the table has the number 1. */
Node *predicate_read(Oid table, const char *stored);
