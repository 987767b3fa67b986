#include "lifecycle/duties/damage.h"

#include <inttypes.h>

#include "catalog/batches.h"
#include "common/log.h"

/* PostgreSQL may find the damage first, by a page's checksum. */
static bool check_batch(GbCatalog *catalog, int64_t dataset_id, int64_t first_id, GbError *error)
{
    GbArena *arena = arena_create();
    GbStoredBatches found = {0};
    bool is_whole = catalog_read_batches(catalog, arena, dataset_id, &first_id, 1, &found, error) &&
                    (found.count == 0 || batch_decode(arena, found.items[0].blob, error));
    arena_destroy(arena);
    return is_whole;
}

bool damage_set_aside(const GbDutyContext *context, int64_t dataset_id, GbError *error)
{
    GbCatalog *catalog = context->catalog;
    GbIdList first_ids = {0};
    if (!catalog_unmarked_batches(catalog, context->arena, dataset_id, &first_ids, error))
        return false;

    for (size_t i = 0; i < first_ids.count; i++) {
        int64_t first_id = first_ids.items[i];
        if (context->io->canceled)
            return error_set(error, GB_ERROR_CANCELED, "the keeper is stopping");
        if (check_batch(catalog, dataset_id, first_id, error))
            continue;
        if (error->kind != GB_ERROR_CORRUPT)
            return false;

        GbError damage = *error;
        log_failure(&damage, "setting aside the batch from event %" PRId64 " of dataset %" PRId64,
                    first_id, dataset_id);
        if (!catalog_mark_damaged(catalog, dataset_id, first_id, damage.message, error))
            return false;
    }
    return true;
}
