/* Building the level above the segment. */
#include "catalog/synopses.h"
#include "common/failpoint.h"
#include "common/log.h"
#include "lifecycle/duty.h"

/* The object is not read back: its pages prove themselves, and no answer depends on it. */
static bool build_group(const GbDutyContext *context, const GbGroupClaim *claim, GbError *error)
{
    GbGroup group;
    if (!group_merge(context->arena, context->store, claim->members.items, claim->members.count,
                     claim->record.key, &group, context->io, error) ||
        !store_put(context->store, claim->record.key, group.object, context->io, error) ||
        !failpoint("group-stored", error) ||
        !catalog_publish_group(context->catalog, context->arena, claim->record.id, &group, error))
        return false;

    log_info("merged the filters of %zu segments into %s", claim->members.count, claim->record.key);
    return true;
}

bool group_round(const GbDutyContext *context, bool *has_more, GbError *error)
{
    GbGroupClaim claim;
    if (!catalog_claim_group(context->catalog, context->arena, &claim, error))
        return false;
    if (claim.record.id == 0)
        return true;

    *has_more = build_group(context, &claim, error);
    return *has_more;
}
