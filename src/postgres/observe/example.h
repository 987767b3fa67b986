/*
 * Examples: some of the queries of the log with their values, which the optimizer tries on other
 * layouts. No tenant can read them.
 */
#pragma once

#include "postgres/observe/entry.h"

/* Adds the query to the entry, if it is small and this backend has sent few like it lately. */
void example_append(GbLogEntry *entry, const GbQuery *query);
