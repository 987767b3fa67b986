#include "catalog/warming.h"

#include "event/path.h"

bool catalog_warm_revision(GbCatalog *catalog, GbArena *arena, int64_t *revision, GbError *error)
{
    return catalog_query_integer(catalog, arena, "SELECT gobble.warm_revision()", NO_PARAMS,
                                 revision, error);
}

bool catalog_segments_to_warm(GbCatalog *catalog, GbArena *arena, GbWarmSegments *segments,
                              GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.segments_to_warm()", NO_PARAMS,
                       &result, error))
        return false;

    for (size_t row = 0; row < result.row_count; row++) {
        if (row == 0 || result_integer(&result, row, 0) != result_integer(&result, row - 1, 0)) {
            GbWarmSegment segment = {
                .key = result_string(&result, row, 1),
                .index = {(uint64_t)result_integer(&result, row, 2),
                          (uint64_t)result_integer(&result, row, 3),
                          (uint64_t)result_integer(&result, row, 4)},
            };
            ARRAY_PUSH(arena, &segment.fields,
                       (GbField){bytes_of(GB_PATH_EVENT_TIME), GB_READ_TIME});
            ARRAY_PUSH(arena, segments, segment);
        }
        ARRAY_PUSH(arena, &segments->items[segments->count - 1].fields,
                   (GbField){result_bytes(&result, row, 5), GB_READ_PATH_TEXT});
    }
    return true;
}
