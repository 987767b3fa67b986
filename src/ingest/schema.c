#include "ingest/schema.h"

enum {
    /* Each gives up after a moment, so that queries which queue behind it get their turn. */
    APPLY_ATTEMPTS = 3,
};

GbSchemaField *schema_find(const GbSchema *schema, GbBytes path)
{
    uint32_t number = intern_find(&schema->paths, path);
    return number == GB_NOT_INTERNED ? NULL : &schema->fields.items[number];
}

GbSchemaField *schema_add(GbSchema *schema, GbBytes path)
{
    uint32_t number = intern_add(&schema->paths, path);
    if (number == schema->fields.count) {
        GbSchemaField field = {.entry.path = schema->paths.strings.items[number]};
        ARRAY_PUSH(schema->arena, &schema->fields, field);
    }
    return &schema->fields.items[number];
}

void schema_clear(GbSchema *schema)
{
    arena_destroy(schema->arena);
    *schema = (GbSchema){0};
}

bool schema_load(GbSchema *schema, GbCatalog *catalog, int64_t dataset_id, GbError *error)
{
    schema_clear(schema);
    GbArena *arena = arena_create();
    *schema = (GbSchema){.arena = arena, .dataset_id = dataset_id, .paths.arena = arena};

    /* The revision is read first, so a change in between only makes the copy look stale. */
    GbCatalogFields fields = {0};
    GbCatalogColumns columns = {0};
    if (!catalog_read_schema_limits(catalog, arena, dataset_id, &schema->limits, error) ||
        !catalog_read_schema(catalog, arena, dataset_id, &fields, &columns, error)) {
        schema_clear(schema);
        return false;
    }

    for (size_t i = 0; i < fields.count; i++) {
        GbSchemaField *field = schema_add(schema, fields.items[i].path);
        field->entry = fields.items[i];
        field->is_registered = true;
    }
    schema->registered_count = fields.count;

    for (size_t i = 0; i < columns.count; i++) {
        GbSchemaField *field = schema_add(schema, columns.items[i].path);
        ARRAY_PUSH(arena, &field->columns, columns.items[i]);
    }
    return true;
}

bool schema_is_current(const GbSchema *schema, int64_t dataset_id, int64_t revision)
{
    return schema->dataset_id == dataset_id && schema->limits.revision == revision;
}

bool schema_has_changes(const GbSchema *schema)
{
    return schema->unsaved_fields.count > 0 || schema->unsaved_columns.count > 0;
}

GbKindCounts schema_counts(const GbSchema *schema, GbArena *arena, const GbKindTally *tally)
{
    GbKindCounts counts = {0};
    for (size_t i = 0; i < tally->fields.count; i++) {
        const GbSchemaField *field = schema_find(schema, tally->paths.strings.items[i]);
        if (!field || field->entry.id == 0)
            continue;

        for (int32_t kind = 0; kind < GB_VALUE_KIND_COUNT; kind++) {
            int32_t count = (int32_t)tally->fields.items[i].counts[kind];
            if (count > 0)
                ARRAY_PUSH(arena, &counts, (GbKindCount){field->entry.id, kind, count});
        }
    }
    return counts;
}

static bool save_fields(GbSchema *schema, GbCatalog *catalog, GbArena *scratch, GbError *error)
{
    if (schema->unsaved_fields.count == 0)
        return true;

    GbCatalogFields unsaved = {0};
    for (size_t i = 0; i < schema->unsaved_fields.count; i++) {
        GbSchemaField *field = &schema->fields.items[schema->unsaved_fields.items[i]];
        ARRAY_PUSH(scratch, &unsaved, field->entry);
        field->is_unsaved = false;
    }
    schema->unsaved_fields.count = 0;

    GbCatalogFields registered = {0};
    if (!catalog_register_fields(catalog, scratch, schema->dataset_id, &unsaved, &registered,
                                 error))
        return false;
    for (size_t i = 0; i < registered.count; i++)
        schema_add(schema, registered.items[i].path)->entry.id = registered.items[i].id;

    /* The catalog's revision is now this, unless someone else has changed the dataset too. */
    schema->limits.revision++;
    return true;
}

static bool save_changes(GbSchema *schema, GbCatalog *catalog, GbArena *scratch,
                         const GbUncountedBatches *batches, GbError *error)
{
    if (!catalog_take_discovery_turn(catalog, schema->dataset_id, error) ||
        !save_fields(schema, catalog, scratch, error))
        return false;

    /* This leaves the copy stale, so that it is loaded again with the columns' names. */
    if (schema->unsaved_columns.count > 0 &&
        !catalog_want_columns(catalog, scratch, schema->dataset_id, &schema->unsaved_columns,
                              error))
        return false;
    schema->unsaved_columns.count = 0;

    for (size_t i = 0; i < batches->count; i++) {
        GbKindCounts counts = schema_counts(schema, scratch, batches->items[i].tally);
        if (!catalog_set_counts(catalog, scratch, schema->dataset_id,
                                batches->items[i].first_event_id, &counts, error))
            return false;
    }
    return true;
}

bool schema_save(GbSchema *schema, GbCatalog *catalog, const GbUncountedBatches *batches,
                 GbError *error)
{
    GbArena *scratch = arena_create();
    bool applied = schema->unsaved_columns.count == 0;
    bool saved =
        catalog_begin(catalog, error) &&
        catalog_finish(catalog, save_changes(schema, catalog, scratch, batches, error), error);

    for (int attempt = 0; saved && !applied && attempt < APPLY_ATTEMPTS; attempt++)
        saved = catalog_apply_columns(catalog, scratch, schema->dataset_id, &applied, error);

    if (!saved)
        schema_clear(schema);
    arena_destroy(scratch);
    return saved;
}
