#include "catalog/seals.h"

#include "partition/partition.h"

bool catalog_check_store(GbCatalog *catalog, const char *store_url, GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.check_store($1)",
                           PARAMS(param_string(store_url)), error);
}

bool catalog_query_claim(GbCatalog *catalog, GbArena *arena, const char *sql, GbSealClaim *claim,
                         GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, sql, NO_PARAMS, &result, error))
        return false;

    *claim = (GbSealClaim){0};
    if (result.row_count == 0)
        return true;

    claim->dataset_id = result_integer(&result, 0, 0);
    claim->tenant = result_string(&result, 0, 1);
    claim->dataset = result_string(&result, 0, 2);
    claim->policy_version = (int32_t)result_integer(&result, 0, 3);
    claim->seal_bytes = (size_t)result_integer(&result, 0, 4);
    return true;
}

bool catalog_claim_seal(GbCatalog *catalog, GbArena *arena, GbSealClaim *claim, GbError *error)
{
    return catalog_query_claim(catalog, arena, "SELECT * FROM gobble.claim_seal()", claim, error);
}

bool catalog_batches_to_seal(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                             GbIdList *first_ids, GbError *error)
{
    return catalog_query_ids(catalog, arena, "SELECT * FROM gobble.batches_to_seal($1)",
                             PARAMS(param_bigint(dataset_id)), first_ids, error);
}

bool catalog_begin_segment(GbCatalog *catalog, GbArena *arena, const GbSealClaim *claim,
                           GbSegmentRecord *segment, GbError *error)
{
    const char *partition = partition_json(arena, segment->partition);
    GbParams params = PARAMS(param_bigint(claim->dataset_id), param_integer(claim->policy_version),
                             param_bigint((int64_t)segment->row_count),
                             param_bigint((int64_t)segment->block_count),
                             param_time(segment->min_time), param_time(segment->max_time),
                             param_bytea(segment->partition.data, segment->partition.length),
                             param_optional_string(partition));

    GbResult result;
    if (!catalog_query(catalog, arena,
                       "SELECT * FROM gobble.begin_segment($1, $2, $3, $4, $5, $6, $7, $8)", params,
                       &result, error))
        return false;

    segment->id = result_integer(&result, 0, 0);
    segment->parquet.key = result_string(&result, 0, 1);
    segment->synopsis.key = result_string(&result, 0, 2);
    return true;
}

GbSummaryParams catalog_summary_params(GbArena *arena, const GbSynopses *synopses)
{
    GbParamArray paths = param_array_start(arena, GB_SQL_TEXT);
    GbParamArray summaries = param_array_start(arena, GB_SQL_BYTEA);
    for (size_t i = 0; i < synopses->summary_count; i++) {
        GbFieldSummary field = synopses->summaries[i];
        param_array_add(&paths, param_text(field.path));
        param_array_add(&summaries, param_bytea(field.summary.data, field.summary.length));
    }
    return (GbSummaryParams){param_array(&paths), param_array(&summaries)};
}

bool catalog_seal_segment(GbCatalog *catalog, GbArena *arena, const GbSegmentRecord *segment,
                          GbError *error)
{
    GbParamArray field_ids = param_array_start(arena, GB_SQL_INTEGER);
    GbParamArray value_counts = param_array_start(arena, GB_SQL_BIGINT);
    GbParamArray column_bytes = param_array_start(arena, GB_SQL_BIGINT);
    for (size_t i = 0; i < segment->statistics.count; i++) {
        GbFieldStatistics field = segment->statistics.items[i];
        param_array_add(&field_ids, param_integer(field.field_id));
        param_array_add(&value_counts, param_bigint((int64_t)field.value_count));
        param_array_add(&column_bytes, param_bigint((int64_t)field.column_bytes));
    }

    GbSummaryParams summaries = catalog_summary_params(arena, &segment->synopses);
    GbCountParams tally = catalog_count_params(arena, &segment->kind_counts);
    GbParams params = PARAMS(
        param_bigint(segment->id), param_bigint((int64_t)segment->parquet.bytes),
        param_bytea(&segment->parquet.sha256, GB_SHA256_SIZE),
        param_bigint((int64_t)segment->synopsis.bytes),
        param_bytea(&segment->synopsis.sha256, GB_SHA256_SIZE),
        param_bigint((int64_t)segment->index.offset), param_bigint((int64_t)segment->index.length),
        param_bigint((int64_t)segment->index.checksum), summaries.paths, summaries.contents,
        param_array(&field_ids), param_array(&value_counts), param_array(&column_bytes),
        tally.fields, tally.kinds, tally.counts, param_bigint((int64_t)segment->memory_bytes));
    return catalog_execute(
        catalog,
        "SELECT gobble.seal_segment($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, "
        "$14, $15, $16, $17)",
        params, error);
}

bool catalog_publish_seal(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                          const GbIdList *segment_ids, const GbIdList *first_ids, GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.publish_seal($1, $2, $3)",
                           PARAMS(param_bigint(dataset_id),
                                  param_bigints(arena, segment_ids->items, segment_ids->count),
                                  param_bigints(arena, first_ids->items, first_ids->count)),
                           error);
}

bool catalog_fail_claim(GbCatalog *catalog, int64_t dataset_id, const char *reason, GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.fail_claim($1, $2)",
                           PARAMS(param_bigint(dataset_id), param_string(reason)), error);
}

bool catalog_request_seal(GbCatalog *catalog, GbArena *arena, const char *dataset, int64_t *through,
                          GbError *error)
{
    return catalog_query_integer(catalog, arena, "SELECT gobble.request_seal($1)",
                                 PARAMS(param_string(dataset)), through, error);
}

bool catalog_seal_progress(GbCatalog *catalog, GbArena *arena, const char *dataset, int64_t through,
                           GbSealProgress *progress, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.seal_progress($1, $2)",
                       PARAMS(param_string(dataset), param_bigint(through)), &result, error))
        return false;

    *progress = (GbSealProgress){
        .hot_events = (uint64_t)result_integer(&result, 0, 0),
        .failure = result_string(&result, 0, 1),
        .keeper_is_running = result_integer(&result, 0, 2),
        .damage = result_string(&result, 0, 3),
    };
    return true;
}
