/* Deleting what nothing needs, as the keeper does by itself and `gobble gc` does at once. */
#pragma once

#include "catalog/collection.h"
#include "lifecycle/duty.h"

typedef struct {
    GbCollectionScope scope;
    bool is_dry_run;

    /* Told of each segment, group, orphan or upload that goes, or would. Only
     * collect_retired can do without it. */
    void (*on_deleted)(void *context, const char *key, uint64_t bytes, const char *reason);
    void *context;
} GbCollection;

/* Some of the segments and groups that the catalog has retired; in a dry run, all. */
bool collect_retired(const GbDutyContext *context, const GbCollection *collection, bool *has_more,
                     GbError *error);

/* Lists the whole store, for objects and uploads of our own that the catalog does not know. */
bool collect_orphans(const GbDutyContext *context, const GbCollection *collection, GbError *error);
