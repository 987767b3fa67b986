#include "catalog/synopses.h"

bool catalog_describe_synopses(GbCatalog *catalog, GbArena *arena, int64_t segment_id,
                               const GbSynopses *synopses, GbError *error)
{
    GbParamArray paths = param_array_start(arena, GB_SQL_TEXT);
    GbParamArray roles = param_array_start(arena, GB_SQL_TEXT);
    GbParamArray kinds = param_array_start(arena, GB_SQL_TEXT);
    GbParamArray reasons = param_array_start(arena, GB_SQL_TEXT);
    GbParamArray profiles = param_array_start(arena, GB_SQL_TEXT);
    GbParamArray bytes = param_array_start(arena, GB_SQL_BIGINT);
    GbParamArray mergeable_bytes = param_array_start(arena, GB_SQL_BIGINT);

    for (size_t i = 0; i < synopses->summary_count; i++) {
        const GbSynopsisReport *report = &synopses->reports[i];
        param_array_add(&paths, param_text(synopses->summaries[i].path));
        param_array_add(&roles, param_string(field_role_name(report->role)));
        param_array_add(&kinds, param_string(report->kinds));
        param_array_add(&reasons, param_string(report->reason));
        param_array_add(&profiles, param_string(report->profile));
        param_array_add(&bytes, param_bigint((int64_t)report->bytes));
        param_array_add(&mergeable_bytes, param_bigint((int64_t)report->mergeable_bytes));
    }

    GbParams params = PARAMS(param_bigint(segment_id), param_array(&paths), param_array(&roles),
                             param_array(&kinds), param_array(&reasons), param_array(&profiles),
                             param_array(&bytes), param_array(&mergeable_bytes));
    return catalog_execute(
        catalog, "SELECT gobble.describe_synopses($1, $2, $3, $4, $5, $6, $7, $8)", params, error);
}

static bool read_members(GbCatalog *catalog, GbArena *arena, GbGroupClaim *claim, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.summaries_to_merge($1)",
                       PARAMS(param_bigint(claim->record.id)), &result, error))
        return false;

    GbFieldSummary *summaries = ARENA_ARRAY(arena, GbFieldSummary, result.row_count);
    for (size_t row = 0; row < result.row_count; row++) {
        int64_t id = result_integer(&result, row, 0);
        if (row == 0 || id != result_integer(&result, row - 1, 0)) {
            GbSegmentRef member = {
                .id = id,
                .synopsis_key = result_string(&result, row, 1),
                .row_count = (uint64_t)result_integer(&result, row, 2),
                .block_count = (uint64_t)result_integer(&result, row, 3),
                .summaries = &summaries[row],
            };
            ARRAY_PUSH(arena, &claim->members, member);
        }

        summaries[row] =
            (GbFieldSummary){result_bytes(&result, row, 4), result_bytes(&result, row, 5)};
        claim->members.items[claim->members.count - 1].summary_count++;
    }
    return true;
}

bool catalog_claim_group(GbCatalog *catalog, GbArena *arena, GbGroupClaim *claim, GbError *error)
{
    *claim = (GbGroupClaim){0};
    GbResult claimed;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.claim_group()", NO_PARAMS, &claimed,
                       error))
        return false;
    if (claimed.row_count == 0)
        return true;

    claim->record = (GbGroupRecord){result_integer(&claimed, 0, 0), result_string(&claimed, 0, 1)};
    return read_members(catalog, arena, claim, error);
}

bool catalog_publish_group(GbCatalog *catalog, GbArena *arena, int64_t id, const GbGroup *group,
                           GbError *error)
{
    GbParamArray segment_ids = param_array_start(arena, GB_SQL_BIGINT);
    GbParamArray paths = param_array_start(arena, GB_SQL_TEXT);
    GbParamArray summaries = param_array_start(arena, GB_SQL_BYTEA);
    for (size_t i = 0; i < group->summaries.count; i++) {
        const GbRevisedSummary *revised = &group->summaries.items[i];
        GbBytes summary = revised->summary.summary;
        param_array_add(&segment_ids, param_bigint(revised->segment_id));
        param_array_add(&paths, param_text(revised->summary.path));
        param_array_add(&summaries, param_bytea(summary.data, summary.length));
    }

    GbSha256 sha256 = hash_sha256(group->object);
    GbParams params = PARAMS(param_bigint(id), param_bigint((int64_t)group->object.length),
                             param_bytea(&sha256, sizeof(sha256)), param_array(&segment_ids),
                             param_array(&paths), param_array(&summaries));
    return catalog_execute(catalog, "SELECT gobble.publish_group($1, $2, $3, $4, $5, $6)", params,
                           error);
}

bool catalog_request_merge(GbCatalog *catalog, GbArena *arena, const char *dataset,
                           bool *is_pending, GbError *error)
{
    return catalog_query_boolean(catalog, arena, "SELECT gobble.request_merge($1)",
                                 PARAMS(param_string(dataset)), is_pending, error);
}
