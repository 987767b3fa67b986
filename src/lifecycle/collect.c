#include "catalog/collection.h"
#include "common/failpoint.h"
#include "lifecycle/duty.h"

static bool delete_segment(const GbDutyContext *context, const GbDoomedSegment *segment,
                           GbError *error)
{
    return failpoint("collect-deleting", error) &&
           store_delete(context->store, segment->key, context->io, error) &&
           store_delete(context->store, segment->synopsis_key, context->io, error) &&
           failpoint("collect-deleted", error) &&
           catalog_finish_deleting(context->catalog, segment->id, error);
}

bool collect_round(const GbDutyContext *context, bool *has_more, GbError *error)
{
    GbDoomedSegments segments = {0};
    if (!catalog_tidy(context->catalog, error) ||
        !catalog_segments_to_delete(context->catalog, context->arena, &segments, error))
        return false;

    for (size_t i = 0; i < segments.count; i++) {
        if (!delete_segment(context, &segments.items[i], error))
            return false;
    }

    *has_more = segments.count > 0;
    return true;
}
