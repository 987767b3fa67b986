#include "catalog/compaction.h"

bool catalog_claim_compaction(GbCatalog *catalog, GbArena *arena, GbSealClaim *claim,
                              GbError *error)
{
    return catalog_query_claim(catalog, arena, "SELECT * FROM gobble.claim_compaction()", claim,
                               error);
}

bool catalog_rest_compaction(GbCatalog *catalog, int64_t dataset_id, GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.rest_compaction($1)",
                           PARAMS(param_bigint(dataset_id)), error);
}

bool catalog_merge_policy(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                          GbMergePolicy *policy, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.merge_policy($1)",
                       PARAMS(param_bigint(dataset_id)), &result, error))
        return false;
    if (result.row_count == 0)
        return error_set(error, GB_ERROR_NOT_FOUND, "the dataset has been dropped");

    *policy = (GbMergePolicy){
        .full_events = (uint64_t)result_integer(&result, 0, 0),
        .full_bytes = (uint64_t)result_integer(&result, 0, 1),
        .least_segments = (size_t)result_integer(&result, 0, 2),
        .is_requested = result_integer(&result, 0, 3),
        .longest_span = result_integer(&result, 0, 4),
    };
    return true;
}

bool catalog_small_segments(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                            GbSmallSegments *segments, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.small_segments($1)",
                       PARAMS(param_bigint(dataset_id)), &result, error))
        return false;

    for (size_t row = 0; row < result.row_count; row++) {
        GbSmallSegment segment = {
            .id = result_integer(&result, row, 0),
            .family = result_integer(&result, row, 1),
            .row_count = (uint64_t)result_integer(&result, row, 2),
            .memory_bytes = (uint64_t)result_integer(&result, row, 3),
            .min_time = result_time(&result, row, 4),
            .max_time = result_time(&result, row, 5),
        };
        ARRAY_PUSH(arena, segments, segment);
    }
    return true;
}

bool catalog_source_segments(GbCatalog *catalog, GbArena *arena, const GbIdList *ids,
                             GbSourceSegments *segments, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.segments_to_rewrite($1)",
                       PARAMS(param_bigints(arena, ids->items, ids->count)), &result, error))
        return false;

    for (size_t row = 0; row < result.row_count; row++) {
        GbSourceSegment segment = {
            .id = result_integer(&result, row, 0),
            .parquet.key = result_string(&result, row, 1),
            .parquet.bytes = (uint64_t)result_integer(&result, row, 2),
            .parquet.sha256 = result_sha256(&result, row, 3),
            .index.offset = (uint64_t)result_integer(&result, row, 4),
            .index.length = (uint64_t)result_integer(&result, row, 5),
            .index.checksum = (uint64_t)result_integer(&result, row, 6),
            .partition = result_bytes(&result, row, 7),
        };
        ARRAY_PUSH(arena, segments, segment);
    }
    return true;
}

bool catalog_pass_over_segment(GbCatalog *catalog, int64_t segment_id, const char *reason,
                               GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.pass_over_segment($1, $2)",
                           PARAMS(param_bigint(segment_id), param_string(reason)), error);
}

bool catalog_publish_compaction(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                                const GbIdList *source_ids, const GbIdList *new_ids, GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.publish_compaction($1, $2, $3)",
                           PARAMS(param_bigint(dataset_id),
                                  param_bigints(arena, source_ids->items, source_ids->count),
                                  param_bigints(arena, new_ids->items, new_ids->count)),
                           error);
}

bool catalog_request_compaction(GbCatalog *catalog, const char *dataset, GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.request_compaction($1)",
                           PARAMS(param_string(dataset)), error);
}

bool catalog_compaction_progress(GbCatalog *catalog, GbArena *arena, const char *dataset,
                                 GbCompactionProgress *progress, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.compaction_progress($1)",
                       PARAMS(param_string(dataset)), &result, error))
        return false;

    *progress = (GbCompactionProgress){
        .is_pending = result_integer(&result, 0, 0),
        .segment_count = (uint64_t)result_integer(&result, 0, 1),
        .failure = result_string(&result, 0, 2),
        .keeper_is_running = result_integer(&result, 0, 3),
    };
    return true;
}
