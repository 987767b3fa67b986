#include "lifecycle/duties/collect.h"

#include "common/failpoint.h"
#include "lifecycle/objects.h"

static bool delete_objects(const GbDutyContext *context, const GbDoomed *doomed, GbError *error)
{
    if (doomed->is_group)
        return store_delete(context->store, doomed->key, context->io, error);

    static const char *const extensions[] = {"parquet", "synopsis", "record"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        const char *key = object_sibling(context->arena, doomed->key, extensions[i]);
        if (!store_delete(context->store, key, context->io, error))
            return false;
    }
    return true;
}

static bool delete_doomed(const GbDutyContext *context, const GbDoomed *doomed, GbError *error)
{
    return failpoint("collect-deleting", error) && delete_objects(context, doomed, error) &&
           failpoint("collect-deleted", error) &&
           catalog_forget_deleted(context->catalog, doomed, error);
}

bool collect_retired(const GbDutyContext *context, const GbCollection *collection, bool *has_more,
                     GbError *error)
{
    GbCatalog *catalog = context->catalog;
    GbDoomedList list = {0};
    if (collection->is_dry_run
            ? !catalog_collectable(catalog, context->arena, collection->scope, &list, error)
            : !catalog_begin_deleting(catalog, context->arena, collection->scope, &list, error))
        return false;

    /* One object that the store refuses to delete must not keep the others. */
    bool all_went = true;
    for (size_t i = 0; i < list.count && (all_went || error->kind == GB_ERROR_IO); i++) {
        const GbDoomed *doomed = &list.items[i];
        GbError failure;
        if (!collection->is_dry_run && !delete_doomed(context, doomed, &failure)) {
            all_went = false;
            *error = failure;
        } else if (collection->on_deleted) {
            collection->on_deleted(collection->context, doomed->key, doomed->bytes, doomed->reason);
        }
    }

    *has_more = all_went && list.count > 0 && !collection->is_dry_run;
    return all_went;
}

bool collect_round(const GbDutyContext *context, bool *has_more, GbError *error)
{
    return catalog_tidy(context->catalog, error) &&
           catalog_expire_segments(context->catalog, context->arena, error) &&
           collect_retired(context, &(GbCollection){.scope.grace = GB_POLICY_GRACE}, has_more,
                           error);
}
