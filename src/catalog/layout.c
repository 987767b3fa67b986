#include "catalog/layout.h"

#include "common/clock.h"

static double number(const GbResult *numbers, const char *name)
{
    for (size_t row = 0; row < numbers->row_count; row++) {
        if (strcmp(result_string(numbers, row, 0), name) == 0)
            return result_double(numbers, row, 1);
    }
    return 0;
}

static GbLayout layout_of_numbers(const GbResult *numbers)
{
    return (GbLayout){
        .segment_rows = (size_t)number(numbers, "seal_events"),
        .block_rows = (size_t)number(numbers, "block_rows"),
        .compression_level = (int)number(numbers, "compression_level"),
        .columns.min_share = number(numbers, "parquet_column_share"),
        .columns.max_count = (size_t)number(numbers, "max_parquet_columns"),
        .synopses.max_fields = (size_t)number(numbers, "synopsis_fields"),
        .synopses.nested_min_share = number(numbers, "synopsis_nested_share"),
        .synopses.dictionary.values = (size_t)number(numbers, "dictionary_values"),
        .synopses.dictionary.bytes = (size_t)number(numbers, "dictionary_bytes"),
        .synopses.identifier_min_distinct = number(numbers, "identifier_share"),
        .synopses.identifier_bits = (unsigned)number(numbers, "identifier_bits"),
        .synopses.sparse_bits = (unsigned)number(numbers, "sparse_bits"),
        .synopses.text_bits_per_gram = number(numbers, "gram_bits"),
        .synopses.text_max_share = number(numbers, "gram_share"),
        .keys.max_partitions = (size_t)number(numbers, "max_partitions"),
    };
}

/* A row of gobble.layout_fields. */
typedef struct {
    const char *setting;
    GbBytes path;
    GbBytes word;
    int64_t number;
} Entry;

static bool is(const Entry *entry, const char *setting)
{
    return strcmp(entry->setting, setting) == 0;
}

static bool add_key(GbLayoutKeys *keys, const Entry *entry)
{
    if (keys->count == GB_MAX_LAYOUT_KEYS)
        return false;
    keys->items[keys->count++] = (GbLayoutKey){entry->path, .buckets = (uint32_t)entry->number};
    return true;
}

static bool add_to_rollup(GbArena *arena, GbRollup *rollup, const Entry *entry)
{
    if (is(entry, "by")) {
        ARRAY_PUSH(arena, &rollup->dimensions, entry->path);
    } else {
        GbReading reading = is(entry, "doubles") ? GB_READ_DOUBLE : GB_READ_BIGINT;
        ARRAY_PUSH(arena, &rollup->measures, (GbField){entry->path, reading});
    }
    return GB_MAX(rollup->dimensions.count, rollup->measures.count) <= GB_MAX_ROLLUP_FIELDS;
}

/* False if it is one too many. */
static bool add_entry(GbArena *arena, GbLayout *layout, const Entry *entry)
{
    GbRollups *rollups = &layout->synopses.rollups;
    if (is(entry, "partition_by"))
        return add_key(&layout->keys.partition_by, entry);
    if (is(entry, "cluster_by"))
        return add_key(&layout->keys.cluster_by, entry);

    GbLayoutKeys *cluster_by = &layout->keys.cluster_by;
    if (is(entry, "values") && cluster_by->count > 0) {
        ARRAY_PUSH(arena, &cluster_by->items[cluster_by->count - 1].values, entry->word);
    } else if (is(entry, "field_roles")) {
        GbRoleDecree decree = {entry->path, field_role_named(entry->word)};
        ARRAY_PUSH(arena, &layout->synopses.decrees, decree);
    } else if (is(entry, "field_storage")) {
        GbColumnDecree decree = {entry->path, bytes_equal(entry->word, bytes_of("column"))};
        ARRAY_PUSH(arena, &layout->columns.decrees, decree);
    } else if (is(entry, "warm_fields")) {
        ARRAY_PUSH(arena, &layout->warm_fields, entry->path);
    } else if (is(entry, "rollups")) {
        GbRollup rollup = {.name = entry->word, .grain = entry->number * GB_SECOND};
        ARRAY_PUSH(arena, rollups, rollup);
    } else {
        return rollups->count > 0 &&
               add_to_rollup(arena, &rollups->items[rollups->count - 1], entry);
    }
    return true;
}

bool catalog_layout(GbCatalog *catalog, GbArena *arena, int64_t dataset_id, int32_t version,
                    const char *changes, GbLayout *layout, GbError *error)
{
    GbParams params =
        PARAMS(param_bigint(dataset_id), param_integer(version), param_string(changes));
    GbResult numbers;
    GbResult fields;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.layout_numbers($1, $2, $3::jsonb)",
                       params, &numbers, error) ||
        !catalog_query(catalog, arena, "SELECT * FROM gobble.layout_fields($1, $2, $3::jsonb)",
                       params, &fields, error))
        return false;
    if (numbers.row_count == 0)
        return error_set(error, GB_ERROR_NOT_FOUND, "the dataset has been dropped");

    *layout = layout_of_numbers(&numbers);
    layout->version = version;
    for (size_t row = 0; row < fields.row_count; row++) {
        Entry entry = {result_string(&fields, row, 0), result_bytes(&fields, row, 1),
                       result_bytes(&fields, row, 2), result_integer(&fields, row, 3)};
        if (!add_entry(arena, layout, &entry))
            return error_set(error, GB_ERROR_UNSUPPORTED, "the policy has too many fields in %s",
                             entry.setting);
    }
    return true;
}
