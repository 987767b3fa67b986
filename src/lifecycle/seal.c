/* The protocol of a seal: claim batches, build segments of them, publish those in their place. */
#include <malloc.h>

#include "catalog/synopses.h"
#include "catalog/partitions.h"
#include "common/clock.h"
#include "common/failpoint.h"
#include "common/log.h"
#include "lifecycle/build.h"
#include "lifecycle/damage.h"
#include "lifecycle/duty.h"
#include "lifecycle/hot_rows.h"
#include "lifecycle/order.h"

typedef struct {
    const GbDutyContext *context;
    GbSealClaim claim;
    GbHotRows hot;
    GbSchema schema;
    GbSynopsisPolicy synopsis_policy;
    GbIdList segment_ids;
} Seal;

static bool seal_run(Seal *seal, GbPart rows, GbError *error)
{
    const GbDutyContext *context = seal->context;
    GbBuildSetting setting = {
        .tenant = seal->claim.tenant,
        .dataset = seal->claim.dataset,
        .policy = seal->claim.policy,
        .synopsis_policy = &seal->synopsis_policy,
        .schema = &seal->schema,
        .store = context->store,
        .io = context->io,
    };

    GbSegmentRecord segment = build_outline(&setting, context->arena, rows);
    if (!catalog_begin_segment(context->catalog, context->arena, &seal->claim, &segment, error))
        return false;
    ARRAY_PUSH(context->arena, &seal->segment_ids, segment.id);

    return failpoint("seal-building", error) &&
           build_segment(&setting, context->arena, rows, &segment, error) &&
           failpoint("seal-verified", error) &&
           catalog_describe_synopses(context->catalog, context->arena, segment.id,
                                     &segment.synopses, error) &&
           catalog_seal_segment(context->catalog, context->arena, &segment, error) &&
           failpoint("seal-sealed", error);
}

static bool publish(const Seal *seal, GbError *error)
{
    GbCatalog *catalog = seal->context->catalog;
    if (!catalog_begin(catalog, error))
        return false;

    bool swapped = catalog_publish_seal(catalog, seal->context->arena, seal->claim.dataset_id,
                                        &seal->segment_ids, &seal->hot.batch_ids, error) &&
                   failpoint("seal-publishing", error);
    return catalog_finish(catalog, swapped, error) && failpoint("seal-published", error);
}

static bool read_whole_batches(Seal *seal, GbError *error)
{
    const GbDutyContext *context = seal->context;
    if (hot_rows_read(context->catalog, context->arena, &seal->claim, &seal->hot, error))
        return true;

    hot_rows_release(&seal->hot);
    return error->kind == GB_ERROR_CORRUPT &&
           damage_set_aside(context, seal->claim.dataset_id, error) &&
           hot_rows_read(context->catalog, context->arena, &seal->claim, &seal->hot, error);
}

static bool seal_claimed(Seal *seal, GbError *error)
{
    GbCatalog *catalog = seal->context->catalog;
    GbArena *arena = seal->context->arena;
    int64_t dataset_id = seal->claim.dataset_id;
    if (!failpoint("seal-claimed", error) || !read_whole_batches(seal, error) ||
        !catalog_synopsis_policy(catalog, arena, dataset_id, seal->claim.policy.version,
                                 &seal->synopsis_policy, error) ||
        !schema_load(&seal->schema, catalog, dataset_id, error))
        return false;

    GbKeyPolicy keys;
    if (!catalog_key_policy(catalog, arena, dataset_id, seal->claim.policy.version, &keys, error))
        return false;

    /* There may be none: another keeper can empty the hot tail before the claim. */
    GbParts parts = order_into_segments(arena, &keys, seal->hot.rows.items, seal->hot.rows.count);
    for (size_t i = 0; i < parts.count; i++) {
        if (!seal_run(seal, parts.items[i], error))
            return false;
    }
    return publish(seal, error);
}

bool seal_round(const GbDutyContext *context, bool *has_more, GbError *error)
{
    Seal seal = {.context = context};
    if (!catalog_claim_seal(context->catalog, context->arena, &seal.claim, error))
        return false;
    if (seal.claim.dataset_id == 0)
        return true;

    int64_t started_at = clock_monotonic();
    bool sealed = seal_claimed(&seal, error);
    if (sealed) {
        log_info("sealed %zu events of %s.%s in %.2f s", seal.hot.rows.count, seal.claim.tenant,
                 seal.claim.dataset, (double)(clock_monotonic() - started_at) / GB_SECOND);
    } else {
        /* If this cannot be recorded either, the next claim finds the seal abandoned. */
        GbError ignored;
        catalog_fail_seal(context->catalog, seal.claim.dataset_id, error->message, &ignored);
        error_prefix(error, "%s.%s", seal.claim.tenant, seal.claim.dataset);
    }

    hot_rows_release(&seal.hot);
    schema_clear(&seal.schema);
    malloc_trim(0);
    *has_more = true;
    return sealed;
}
