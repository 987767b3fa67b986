/* Finding orphans. The catalog decides what is one; its age is only a second safeguard. */
#include "common/clock.h"
#include "common/failpoint.h"
#include "common/log.h"
#include "lifecycle/duties/collect.h"
#include "lifecycle/objects.h"

/* An orphan belongs to no dataset, and so to no policy. */
#define ORPHAN_GRACE GB_HOUR

typedef struct {
    const GbDutyContext *context;
    const GbCollection *collection;
    int64_t written_by;
    GbArena *scratch;
} Sweep;

static bool discard(const Sweep *sweep, const GbListed *orphan, GbError *error)
{
    const GbCollection *collection = sweep->collection;
    if (!collection->is_dry_run &&
        (!failpoint("sweep-deleting", error) ||
         !store_discard(sweep->context->store, orphan, sweep->context->io, error) ||
         !catalog_count_orphan(sweep->context->catalog, orphan->key, error)))
        return false;

    const char *reason = orphan->upload_id ? "abandoned upload" : "orphan";
    collection->on_deleted(collection->context, orphan->key, orphan->bytes, reason);
    return true;
}

static bool sweep_kind(const Sweep *sweep, const GbListing *page, bool uploads, GbError *error)
{
    GbListing old = {0};
    GbParamArray keys = param_array_start(sweep->scratch, GB_SQL_TEXT);
    for (size_t i = 0; i < page->count; i++) {
        GbListed listed = page->items[i];
        if ((listed.upload_id != NULL) == uploads && listed.written_at <= sweep->written_by &&
            object_key_is_plain(listed.key)) {
            ARRAY_PUSH(sweep->scratch, &old, listed);
            param_array_add(&keys, param_string(listed.key));
        }
    }

    if (old.count == 0)
        return true;

    GbIdList places = {0};
    bool swept =
        catalog_find_orphans(sweep->context->catalog, sweep->scratch,
                             sweep->collection->scope.tenant, &keys, uploads, &places, error);
    for (size_t i = 0; swept && i < places.count; i++)
        swept = discard(sweep, &old.items[places.items[i] - 1], error);
    return swept;
}

static bool sweep_page(void *context, const GbListing *page, GbError *error)
{
    const Sweep *sweep = context;
    arena_reset(sweep->scratch);
    return sweep_kind(sweep, page, false, error) && sweep_kind(sweep, page, true, error);
}

bool collect_orphans(const GbDutyContext *context, const GbCollection *collection, GbError *error)
{
    int64_t grace =
        collection->scope.grace == GB_POLICY_GRACE ? ORPHAN_GRACE : collection->scope.grace;
    Sweep sweep = {context, collection, clock_now() - grace, arena_create()};
    bool swept = store_list(context->store, sweep_page, &sweep, context->io, error);
    arena_destroy(sweep.scratch);
    return swept;
}

static void log_deletion(void *context, const char *key, uint64_t bytes, const char *reason)
{
    (void)context;
    (void)bytes;
    log_info("deleted the %s %s", reason, key);
}

bool sweep_round(const GbDutyContext *context, bool *has_more, GbError *error)
{
    *has_more = false;
    bool is_due = false;
    GbCollection collection = {.scope.grace = GB_POLICY_GRACE, .on_deleted = log_deletion};
    return catalog_claim_sweep(context->catalog, context->arena, &is_due, error) &&
           (!is_due || collect_orphans(context, &collection, error));
}
