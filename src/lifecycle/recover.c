#include "lifecycle/recover.h"

#include "common/failpoint.h"
#include "common/intern.h"
#include "lifecycle/journal_object.h"
#include "lifecycle/objects.h"

typedef struct {
    GbDutyContext context; /* its arena and its catalog are those of one dataset */
    const GbRecoveryListener *listener;
    GbInternTable known_keys;
} Recovery;

/* Goes on past damage, having told of it. Any other failure stays one. */
static bool pass_over(const Recovery *recovery, const char *loss, GbError *error)
{
    if (!error_means_absent(error))
        return false;

    error_prefix(error, "%s", loss);
    recovery->listener->on_damage(recovery->listener->context, error->message);
    return true;
}

static bool recover_segment(const Recovery *recovery, int64_t dataset_id, const char *key,
                            GbRecoveredDataset *dataset, GbError *error)
{
    GbDutyContext own = recovery->context;
    own.arena = arena_create();

    GbBytes record;
    bool goes_on = false;
    if (journal_object_read(&own, object_sibling(own.arena, key, "record"), &record, error)) {
        goes_on = catalog_recover_segment(own.catalog, dataset_id, record, error);
        dataset->segment_count++;
    } else {
        goes_on = pass_over(recovery,
                            arena_printf(own.arena, "%s.%s lacks the events of %s",
                                         dataset->state->tenant, dataset->state->dataset, key),
                            error);
    }
    arena_destroy(own.arena);
    return goes_on;
}

static bool insert_dataset(const Recovery *recovery, GbRecoveredDataset *dataset, GbError *error)
{
    GbCatalog *catalog = recovery->context.catalog;
    GbArena *arena = recovery->context.arena;
    const GbDatasetState *state = dataset->state;
    int64_t id = 0;
    if (!catalog_recover_dataset(catalog, arena, state, &id, error))
        return false;
    dataset->was_there = id == 0;
    if (dataset->was_there)
        return true;

    for (size_t i = 0; i < state->published.count; i++) {
        if (!recover_segment(recovery, id, state->published.items[i], dataset, error))
            return false;
    }
    return catalog_finish_recovery(catalog, arena, id, state, &dataset->event_count, error) &&
           failpoint("recover-committing", error);
}

static void note_keys(Recovery *recovery, const GbObjectKeys *keys)
{
    for (size_t i = 0; i < keys->count; i++)
        intern_add(&recovery->known_keys, bytes_of(keys->items[i]));
}

static bool store_dataset(Recovery *recovery, GbRecoveredDataset *dataset, bool has_own_database,
                          GbError *error)
{
    const GbRecoveryListener *listener = recovery->listener;
    GbCatalog *catalog =
        listener->ensure_tenant(listener->context, dataset->state->tenant, has_own_database, error);
    recovery->context.catalog = catalog;
    return catalog && catalog_begin(catalog, error) &&
           catalog_finish(catalog, insert_dataset(recovery, dataset, error), error);
}

static bool recover_dataset(Recovery *recovery, GbCatalog *first, const GbStoredEntry *entry,
                            GbError *error)
{
    const GbRecoveryListener *listener = recovery->listener;
    GbDatasetState state = {0};
    arena_reset(recovery->context.arena);
    if (!journal_object_read(&recovery->context, entry->key, &state.json, error))
        return pass_over(recovery, "a dataset is left out", error);

    GbRecoveredDataset dataset = {.state = &state};
    if (!catalog_describe_state(first, recovery->context.arena, &state, error) ||
        !store_dataset(recovery, &dataset, entry->catalog > 0, error))
        return error_context(error, "%s", entry->key);

    note_keys(recovery, &state.published);
    note_keys(recovery, &state.retired);
    listener->on_dataset(listener->context, &dataset);
    return true;
}

bool recover_catalog(const GbDutyContext *context, const GbEpochChoice *epochs,
                     const GbRecoveryListener *listener, GbError *error)
{
    GbInventory inventory = {0};
    if (!inventory_take(context, epochs, &inventory, error))
        return false;

    Recovery recovery = {*context, listener, {.arena = context->arena}};
    recovery.context.arena = arena_create();
    bool recovered = true;
    for (size_t i = 0; recovered && i < inventory.states.count; i++)
        recovered = recover_dataset(&recovery, context->catalog, &inventory.states.items[i], error);
    arena_destroy(recovery.context.arena);

    for (size_t i = 0; recovered && i < inventory.segments.count; i++) {
        const char *key = inventory.segments.items[i].key;
        if (intern_find(&recovery.known_keys, bytes_of(key)) == GB_NOT_INTERNED)
            listener->on_unknown(listener->context, key);
    }
    return recovered;
}
