/*
 * A copy of one dataset's fields and columns, kept for as long as the catalog's revision stands.
 * discovery.h changes it ahead of the catalog, and schema_save brings the catalog up to it. So a
 * batch that brings nothing new costs the catalog no work for its fields.
 *
 * It belongs to one thread at a time.
 */
#pragma once

#include "catalog/batches.h"
#include "catalog/schemas.h"
#include "ingest/tally.h"

typedef struct {
    GbCatalogField entry;
    bool is_registered; /* or about to be, while it has no id yet */
    bool is_unsaved;
    GbCatalogColumns columns;

    /* For finding nested fields that are common: its values since the dataset's event count was
     * `window_start`. */
    uint64_t window_start;
    uint64_t window_count;
} GbSchemaField;

/* Zeroed, it is stale. */
typedef struct {
    GbArena *arena;
    int64_t dataset_id;
    GbSchemaLimits limits;
    GbInternTable paths;
    GB_ARRAY(GbSchemaField) fields; /* numbered as in `paths` */
    size_t registered_count;

    GB_ARRAY(uint32_t) unsaved_fields;
    GbCatalogColumns unsaved_columns;
} GbSchema;

/* A stored batch that waits for its fields to be registered. */
typedef struct {
    int64_t first_event_id;
    const GbKindTally *tally;
} GbUncountedBatch;

typedef GB_ARRAY(GbUncountedBatch) GbUncountedBatches;

/* Replaces whatever the schema held. */
bool schema_load(GbSchema *schema, GbCatalog *catalog, int64_t dataset_id, GbError *error);

/* Frees what the schema holds, and leaves it stale. */
void schema_clear(GbSchema *schema);

bool schema_is_current(const GbSchema *schema, int64_t dataset_id, int64_t revision);
bool schema_has_changes(const GbSchema *schema);

/* Finding gives NULL for an unknown path. Adding moves the other fields. */
GbSchemaField *schema_find(const GbSchema *schema, GbBytes path);
GbSchemaField *schema_add(GbSchema *schema, GbBytes path);

/* The tally's counts for the fields that have an id. */
GbKindCounts schema_counts(const GbSchema *schema, GbArena *arena, const GbKindTally *tally);

/*
 * Saves the changes and the batches' counts in one transaction, then gives the foreign table its
 * new columns in another. What a lock or a failure leaves undone, the keeper finishes.
 */
bool schema_save(GbSchema *schema, GbCatalog *catalog, const GbUncountedBatches *batches,
                 GbError *error);
