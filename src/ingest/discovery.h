/* The rules by which fields are registered and become columns. docs/catalog.md states them. */
#pragma once

#include "ingest/schema.h"

typedef GB_ARRAY(const char *) GbSchemaWarnings;

/* Before learning: makes those of the columns whose fields have none. Accepts NULL. */
void discovery_expect(GbSchema *schema, const GbExpectedColumn *columns);

/* Changes the schema for these events. It asks the catalog only before it widens a column. */
bool discovery_learn(GbSchema *schema, GbCatalog *catalog, const GbKindTally *tally,
                     GbError *error);

/* After learning: what the sender should know of misfits, and of fields left without a column. */
GbSchemaWarnings discovery_warnings(const GbSchema *schema, GbArena *arena,
                                    const GbKindTally *tally);
