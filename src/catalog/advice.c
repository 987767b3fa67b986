#include "catalog/advice.h"

#include "query/protocol.h"

/* The years 1 and 9999, within which a time is safe to send and to subtract. */
#define EARLIEST_TIME INT64_C(-62135596800000000)
#define LATEST_TIME INT64_C(253402300800000000)

bool catalog_claim_advice(GbCatalog *catalog, GbArena *arena, int64_t *dataset_id, bool *is_claimed,
                          GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.claim_advice()", NO_PARAMS, &result,
                       error))
        return false;

    *dataset_id = result_integer(&result, 0, 0);
    *is_claimed = result_integer(&result, 0, 1);
    return true;
}

static void take_terms(GbArena *arena, const GbResult *result, size_t row, GbWorkload *workload)
{
    (void)arena;
    workload->policy_version = (int32_t)result_integer(result, row, 0);
    workload->basis = result_string(result, row, 1);
    workload->advice_runs = (uint64_t)result_integer(result, row, 2);
    workload->row_count = (uint64_t)result_integer(result, row, 3);
    workload->segment_count = (uint64_t)result_integer(result, row, 4);
    workload->stored_bytes = (uint64_t)result_integer(result, row, 5);
    workload->span = (GbTimeSpan){result_time(result, row, 6), result_time(result, row, 7)};
    workload->storage_allowance = result_double(result, row, 8);
    workload->is_seasoned = result_integer(result, row, 9);
}

static void take_example(GbArena *arena, const GbResult *result, size_t row, GbWorkload *workload)
{
    GbCursor cursor = cursor_over(result_bytes(result, row, 9));
    GbQuery example = query_decode(arena, &cursor);
    if (!cursor_finished(&cursor))
        return;

    const char *key = result_string(result, row, 0);
    size_t count = workload->patterns.count;
    if (count == 0 || strcmp(workload->patterns.items[count - 1].key, key) != 0) {
        GbQueryPattern pattern = {
            .key = key,
            .is_frequent = result_integer(result, row, 1),
            .runs = (uint64_t)result_integer(result, row, 2),
            .daily_runs = result_double(result, row, 3),
            .bytes_read = result_double(result, row, 4),
            .rows_matched = result_double(result, row, 5),
            .blocks_matched = result_double(result, row, 6),
            .skips = result_double(result, row, 7),
            .miss_share = result_double(result, row, 8),
        };
        ARRAY_PUSH(arena, &workload->patterns, pattern);
    }

    GbQueryPattern *latest = &workload->patterns.items[workload->patterns.count - 1];
    ARRAY_PUSH(arena, &latest->examples, example);
    ARRAY_PUSH(arena, &latest->example_weights, result_double(result, row, 10));
    latest->sampled_runs += result_double(result, row, 10);
}

static void take_field(GbArena *arena, const GbResult *result, size_t row, GbWorkload *workload)
{
    GbStoredField field = {
        .path = result_bytes(result, row, 0),
        .role = field_role_named(result_bytes(result, row, 1)),
        .is_column = result_integer(result, row, 2),
        .occurrences = (uint64_t)result_integer(result, row, 3),
        .synopsis_bytes = (uint64_t)result_integer(result, row, 4),
        .distinct = result_double(result, row, 5),
        .is_read = result_integer(result, row, 6),
        .is_filtered = result_integer(result, row, 7),
    };
    ARRAY_PUSH(arena, &workload->fields, field);
}

static void take_unused(GbArena *arena, const GbResult *result, size_t row, GbWorkload *workload)
{
    if (row == 0 || result_integer(result, row, 0) != result_integer(result, row - 1, 0)) {
        GbUnusedAction action = {
            .id = result_integer(result, row, 0),
            .kind = result_string(result, row, 1),
            .way_back = result_string(result, row, 2),
            .needs_rewriting = result_integer(result, row, 3),
        };
        ARRAY_PUSH(arena, &workload->unused, action);
    }
    ARRAY_PUSH(arena, &workload->unused.items[workload->unused.count - 1].slots,
               result_bytes(result, row, 4));
}

bool catalog_workload(GbCatalog *catalog, GbArena *arena, int64_t dataset_id, GbWorkload *workload,
                      GbError *error)
{
    static const struct {
        const char *sql;
        void (*take)(GbArena *arena, const GbResult *result, size_t row, GbWorkload *workload);
    } parts[] = {
        {"SELECT * FROM gobble.advice_terms($1)", take_terms},
        {"SELECT * FROM gobble.patterns_to_study($1)", take_example},
        {"SELECT * FROM gobble.fields_to_study($1)", take_field},
        {"SELECT * FROM gobble.actions_to_withdraw($1)", take_unused},
    };

    *workload = (GbWorkload){.dataset_id = dataset_id};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        GbResult result;
        if (!catalog_query(catalog, arena, parts[i].sql, PARAMS(param_bigint(dataset_id)), &result,
                           error))
            return false;
        for (size_t row = 0; row < result.row_count; row++)
            parts[i].take(arena, &result, row, workload);
    }
    return workload->policy_version > 0 ||
           error_set(error, GB_ERROR_NOT_FOUND, "the dataset has been dropped");
}

bool catalog_segments_to_sample(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                                GbLaidSegments *segments, GbError *error)
{
    return catalog_query_laid(catalog, arena, "SELECT * FROM gobble.segments_to_sample($1)",
                              dataset_id, segments, error);
}

static GbParam bounded_time(int64_t time)
{
    return param_time(GB_MAX(GB_MIN(time, LATEST_TIME), EARLIEST_TIME));
}

bool catalog_rows_between(GbCatalog *catalog, GbArena *arena, int64_t dataset_id, GbTimeSpan span,
                          int64_t *rows, GbError *error)
{
    GbParams params =
        PARAMS(param_bigint(dataset_id), bounded_time(span.first), bounded_time(span.last));
    return catalog_query_integer(catalog, arena, "SELECT gobble.rows_between($1, $2, $3)", params,
                                 rows, error);
}

static bool list_advice(GbCatalog *catalog, GbArena *arena, const GbWorkload *workload,
                        const GbAdvice *advice, GbError *error)
{
    GbParam dataset = param_bigint(workload->dataset_id);
    bool is_current = false;
    if (!catalog_query_boolean(catalog, arena, "SELECT gobble.hold_advice($1, $2)",
                               PARAMS(dataset, param_integer(workload->policy_version)),
                               &is_current, error))
        return false;
    if (!is_current)
        return true;

    GbIdList ids = {0};
    for (size_t i = 0; i < advice->recommendations.count; i++) {
        const GbRecommendation *next = &advice->recommendations.items[i];
        GbParams params = PARAMS(dataset, param_string(next->kind), param_string(next->summary),
                                 param_string(next->change), param_bigint(next->withdraws),
                                 param_string(next->expected), param_string(next->tried));
        if (!catalog_query_ids(
                catalog, arena,
                "SELECT gobble.recommend($1, $2, $3, $4::jsonb, $5, $6::jsonb, $7::jsonb)", params,
                &ids, error))
            return false;
    }

    GbParams params = PARAMS(dataset, param_bigints(arena, ids.items, ids.count),
                             param_optional_string(workload->basis), param_string(advice->verdict));
    return catalog_execute(catalog, "SELECT gobble.finish_advice($1, $2, $3, $4)", params, error);
}

bool catalog_give_advice(GbCatalog *catalog, GbArena *arena, const GbWorkload *workload,
                         const GbAdvice *advice, GbError *error)
{
    return catalog_begin(catalog, error) &&
           catalog_finish(catalog, list_advice(catalog, arena, workload, advice, error), error);
}

bool catalog_fail_advice(GbCatalog *catalog, int64_t dataset_id, const char *reason, GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.fail_advice($1, $2)",
                           PARAMS(param_bigint(dataset_id), param_string(reason)), error);
}
