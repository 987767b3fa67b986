#include "catalog/collection.h"

bool catalog_segments_to_delete(GbCatalog *catalog, GbArena *arena, GbDoomedSegments *segments,
                                GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.segments_to_delete()", NO_PARAMS,
                       &result, error))
        return false;

    for (size_t row = 0; row < result.row_count; row++) {
        GbDoomedSegment segment = {
            .id = result_integer(&result, row, 0),
            .key = result_string(&result, row, 1),
            .synopsis_key = result_string(&result, row, 2),
        };
        ARRAY_PUSH(arena, segments, segment);
    }
    return true;
}

bool catalog_finish_deleting(GbCatalog *catalog, int64_t segment_id, GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.finish_deleting($1)",
                           PARAMS(param_bigint(segment_id)), error);
}

bool catalog_tidy(GbCatalog *catalog, GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.tidy_catalog()", NO_PARAMS, error);
}
