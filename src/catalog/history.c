#include "catalog/history.h"

const GbHeading manifest_headings[GB_MANIFEST_CELL_COUNT] = {
    {.name = "object_uri"},
    {.name = "sha256"},
    {.name = "bytes", .kind = GB_CELL_SIZE},
    {.name = "row_count", .kind = GB_CELL_NUMBER},
    {.name = "row_groups", .kind = GB_CELL_NUMBER},
    {.name = "min_time", .kind = GB_CELL_TIMESTAMP},
    {.name = "max_time", .kind = GB_CELL_TIMESTAMP},
    {.name = "partition", .kind = GB_CELL_JSON},
    {.name = "excluded_event_ids", .kind = GB_CELL_JSON},
    {.name = "synopsis_uri"},
    {.name = "synopsis_sha256"},
    {.name = "synopses", .kind = GB_CELL_JSON},
    {.name = "columns", .kind = GB_CELL_JSON},
};

bool catalog_create_tag(GbCatalog *catalog, const char *dataset, const char *name, GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.create_tag($1, $2)",
                           PARAMS(param_string(dataset), param_string(name)), error);
}

bool catalog_drop_tag(GbCatalog *catalog, const char *dataset, const char *name, GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.drop_tag($1, $2)",
                           PARAMS(param_string(dataset), param_string(name)), error);
}

bool catalog_manifest(GbCatalog *catalog, GbArena *arena, const char *dataset, const char *tag,
                      GbResult *files, GbError *error)
{
    return catalog_query(catalog, arena,
                         "SELECT object_uri, sha256, bytes::text, row_count::text,"
                         " row_groups::text, min_time::text, max_time::text, partition::text,"
                         " excluded_event_ids::text, synopsis_uri, synopsis_sha256,"
                         " synopses::text, columns::text FROM gobble.manifest($1, $2)",
                         PARAMS(param_string(dataset), param_optional_string(tag)), files, error);
}

bool catalog_has_hot_events(GbCatalog *catalog, GbArena *arena, const char *dataset,
                            const char *tag, bool *has_any, GbError *error)
{
    return catalog_query_boolean(catalog, arena, "SELECT gobble.has_hot_events($1, $2)",
                                 PARAMS(param_string(dataset), param_optional_string(tag)), has_any,
                                 error);
}
