/* How far each file has been loaded into a dataset. A file is known by its absolute path. */
#pragma once

#include "catalog/connection.h"

/* Zeroed, nothing is loaded. sql/ingest/files.sql explains the members. */
typedef struct {
    uint64_t length;
    uint64_t hash;
    int64_t stamp;
    const char *encoding; /* or NULL */
} GbFilePosition;

bool catalog_read_file_position(GbCatalog *catalog, GbArena *arena, int64_t tenant_id,
                                const char *dataset, const char *path, GbFilePosition *position,
                                GbError *error);

/* Moves it only if it has the stamp in *stamp. If not, that becomes the stamp that it has. */
bool catalog_move_file_position(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                                const char *path, const GbFilePosition *target, int64_t *stamp,
                                GbError *error);
