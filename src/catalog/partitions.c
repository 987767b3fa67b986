#include "catalog/partitions.h"

bool catalog_key_policy(GbCatalog *catalog, GbArena *arena, int64_t dataset_id, int32_t version,
                        GbKeyPolicy *policy, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.layout_keys($1, $2)",
                       PARAMS(param_bigint(dataset_id), param_integer(version)), &result, error))
        return false;

    *policy = (GbKeyPolicy){.max_partitions = 1};
    for (size_t row = 0; row < result.row_count; row++) {
        bool partitions = result_integer(&result, row, 0);
        GbLayoutKeys *keys = partitions ? &policy->partition_by : &policy->cluster_by;
        if (keys->count == GB_MAX_LAYOUT_KEYS)
            return error_set(error, GB_ERROR_UNSUPPORTED,
                             "the policy has more than %d partition or cluster keys",
                             GB_MAX_LAYOUT_KEYS);

        keys->items[keys->count++] = (GbLayoutKey){
            .path = result_bytes(&result, row, 1),
            .buckets = (uint32_t)result_integer(&result, row, 2),
        };
        policy->max_partitions = (size_t)result_integer(&result, row, 3);
    }
    return true;
}
