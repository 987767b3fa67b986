#include "catalog/batches.h"

GbCountParams catalog_count_params(GbArena *arena, const GbKindCounts *list)
{
    if (!list)
        return (GbCountParams){0};

    GbParamArray fields = param_array_start(arena, GB_SQL_INTEGER);
    GbParamArray kinds = param_array_start(arena, GB_SQL_INTEGER);
    GbParamArray counts = param_array_start(arena, GB_SQL_INTEGER);
    for (size_t i = 0; i < list->count; i++) {
        param_array_add(&fields, param_integer(list->items[i].field_id));
        param_array_add(&kinds, param_integer(list->items[i].kind));
        param_array_add(&counts, param_integer(list->items[i].count));
    }
    return (GbCountParams){param_array(&fields), param_array(&kinds), param_array(&counts)};
}

bool catalog_open_dataset(GbCatalog *catalog, GbArena *arena, int64_t tenant_id, const char *name,
                          int64_t *dataset_id, int64_t *revision, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.open_dataset($1, $2)",
                       PARAMS(param_bigint(tenant_id), param_string(name)), &result, error))
        return false;

    *dataset_id = result_integer(&result, 0, 0);
    *revision = result_integer(&result, 0, 1);
    return true;
}

bool catalog_hot_bytes(GbCatalog *catalog, GbArena *arena, int64_t dataset_id, uint64_t *bytes,
                       GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT gobble.hot_bytes($1)",
                       PARAMS(param_bigint(dataset_id)), &result, error))
        return false;

    *bytes = (uint64_t)result_integer(&result, 0, 0);
    return true;
}

bool catalog_store_batch(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                         const GbBatch *batch, int64_t ingest_time, const GbKindCounts *counts,
                         int64_t *first_event_id, GbError *error)
{
    GbCountParams tally = catalog_count_params(arena, counts);
    GbParams params =
        PARAMS(param_bigint(dataset_id), param_bytea(batch->blob.data, batch->blob.length),
               param_bytea(&batch->hash, sizeof(batch->hash)),
               param_bigint((int64_t)batch->event_count), param_time(batch->min_time),
               param_time(batch->max_time), param_bigint((int64_t)batch->memory_bytes),
               param_time(ingest_time), tally.fields, tally.kinds, tally.counts);

    return catalog_query_integer(catalog, arena,
                       "SELECT gobble.store_batch($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)",
                       params, first_event_id, error);
}

bool catalog_set_counts(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                        int64_t first_event_id, const GbKindCounts *counts, GbError *error)
{
    GbCountParams tally = catalog_count_params(arena, counts);
    return catalog_execute(catalog, "SELECT gobble.set_tally($1, $2, $3, $4, $5)",
                           PARAMS(param_bigint(dataset_id), param_bigint(first_event_id),
                                  tally.fields, tally.kinds, tally.counts),
                           error);
}

static bool query_receipt(GbCatalog *catalog, GbArena *arena, const char *sql, GbParams params,
                          GbReceipt *receipt, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, sql, params, &result, error))
        return false;

    *receipt = (GbReceipt){.exists = result.row_count > 0};
    if (receipt->exists) {
        GbBytes hash = result_bytes(&result, 0, 0);
        memcpy(&receipt->body_hash, hash.data, GB_MIN(hash.length, sizeof(receipt->body_hash)));
        receipt->reply = result_bytes(&result, 0, 1);
    }
    return true;
}

bool catalog_find_receipt(GbCatalog *catalog, GbArena *arena, int64_t dataset_id, const char *key,
                          GbReceipt *receipt, GbError *error)
{
    GbSha256 key_hash = hash_sha256(bytes_of(key));
    return query_receipt(catalog, arena, "SELECT * FROM gobble.find_idempotency_key($1, $2)",
                         PARAMS(param_bigint(dataset_id), param_bytea(&key_hash, sizeof(key_hash))),
                         receipt, error);
}

bool catalog_take_key(GbCatalog *catalog, GbArena *arena, int64_t dataset_id, const char *key,
                      const GbReceipt *receipt, GbReceipt *earlier, GbError *error)
{
    GbSha256 key_hash = hash_sha256(bytes_of(key));
    GbParams params = PARAMS(param_bigint(dataset_id), param_bytea(&key_hash, sizeof(key_hash)),
                             param_bytea(&receipt->body_hash, sizeof(receipt->body_hash)),
                             param_bytea(receipt->reply.data, receipt->reply.length));
    return query_receipt(catalog, arena,
                         "SELECT * FROM gobble.take_idempotency_key($1, $2, $3, $4)", params,
                         earlier, error);
}

static bool query_batches(GbCatalog *catalog, GbArena *arena, const char *sql, GbParams params,
                          GbStoredBatches *batches, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, sql, params, &result, error))
        return false;

    for (size_t row = 0; row < result.row_count; row++) {
        GbStoredBatch batch = {
            .first_event_id = result_integer(&result, row, 0),
            .ingest_time = result_time(&result, row, 1),
            .blob = result_bytes(&result, row, 2),
        };
        ARRAY_PUSH(arena, batches, batch);
    }
    return true;
}

bool catalog_read_batches(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                          const int64_t *first_ids, size_t count, GbStoredBatches *batches,
                          GbError *error)
{
    return query_batches(catalog, arena,
                         "SELECT first_event_id, ingest_time, blob FROM gobble.batch "
                         "WHERE dataset_id = $1 AND first_event_id = ANY ($2) ORDER BY 1",
                         PARAMS(param_bigint(dataset_id), param_bigints(arena, first_ids, count)),
                         batches, error);
}

bool catalog_read_batches_needing_schema(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                                         GbStoredBatches *batches, GbError *error)
{
    return query_batches(catalog, arena, "SELECT * FROM gobble.batches_needing_schema($1)",
                         PARAMS(param_bigint(dataset_id)), batches, error);
}

bool catalog_unmarked_batches(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                              GbIdList *first_ids, GbError *error)
{
    return catalog_query_ids(
        catalog, arena,
        "SELECT first_event_id FROM gobble.batch WHERE dataset_id = $1 AND damage IS NULL",
        PARAMS(param_bigint(dataset_id)), first_ids, error);
}

bool catalog_mark_damaged(GbCatalog *catalog, int64_t dataset_id, int64_t first_event_id,
                          const char *reason, GbError *error)
{
    return catalog_execute(
        catalog, "SELECT gobble.mark_damaged($1, $2, $3)",
        PARAMS(param_bigint(dataset_id), param_bigint(first_event_id), param_string(reason)),
        error);
}
