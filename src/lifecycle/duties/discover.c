#include "ingest/discovery.h"
#include "lifecycle/duties/damage.h"
#include "lifecycle/duty.h"

static bool learn_batch(const GbDutyContext *context, GbSchema *schema, const GbStoredBatch *batch,
                        GbUncountedBatches *uncounted, GbError *error)
{
    GbEvents *events = batch_decode(context->arena, batch->blob, error);
    if (!events)
        return false;

    GbKindTally *tally = ARENA_NEW(context->arena, GbKindTally);
    tally->paths.arena = context->arena;
    tally_add_events(tally, events);
    ARRAY_PUSH(context->arena, uncounted, (GbUncountedBatch){batch->first_event_id, tally});

    /* The catalog's count has these events already, and may have later ones. */
    schema->limits.event_count = (uint64_t)batch->first_event_id - 1;
    return discovery_learn(schema, context->catalog, tally, error);
}

static bool discover_dataset(const GbDutyContext *context, int64_t dataset_id, bool *has_more,
                             GbError *error)
{
    GbCatalog *catalog = context->catalog;
    GbStoredBatches batches = {0};
    if (!catalog_read_batches_needing_schema(catalog, context->arena, dataset_id, &batches, error))
        return false;

    bool applied = false;
    if (batches.count == 0)
        return catalog_apply_columns(catalog, context->arena, dataset_id, &applied, error);

    GbSchema schema = {0};
    GbUncountedBatches uncounted = {0};
    bool learned = schema_load(&schema, catalog, dataset_id, error);
    for (size_t i = 0; learned && i < batches.count; i++)
        learned = learn_batch(context, &schema, &batches.items[i], &uncounted, error);

    bool saved = learned && schema_save(&schema, catalog, &uncounted, error);
    schema_clear(&schema);
    *has_more = *has_more || saved;
    return saved;
}

bool discover_round(const GbDutyContext *context, bool *has_more, GbError *error)
{
    GbIdList datasets = {0};
    if (!catalog_datasets_needing_schema(context->catalog, context->arena, &datasets, error))
        return false;

    /* One dataset's trouble must not keep the others from their columns. */
    bool succeeded = true;
    for (size_t i = 0; i < datasets.count; i++) {
        GbDutyContext own = *context;
        own.arena = arena_create();
        if (!discover_dataset(&own, datasets.items[i], has_more, error)) {
            succeeded = false;
            if (error->kind == GB_ERROR_CORRUPT)
                damage_set_aside(&own, datasets.items[i], error);
        }
        arena_destroy(own.arena);
    }
    return succeeded;
}
