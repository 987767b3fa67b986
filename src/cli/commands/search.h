/* What `gobble search` and `gobble tail` share. */
#pragma once

#include "catalog/search.h"
#include "cli/command.h"

#define GB_FIELDS_OPTION {"fields", "A,B", "Show these fields; raw is the whole event"}

/* Translates the operands, DATASET [TERM...], with --fields, --since and --until. */
bool search_translate(const GbInvocation *invocation, GbCatalog *catalog, GbArena *arena,
                      GbSearchSql *sql, GbError *error);

/* The value of --limit, if it is given. */
bool search_read_limit(const GbInvocation *invocation, uint64_t *limit, GbError *error);
