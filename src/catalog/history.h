/* Tags and manifests, through a tenant's connection. */
#pragma once

#include "catalog/connection.h"
#include "common/row.h"

enum {
    GB_MANIFEST_CELL_COUNT = 13,
};

/* The columns of gobble.manifest. */
extern const GbHeading manifest_headings[GB_MANIFEST_CELL_COUNT];

bool catalog_create_tag(GbCatalog *catalog, const char *dataset, const char *name, GbError *error);
bool catalog_drop_tag(GbCatalog *catalog, const char *dataset, const char *name, GbError *error);

/* As text, in a row for each file. `tag` is NULL for the present. */
bool catalog_manifest(GbCatalog *catalog, GbArena *arena, const char *dataset, const char *tag,
                      GbResult *files, GbError *error);

/* Whether some events of that state are hot, and so in no file. */
bool catalog_has_hot_events(GbCatalog *catalog, GbArena *arena, const char *dataset,
                            const char *tag, bool *has_any, GbError *error);
