#include "lifecycle/duties/journal.h"

#include "catalog/journal.h"
#include "common/failpoint.h"
#include "lifecycle/journal_object.h"

static bool write_record(const GbDutyContext *context, int64_t segment_id, const char *key,
                         GbError *error)
{
    GbDutyContext own = *context;
    own.arena = arena_create();

    GbBytes record;
    bool written = catalog_segment_record(own.catalog, own.arena, segment_id, &record, error) &&
                   journal_object_put(&own, key, record, error) &&
                   failpoint("journal-recorded", error) &&
                   catalog_mark_recorded(own.catalog, segment_id, error);
    arena_destroy(own.arena);
    return written;
}

/* The records come first, so that no state names a segment that has none. */
static bool write_state(const GbDutyContext *context, const GbJournalClaim *claim, GbError *error)
{
    GbResult segments;
    if (!catalog_unrecorded_segments(context->catalog, context->arena, claim, &segments, error))
        return false;

    for (size_t row = 0; row < segments.row_count; row++) {
        if (!write_record(context, result_integer(&segments, row, 0),
                          result_string(&segments, row, 1), error))
            return false;
    }
    return journal_object_put(context, claim->key, claim->state, error);
}

static bool delete_old_states(const GbDutyContext *context, const GbJournalClaim *claim,
                              GbError *error)
{
    char *keys = claim->old_keys ? arena_strdup(context->arena, claim->old_keys) : NULL;
    while (keys) {
        if (!store_delete(context->store, strsep(&keys, " "), context->io, error))
            return false;
    }
    return true;
}

static bool journal_one(const GbDutyContext *context, bool is_urgent, bool *has_more,
                        GbError *error)
{
    GbJournalClaim claim;
    if (!catalog_claim_journal(context->catalog, context->arena, is_urgent, &claim, error))
        return false;
    if (claim.dataset_id == 0)
        return true;

    *has_more = failpoint("journal-claimed", error) &&
                (!claim.state.data || write_state(context, &claim, error)) &&
                failpoint("journal-stored", error) && delete_old_states(context, &claim, error) &&
                catalog_finish_journal(context->catalog, &claim, error);

    GbError ignored;
    if (!*has_more)
        catalog_fail_journal(context->catalog, &claim, error->message, &ignored);
    return *has_more;
}

bool journal_round(const GbDutyContext *context, bool *has_more, GbError *error)
{
    return journal_one(context, false, has_more, error);
}

bool journal_urgently(const GbDutyContext *context, bool *has_more, GbError *error)
{
    return journal_one(context, true, has_more, error);
}
