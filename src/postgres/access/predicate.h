/* A condition on a dataset as text. Its stored form is one that no setting of a session can bend.
 */
#pragma once

#include "postgres/bridge.h"

#include <nodes/nodes.h>

/* Reads what a user wrote; the table gets the number 1. Errors call it `subject`. */
Node *predicate_parse(Oid table, const char *text, const char *subject);

/* To the stored form, and back. */
const char *predicate_print(Oid table, Node *predicate);
Node *predicate_read(Oid table, const char *stored);
