#include "catalog/batches.h"

GbCountParams catalog_count_params(GbArena *arena, const GbKindCounts *list)
{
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

/* Batches side by side, as gobble.store_batches takes them. */
typedef struct {
    int64_t event_count;
    GbParamArray id_starts;
    GbParamArray blob_starts;
    GbParamArray tally_starts;
    GbParamArray needs_schema;
    GbParamArray min_times;
    GbParamArray max_times;
    GbParamArray ingest_times;
    GbParamArray memory_sizes;
    GbBuffer blobs;
    GbBuffer hashes;
    GbKindCounts counts;
} BatchColumns;

static BatchColumns start_columns(GbArena *arena)
{
    return (BatchColumns){
        .id_starts = param_array_start(arena, GB_SQL_BIGINT),
        .blob_starts = param_array_start(arena, GB_SQL_INTEGER),
        .tally_starts = param_array_start(arena, GB_SQL_INTEGER),
        .needs_schema = param_array_start(arena, GB_SQL_BOOLEAN),
        .min_times = param_array_start(arena, GB_SQL_TIMESTAMPTZ),
        .max_times = param_array_start(arena, GB_SQL_TIMESTAMPTZ),
        .ingest_times = param_array_start(arena, GB_SQL_TIMESTAMPTZ),
        .memory_sizes = param_array_start(arena, GB_SQL_BIGINT),
        .blobs.arena = arena,
        .hashes.arena = arena,
    };
}

static void mark_start(BatchColumns *columns)
{
    param_array_add(&columns->id_starts, param_bigint(columns->event_count));
    param_array_add(&columns->blob_starts, param_integer((int32_t)columns->blobs.length));
    param_array_add(&columns->tally_starts, param_integer((int32_t)columns->counts.count));
}

static void add_batch(GbArena *arena, BatchColumns *columns, const GbNewBatch *added)
{
    const GbBatch *batch = added->batch;
    mark_start(columns);
    columns->event_count += (int64_t)batch->event_count;
    param_array_add(&columns->needs_schema, param_boolean(added->needs_schema));
    param_array_add(&columns->min_times, param_time(batch->min_time));
    param_array_add(&columns->max_times, param_time(batch->max_time));
    param_array_add(&columns->ingest_times, param_time(added->ingest_time));
    param_array_add(&columns->memory_sizes, param_bigint((int64_t)batch->memory_bytes));
    buffer_append_bytes(&columns->blobs, batch->blob);
    buffer_append(&columns->hashes, &batch->hash, sizeof(batch->hash));
    for (size_t i = 0; i < added->counts.count; i++)
        ARRAY_PUSH(arena, &columns->counts, added->counts.items[i]);
}

bool catalog_store_batches(GbCatalog *catalog, int64_t dataset_id, const GbNewBatch *batches,
                           size_t count, int64_t *first_event_id, GbError *error)
{
    GbArena *arena = arena_create();
    BatchColumns columns = start_columns(arena);
    for (size_t i = 0; i < count; i++)
        add_batch(arena, &columns, &batches[i]);
    mark_start(&columns);

    GbCountParams tally = catalog_count_params(arena, &columns.counts);
    GbParams params = PARAMS(param_bigint(dataset_id), param_array(&columns.id_starts),
                             param_array(&columns.blob_starts), param_array(&columns.tally_starts),
                             param_array(&columns.needs_schema), param_array(&columns.min_times),
                             param_array(&columns.max_times), param_array(&columns.ingest_times),
                             param_array(&columns.memory_sizes),
                             param_bytea(columns.blobs.data, columns.blobs.length),
                             param_bytea(columns.hashes.data, columns.hashes.length), tally.fields,
                             tally.kinds, tally.counts);
    bool stored = catalog_query_integer(
        catalog, arena,
        "SELECT gobble.store_batches($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)",
        params, first_event_id, error);
    arena_destroy(arena);
    return stored;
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
