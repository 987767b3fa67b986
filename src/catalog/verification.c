#include "catalog/verification.h"

bool catalog_datasets_to_verify(GbCatalog *catalog, GbArena *arena, const char *tenant,
                                const char *name, GbCheckedDatasets *datasets, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.datasets_to_verify($1, $2)",
                       PARAMS(param_optional_string(tenant), param_optional_string(name)), &result,
                       error))
        return false;

    for (size_t row = 0; row < result.row_count; row++) {
        GbCheckedDataset dataset = {
            .id = result_integer(&result, row, 0),
            .tenant = result_string(&result, row, 1),
            .name = result_string(&result, row, 2),
            .segment_count = (uint64_t)result_integer(&result, row, 3),
            .sums_hold = result_integer(&result, row, 4),
        };
        ARRAY_PUSH(arena, datasets, dataset);
    }
    return true;
}

bool catalog_parts_to_verify(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                             GbCheckedParts *parts, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.parts_to_verify($1)",
                       PARAMS(param_bigint(dataset_id)), &result, error))
        return false;

    for (size_t row = 0; row < result.row_count; row++) {
        GbCheckedPart part = {
            .kind = (GbCheckedKind)result_integer(&result, row, 0),
            .id = result_integer(&result, row, 1),
            .row_count = (uint64_t)result_integer(&result, row, 2),
            .min_time = result_time(&result, row, 3),
            .max_time = result_time(&result, row, 4),
            .object.key = result_string(&result, row, 5),
            .object.bytes = (uint64_t)result_integer(&result, row, 6),
            .object.sha256 = result_sha256(&result, row, 7),
        };
        ARRAY_PUSH(arena, parts, part);
    }
    return true;
}

static bool read_summaries(GbCatalog *catalog, GbArena *arena, GbSegmentRef *segment,
                           GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.summaries_to_verify($1)",
                       PARAMS(param_bigint(segment->id)), &result, error))
        return false;

    GbFieldSummary *summaries = ARENA_ARRAY(arena, GbFieldSummary, result.row_count);
    for (size_t row = 0; row < result.row_count; row++)
        summaries[row] =
            (GbFieldSummary){result_bytes(&result, row, 0), result_bytes(&result, row, 1)};
    segment->summaries = summaries;
    segment->summary_count = result.row_count;
    return true;
}

bool catalog_segment_claims(GbCatalog *catalog, GbArena *arena, const GbCheckedPart *part,
                            GbSegmentClaims *claims, GbError *error)
{
    *claims = (GbSegmentClaims){
        .segment = {.id = part->id,
                    .row_count = part->row_count,
                    .min_time = part->min_time,
                    .max_time = part->max_time},
    };

    GbParams id = PARAMS(param_bigint(part->id));
    GbResult facts;
    GbResult counts;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.segment_to_verify($1)", id, &facts,
                       error) ||
        !catalog_query(catalog, arena, "SELECT * FROM gobble.counted_values($1)", id, &counts,
                       error) ||
        !catalog_query_runs(catalog, arena, "SELECT * FROM gobble.stamped_ids($1)", id,
                            &claims->stamped_ids, error) ||
        !read_summaries(catalog, arena, &claims->segment, error))
        return false;

    if (facts.row_count > 0) {
        claims->segment.block_count = (uint64_t)result_integer(&facts, 0, 0);
        claims->is_in_time_order = result_integer(&facts, 0, 1);
        claims->record_key = result_string(&facts, 0, 2);
    }
    for (size_t row = 0; row < counts.row_count; row++) {
        GbCountedValues values = {result_bytes(&counts, row, 0),
                                  (uint64_t)result_integer(&counts, row, 1)};
        ARRAY_PUSH(arena, &claims->values, values);
    }
    return true;
}

bool catalog_note_verdict(GbCatalog *catalog, GbArena *arena, int64_t segment_id,
                          GbSegmentFaults faults, bool *is_published, GbError *error)
{
    GbParams params = PARAMS(param_bigint(segment_id), param_optional_string(faults.parquet),
                             param_boolean(!faults.synopses), param_boolean(!faults.record));
    return catalog_query_boolean(catalog, arena, "SELECT gobble.note_verdict($1, $2, $3, $4)",
                                 params, is_published, error);
}

bool catalog_note_damaged_group(GbCatalog *catalog, GbArena *arena, int64_t group_id,
                                bool *is_published, GbError *error)
{
    return catalog_query_boolean(catalog, arena, "SELECT gobble.note_damaged_group($1)",
                                 PARAMS(param_bigint(group_id)), is_published, error);
}

bool catalog_state_to_verify(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                             bool is_damaged, const char **key, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT gobble.state_to_verify($1, $2)",
                       PARAMS(param_bigint(dataset_id), param_boolean(is_damaged)), &result, error))
        return false;

    *key = result_string(&result, 0, 0);
    return true;
}
