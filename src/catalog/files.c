#include "catalog/files.h"

bool catalog_read_file_position(GbCatalog *catalog, GbArena *arena, int64_t tenant_id,
                                const char *dataset, const char *path, GbFilePosition *position,
                                GbError *error)
{
    GbParams params =
        PARAMS(param_bigint(tenant_id), param_string(dataset), param_bytea(path, strlen(path)));
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.read_file_position($1, $2, $3)",
                       params, &result, error))
        return false;

    *position = (GbFilePosition){0};
    if (result.row_count > 0) {
        position->length = (uint64_t)result_integer(&result, 0, 0);
        position->hash = (uint64_t)result_integer(&result, 0, 1);
        position->stamp = result_integer(&result, 0, 2);
        position->encoding = result_string(&result, 0, 3);
    }
    return true;
}

bool catalog_move_file_position(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                                const char *path, const GbFilePosition *target, int64_t *stamp,
                                GbError *error)
{
    GbParams params =
        PARAMS(param_bigint(dataset_id), param_bytea(path, strlen(path)), param_bigint(*stamp),
               param_bigint((int64_t)target->length), param_bigint((int64_t)target->hash),
               param_bigint(target->stamp), param_optional_string(target->encoding));
    return catalog_query_integer(catalog, arena,
                                 "SELECT gobble.move_file_position($1, $2, $3, $4, $5, $6, $7)",
                                 params, stamp, error);
}
