#include "ingest/commit.h"

#include "common/clock.h"
#include "common/failpoint.h"
#include "common/limits.h"
#include "common/log.h"
#include "ingest/discovery.h"

/* Other gateways and SQL add to the hot tail too, so an estimate of its size lasts only so long. */
#define HOT_ESTIMATE_LIFETIME GB_SECOND

/* Past this, further batches go in another statement. */
#define STATEMENT_BYTES (4 * GB_MIB)

typedef struct {
    GbCatalog *catalog;
    GbArena *arena;
    GbDatasetMemory *dataset;
    int64_t dataset_id;
    GB_ARRAY(GbNewBatch) batches; /* of the writes that have been admitted */
    GB_ARRAY(const GbKindTally *) tallies;
    GbUncountedBatches uncounted;
} Commit;

static bool open_dataset(Commit *commit, const GbWriteRequest *request, GbError *error)
{
    int64_t revision = 0;
    if (!catalog_open_dataset(commit->catalog, commit->arena, request->tenant_id, request->dataset,
                              &commit->dataset_id, &revision, error))
        return false;

    GbDatasetMemory *dataset = commit->dataset;
    return schema_is_current(&dataset->schema, commit->dataset_id, revision) ||
           schema_load(&dataset->schema, commit->catalog, commit->dataset_id, error);
}

/* Refuses the write if the hot tail is full. An empty one takes a request of any size. */
static bool check_room(Commit *commit, GbPendingWrite *write, GbError *error)
{
    GbDatasetMemory *dataset = commit->dataset;
    uint64_t limit = dataset->schema.limits.hot_tail_bytes;
    int64_t now = clock_monotonic();

    if (dataset->hot_bytes >= limit || now - dataset->measured_at > HOT_ESTIMATE_LIFETIME) {
        if (!catalog_hot_bytes(commit->catalog, commit->arena, commit->dataset_id,
                               &dataset->hot_bytes, error))
            return false;
        for (size_t i = 0; i < commit->batches.count; i++)
            dataset->hot_bytes += commit->batches.items[i].batch->blob.length;
        dataset->measured_at = now;
    }

    if (dataset->hot_bytes >= limit) {
        error_fill(&write->error, GB_ERROR_UNAVAILABLE,
                   "the hot tail of dataset \"%s\" is full, as sealing is behind",
                   write->request->dataset);
        error_fill_hint(&write->error, "Send the events again later. `gobble status` shows the "
                                       "hot tail; the policy's hot_tail_bytes bounds it.");
    }
    return true;
}

static void replay(GbPendingWrite *write, const GbReceipt *earlier)
{
    if (memcmp(&earlier->body_hash, &write->request->body_hash, sizeof(GbSha256)) == 0) {
        write->reply = earlier->reply;
        return;
    }
    error_fill(&write->error, GB_ERROR_CONFLICT,
               "the idempotency key was already used for another body");
    error_fill_hint(&write->error, "Give each distinct request a key of its own.");
}

static bool has_expired_events(const GbWriteRequest *request, int64_t retention)
{
    for (size_t i = 0; retention > 0 && i < request->batch_count; i++) {
        if (request->batches[i]->batch.min_time < request->ingest_time - retention)
            return true;
    }
    return false;
}

static bool learn_and_reply(Commit *commit, GbPendingWrite *write, GbError *error)
{
    const GbWriteRequest *request = write->request;
    GbKindTally merged = {.paths.arena = commit->arena};
    for (size_t i = 0; request->batch_count > 1 && i < request->batch_count; i++)
        tally_add(&merged, &request->batches[i]->tally);
    const GbKindTally *tally = request->batch_count == 1 ? &request->batches[0]->tally : &merged;

    GbSchema *schema = &commit->dataset->schema;
    discovery_expect(schema, request->columns);
    if (!discovery_learn(schema, commit->catalog, tally, error))
        return false;

    GbSchemaWarnings warnings = discovery_warnings(schema, write->arena, tally);
    if (has_expired_events(request, schema->limits.retention)) {
        ARRAY_PUSH(write->arena, &warnings,
                   "some events are already past the dataset's retention; they are stored, and "
                   "will expire soon after they are sealed");
    }
    write->reply =
        request->make_reply(request->reply_context, write->arena, warnings.items, warnings.count);
    return true;
}

static void admit_batches(Commit *commit, const GbWriteRequest *request)
{
    const GbSchema *schema = &commit->dataset->schema;
    bool needs_schema = schema_has_changes(schema);

    for (size_t i = 0; i < request->batch_count; i++) {
        const GbPreparedBatch *prepared = request->batches[i];
        GbNewBatch batch = {&prepared->batch, request->ingest_time, needs_schema, {0}};
        if (!needs_schema)
            batch.counts = schema_counts(schema, commit->arena, &prepared->tally);

        ARRAY_PUSH(commit->arena, &commit->batches, batch);
        ARRAY_PUSH(commit->arena, &commit->tallies, &prepared->tally);
        commit->dataset->hot_bytes += prepared->batch.blob.length;
    }
}

static bool store_batches(Commit *commit, GbError *error)
{
    const GbNewBatch *batches = commit->batches.items;
    for (size_t start = 0, end = 0; start < commit->batches.count; start = end) {
        for (size_t bytes = 0; end < commit->batches.count && bytes < STATEMENT_BYTES; end++)
            bytes += batches[end].batch->blob.length;

        int64_t id = 0;
        if (!catalog_store_batches(commit->catalog, commit->dataset_id, batches + start,
                                   end - start, &id, error))
            return false;

        for (size_t i = start; i < end; i++) {
            if (batches[i].needs_schema)
                ARRAY_PUSH(commit->arena, &commit->uncounted,
                           (GbUncountedBatch){id, commit->tallies.items[i]});
            id += (int64_t)batches[i].batch->event_count;
        }
    }
    return true;
}

static bool admit_at_position(Commit *commit, GbPendingWrite *write, GbError *error)
{
    const GbWriteRequest *request = write->request;
    bool has_moved = !request->move_position;
    if (request->move_position &&
        !request->move_position(request->position_context, commit->catalog, commit->dataset_id,
                                &has_moved, error))
        return false;

    if (has_moved)
        admit_batches(commit, request);
    else
        error_fill(&write->error, GB_ERROR_CONFLICT,
                   "another reader has moved the source's position");
    return true;
}

/* Fails only for what fails the whole transaction. A refusal of this write is its own error. */
static bool admit_write(Commit *commit, GbPendingWrite *write, GbError *error)
{
    const char *key = write->request->idempotency_key;
    GbReceipt earlier = {0};
    if (key && !catalog_find_receipt(commit->catalog, write->arena, commit->dataset_id, key,
                                     &earlier, error))
        return false;
    if (earlier.exists) {
        replay(write, &earlier);
        return true;
    }

    if (!check_room(commit, write, error))
        return false;
    if (write->error.kind != GB_OK)
        return true;
    if (!learn_and_reply(commit, write, error))
        return false;

    /* Another gateway may have taken the key since we looked. */
    GbReceipt receipt = {.body_hash = write->request->body_hash, .reply = write->reply};
    if (key && !catalog_take_key(commit->catalog, write->arena, commit->dataset_id, key, &receipt,
                                 &earlier, error))
        return false;
    if (earlier.exists) {
        replay(write, &earlier);
        return true;
    }

    return admit_at_position(commit, write, error);
}

static bool store_writes(Commit *commit, GbPendingWrite *writes, GbError *error)
{
    if (!open_dataset(commit, writes->request, error))
        return false;

    for (GbPendingWrite *write = writes; write; write = write->next) {
        if (!admit_write(commit, write, error))
            return false;
    }
    return store_batches(commit, error) && failpoint("ingest-committing", error);
}

/* The events are safe by now, so a failure here is left to the keeper. */
static void finish_schema(Commit *commit, const char *dataset_name)
{
    GbSchema *schema = &commit->dataset->schema;
    GbError error;
    if (commit->uncounted.count == 0) {
        /* Changes without a batch came from a request that lost the race for its key. */
        if (schema_has_changes(schema))
            schema_clear(schema);
    } else if (!schema_save(schema, commit->catalog, &commit->uncounted, &error)) {
        log_failure(&error, "leaving new fields of \"%s\" to the keeper", dataset_name);
    }
}

void commit_writes(GbCatalog *catalog, GbDatasetMemory *dataset, GbPendingWrite *writes)
{
    Commit commit = {.catalog = catalog, .arena = arena_create(), .dataset = dataset};
    GbError error;

    if (catalog_begin(catalog, &error) &&
        catalog_finish(catalog, store_writes(&commit, writes, &error), &error) &&
        failpoint("ingest-committed", &error)) {
        finish_schema(&commit, writes->request->dataset);
    } else {
        schema_clear(&dataset->schema);
        for (GbPendingWrite *write = writes; write; write = write->next)
            write->error = error;
    }

    arena_destroy(commit.arena);
}
