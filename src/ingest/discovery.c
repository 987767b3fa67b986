#include "ingest/discovery.h"

#include <inttypes.h>

#include "common/json_text.h"
#include "event/path.h"

enum {
    /* Whether a nested field is common is judged over at least this many events, once the dataset
     * has them. Otherwise every field of a one-event request would be. */
    COMMON_WINDOW_EVENTS = 1000,
    MAX_MISFIT_WARNINGS = 20,
};

/* Integers that widening would round. gobble.alter_columns checks the same once more. */
#define ROUNDED_KINDS                                                                              \
    (GB_KIND_BIT(GB_KIND_WIDE_INTEGER) | GB_KIND_BIT(GB_KIND_LARGE_INTEGER) |                      \
     GB_KIND_BIT(GB_KIND_WIDE_INTEGER_STRING))

static bool kinds_call_for_widening(uint32_t arriving, uint32_t stored)
{
    return (arriving & GB_KIND_BIT(GB_KIND_FRACTION)) && !((arriving | stored) & ROUNDED_KINDS);
}

/* The first value decides, so the type does not depend on how events are cut into requests. */
static GbReading type_for(const GbFieldTally *seen, uint32_t stored_kinds)
{
    switch (seen->first_kind) {
    case GB_KIND_BOOLEAN:
        return GB_READ_BOOLEAN;
    case GB_KIND_INTEGER:
    case GB_KIND_WIDE_INTEGER:
        return kinds_call_for_widening(tally_kinds(seen) | stored_kinds, 0) ? GB_READ_DOUBLE
                                                                            : GB_READ_BIGINT;
    case GB_KIND_WHOLE_DECIMAL:
    case GB_KIND_FRACTION:
    case GB_KIND_LARGE_INTEGER:
    case GB_KIND_EXTREME_NUMBER:
        return GB_READ_DOUBLE;
    case GB_KIND_ARRAY:
    case GB_KIND_OBJECT:
        return GB_READ_JSONB;
    default:
        return GB_READ_TEXT;
    }
}

/* Counts the values into the field's window, and says whether they make it common. */
static bool becomes_common(const GbSchema *schema, GbSchemaField *field, const GbFieldTally *seen,
                           size_t arriving_events)
{
    uint64_t before = schema->limits.event_count;
    uint64_t after = before + arriving_events;
    if (field->window_count == 0 || before - field->window_start > COMMON_WINDOW_EVENTS) {
        field->window_start = before;
        field->window_count = 0;
    }
    for (size_t kind = GB_KIND_NULL + 1; kind < GB_VALUE_KIND_COUNT; kind++)
        field->window_count += seen->counts[kind];

    uint64_t least_events = GB_MIN(after, COMMON_WINDOW_EVENTS);
    uint64_t events = GB_MAX(after - field->window_start, least_events);
    return (double)field->window_count >= schema->limits.nested_column_share * (double)events;
}

static void register_field(GbSchema *schema, GbBytes path, uint32_t kinds)
{
    GbSchemaField *field = schema_find(schema, path);
    if (!field || !field->is_registered) {
        if (schema->registered_count >= schema->limits.max_fields ||
            path.length > GB_MAX_CATALOG_PATH_BYTES)
            return;
        field = schema_add(schema, path);
        field->is_registered = true;
        schema->registered_count++;
    }

    if ((kinds & ~field->entry.kinds) && !field->is_unsaved) {
        field->is_unsaved = true;
        ARRAY_PUSH(schema->arena, &schema->unsaved_fields,
                   (uint32_t)(field - schema->fields.items));
    }
    field->entry.kinds |= kinds;
}

static void consider_column(GbSchema *schema, GbBytes path, const GbFieldTally *seen,
                            size_t arriving_events)
{
    GbSchemaField unknown = {0};
    GbSchemaField *field = schema_find(schema, path);
    field = field ? field : &unknown;
    if (field->columns.count > 0 || schema->limits.column_room == 0 ||
        seen->first_kind == GB_KIND_NULL || path.length > GB_MAX_CATALOG_PATH_BYTES)
        return;

    bool is_nested = path_depth(path) > 1;
    if (is_nested && (seen->first_kind == GB_KIND_OBJECT ||
                      !becomes_common(schema, field, seen, arriving_events)))
        return;

    field = schema_add(schema, path);
    GbCatalogColumn column = {.path = field->entry.path,
                              .type = type_for(seen, field->entry.kinds)};
    ARRAY_PUSH(schema->arena, &field->columns, column);
    ARRAY_PUSH(schema->arena, &schema->unsaved_columns, column);
    schema->limits.column_room--;
}

void discovery_expect(GbSchema *schema, const GbExpectedColumn *columns)
{
    for (; columns && columns->path; columns++)
        consider_column(schema, bytes_of(columns->path),
                        &(GbFieldTally){.first_kind = columns->kind}, 0);
}

static bool consider_widening(GbSchema *schema, GbCatalog *catalog, GbArena *scratch,
                              GbSchemaField *field, uint32_t kinds, GbError *error)
{
    /* Of a field that is not registered, nobody knows which integers are stored. */
    if (!field || !field->is_registered || !kinds_call_for_widening(kinds, field->entry.kinds))
        return true;

    for (size_t i = 0; i < field->columns.count; i++) {
        GbCatalogColumn *column = &field->columns.items[i];
        if (column->type != GB_READ_BIGINT || column->is_declared)
            continue;

        bool is_pinned = false;
        if (column->name && !catalog_column_has_dependents(catalog, scratch, schema->dataset_id,
                                                           column->name, &is_pinned, error))
            return false;
        if (!is_pinned) {
            column->type = GB_READ_DOUBLE;
            ARRAY_PUSH(schema->arena, &schema->unsaved_columns, *column);
        }
    }
    return true;
}

bool discovery_learn(GbSchema *schema, GbCatalog *catalog, const GbKindTally *tally, GbError *error)
{
    const GbBytes *paths = tally->paths.strings.items;
    const GbFieldTally *seen = tally->fields.items;

    /* Top-level fields go first, so that a flood of nested keys cannot take their room. */
    for (int nested = 0; nested <= 1; nested++) {
        for (size_t i = 0; i < tally->fields.count; i++) {
            if ((path_depth(paths[i]) > 1) != nested)
                continue;
            register_field(schema, paths[i], tally_kinds(&seen[i]));
            consider_column(schema, paths[i], &seen[i], tally->event_count);
        }
    }
    schema->limits.event_count += tally->event_count;

    GbArena *scratch = arena_create();
    bool learned = true;
    for (size_t i = 0; learned && i < tally->fields.count; i++)
        learned = consider_widening(schema, catalog, scratch, schema_find(schema, paths[i]),
                                    tally_kinds(&seen[i]), error);
    arena_destroy(scratch);
    return learned;
}

/* The column's name or, before it has one, the field's keys joined by dots; quoted. */
static const char *quoted_name(GbArena *arena, const GbCatalogColumn *column)
{
    GbBuffer name = {.arena = arena};
    GbBytes rest = column->path;
    GbBytes key;
    while (!column->name && path_next_key(arena, &rest, &key)) {
        buffer_append_bytes(&name, key);
        buffer_append_string(&name, rest.length > 0 ? "." : "");
    }

    GbBuffer quoted = {.arena = arena};
    json_append_string(&quoted, column->name ? bytes_of(column->name) : buffer_bytes(&name));
    return buffer_string(&quoted);
}

static const char *misfit_warning(GbArena *arena, const GbCatalogColumn *column, uint64_t misfits)
{
    return arena_printf(arena,
                        "%" PRIu64 " %s not fit the %s column %s: NULL there, but whole in raw",
                        misfits, misfits == 1 ? "value does" : "values do",
                        column_type_name(column->type), quoted_name(arena, column));
}

GbSchemaWarnings discovery_warnings(const GbSchema *schema, GbArena *arena,
                                    const GbKindTally *tally)
{
    GbSchemaWarnings warnings = {0};
    size_t misfit_columns = 0;
    size_t without_column = 0;

    for (size_t i = 0; i < tally->fields.count; i++) {
        GbBytes path = tally->paths.strings.items[i];
        const GbFieldTally *seen = &tally->fields.items[i];
        const GbSchemaField *field = schema_find(schema, path);
        size_t column_count = field ? field->columns.count : 0;
        if (column_count == 0 && seen->first_kind != GB_KIND_NULL && path_depth(path) == 1)
            without_column++;

        for (size_t c = 0; c < column_count; c++) {
            const GbCatalogColumn *column = &field->columns.items[c];
            uint64_t misfits = tally_misfits(seen, column->type);
            if (misfits > 0 && ++misfit_columns <= MAX_MISFIT_WARNINGS)
                ARRAY_PUSH(arena, &warnings, misfit_warning(arena, column, misfits));
        }
    }

    if (misfit_columns > MAX_MISFIT_WARNINGS)
        ARRAY_PUSH(arena, &warnings,
                   arena_printf(arena, "%zu more columns have misfits, which gobble.fields counts",
                                misfit_columns - MAX_MISFIT_WARNINGS));
    if (without_column > 0)
        ARRAY_PUSH(arena, &warnings,
                   arena_printf(arena,
                                "top-level fields that are only in raw, being past the limit on "
                                "columns or on a key's length: %zu",
                                without_column));
    return warnings;
}
