#include "catalog/schemas.h"

static const char *const type_names[] = {
    [GB_READ_BIGINT] = "bigint",   [GB_READ_DOUBLE] = "double precision",
    [GB_READ_BOOLEAN] = "boolean", [GB_READ_TEXT] = "text",
    [GB_READ_JSONB] = "jsonb",
};

const char *column_type_name(GbReading type)
{
    return type_names[type];
}

static GbReading type_named(const char *name)
{
    GbReading type = GB_READ_BIGINT;
    while (type < GB_READ_JSONB && strcmp(type_names[type], name) != 0)
        type++;
    return type;
}

bool catalog_read_schema_limits(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                                GbSchemaLimits *limits, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.read_schema_limits($1)",
                       PARAMS(param_bigint(dataset_id)), &result, error))
        return false;
    if (result.row_count == 0)
        return error_set(error, GB_ERROR_NOT_FOUND, "the dataset has been dropped");

    int64_t column_room = result_integer(&result, 0, 2);
    *limits = (GbSchemaLimits){
        .revision = result_integer(&result, 0, 0),
        .max_fields = (size_t)result_integer(&result, 0, 1),
        .column_room = (size_t)GB_MAX(column_room, 0),
        .nested_column_share = result_double(&result, 0, 3),
        .hot_tail_bytes = (uint64_t)result_integer(&result, 0, 4),
        .event_count = (uint64_t)result_integer(&result, 0, 5),
        .retention = result_integer(&result, 0, 6),
    };
    return true;
}

bool catalog_read_schema(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                         GbCatalogFields *fields, GbCatalogColumns *columns, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.read_schema($1)",
                       PARAMS(param_bigint(dataset_id)), &result, error))
        return false;

    for (size_t row = 0; row < result.row_count; row++) {
        GbBytes path = result_bytes(&result, row, 0);
        const char *name = result_string(&result, row, 3);
        if (name) {
            GbReading type = type_named(result_string(&result, row, 4));
            bool is_declared = result_integer(&result, row, 5);
            ARRAY_PUSH(arena, columns, (GbCatalogColumn){path, name, type, is_declared});
        } else {
            int32_t id = (int32_t)result_integer(&result, row, 1);
            uint32_t kinds = (uint32_t)result_integer(&result, row, 2);
            ARRAY_PUSH(arena, fields, (GbCatalogField){path, id, kinds});
        }
    }
    return true;
}

static bool ask(GbCatalog *catalog, GbArena *arena, const char *sql, GbParams params, bool *answer,
                GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, sql, params, &result, error))
        return false;
    *answer = result_integer(&result, 0, 0);
    return true;
}

bool catalog_column_has_dependents(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                                   const char *name, bool *has_dependents, GbError *error)
{
    return ask(catalog, arena, "SELECT gobble.column_has_dependents($1, $2)",
               PARAMS(param_bigint(dataset_id), param_string(name)), has_dependents, error);
}

bool catalog_take_discovery_turn(GbCatalog *catalog, int64_t dataset_id, GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.take_discovery_turn($1)",
                           PARAMS(param_bigint(dataset_id)), error) &&
           catalog_execute(catalog, "SET LOCAL lock_timeout = '1s'", NO_PARAMS, error);
}

bool catalog_register_fields(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                             const GbCatalogFields *fields, GbCatalogFields *registered,
                             GbError *error)
{
    GbParamArray paths = param_array_start(arena, GB_SQL_TEXT);
    GbParamArray kinds = param_array_start(arena, GB_SQL_INTEGER);
    for (size_t i = 0; i < fields->count; i++) {
        param_array_add(&paths, param_text(fields->items[i].path));
        param_array_add(&kinds, param_integer((int32_t)fields->items[i].kinds));
    }

    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.register_fields($1, $2, $3)",
                       PARAMS(param_bigint(dataset_id), param_array(&paths), param_array(&kinds)),
                       &result, error))
        return false;

    for (size_t row = 0; row < result.row_count; row++) {
        GbCatalogField field = {.path = result_bytes(&result, row, 0),
                                .id = (int32_t)result_integer(&result, row, 1)};
        ARRAY_PUSH(arena, registered, field);
    }
    return true;
}

bool catalog_want_columns(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                          const GbCatalogColumns *columns, GbError *error)
{
    GbParamArray paths = param_array_start(arena, GB_SQL_TEXT);
    GbParamArray types = param_array_start(arena, GB_SQL_TEXT);
    for (size_t i = 0; i < columns->count; i++) {
        param_array_add(&paths, param_text(columns->items[i].path));
        param_array_add(&types, param_string(column_type_name(columns->items[i].type)));
    }

    return catalog_execute(
        catalog, "SELECT gobble.want_columns($1, $2, $3)",
        PARAMS(param_bigint(dataset_id), param_array(&paths), param_array(&types)), error);
}

bool catalog_apply_columns(GbCatalog *catalog, GbArena *arena, int64_t dataset_id, bool *applied,
                           GbError *error)
{
    return ask(catalog, arena, "SELECT gobble.apply_columns($1)", PARAMS(param_bigint(dataset_id)),
               applied, error);
}

bool catalog_datasets_needing_schema(GbCatalog *catalog, GbArena *arena, GbIdList *datasets,
                                     GbError *error)
{
    return catalog_query_ids(catalog, arena, "SELECT * FROM gobble.datasets_needing_schema()",
                             NO_PARAMS, datasets, error);
}
