/* A dataset's fields and columns, as schema discovery reads and changes them. */
#pragma once

#include "catalog/connection.h"
#include "event/reading.h"

typedef struct {
    int64_t revision; /* rises by one with each call below that changes something */
    size_t max_fields;
    size_t column_room;
    double nested_column_share;
    uint64_t hot_tail_bytes;
    uint64_t event_count; /* ever given to the dataset */
    int64_t retention;    /* 0 for ever */
} GbSchemaLimits;

typedef struct {
    GbBytes path;
    int32_t id;     /* 0 if it is not registered */
    uint32_t kinds; /* a bit for each kind of value seen */
} GbCatalogField;

typedef struct {
    GbBytes path;
    const char *name; /* NULL until the catalog has named it */
    GbReading type;
    bool is_declared;
} GbCatalogColumn;

typedef GB_ARRAY(GbCatalogField) GbCatalogFields;
typedef GB_ARRAY(GbCatalogColumn) GbCatalogColumns;

/* SQL's name for a column's type. */
const char *column_type_name(GbReading type);

/* A dataset that has been dropped is GB_ERROR_NOT_FOUND. */
bool catalog_read_schema_limits(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                                GbSchemaLimits *limits, GbError *error);
bool catalog_read_schema(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                         GbCatalogFields *fields, GbCatalogColumns *columns, GbError *error);

/* Whether a view or the like keeps the column's type from changing. */
bool catalog_column_has_dependents(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                                   const char *name, bool *has_dependents, GbError *error);

/*
 * Waits for other roles that are discovering the dataset's fields. The rest of the transaction then
 * gives up, rather than queue behind a user's open change.
 */
bool catalog_take_discovery_turn(GbCatalog *catalog, int64_t dataset_id, GbError *error);

/* Registers paths in order while there is room, adds their kinds, and gives those with an id. */
bool catalog_register_fields(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                             const GbCatalogFields *fields, GbCatalogFields *registered,
                             GbError *error);

/* Records new or widened columns. The foreign table gets them from catalog_apply_columns. */
bool catalog_want_columns(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                          const GbCatalogColumns *columns, GbError *error);

/* Not inside a transaction. `applied` is false if a query holds the table. */
bool catalog_apply_columns(GbCatalog *catalog, GbArena *arena, int64_t dataset_id, bool *applied,
                           GbError *error);

/* For the keeper: the datasets with batches that need schema work, or columns to apply. */
bool catalog_datasets_needing_schema(GbCatalog *catalog, GbArena *arena, GbIdList *datasets,
                                     GbError *error);
