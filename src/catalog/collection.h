/*
 * What is to be deleted, and the catalog's own housekeeping: sql/lifecycle/collection.sql explains
 * it.
 */
#pragma once

#include "catalog/connection.h"

/* In place of a grace period: each dataset's own. */
#define GB_POLICY_GRACE INT64_C(-1)

typedef struct {
    int64_t grace;      /* or GB_POLICY_GRACE */
    const char *tenant; /* or NULL, for all */
} GbCollectionScope;

/* A segment or a group whose objects nothing needs. */
typedef struct {
    int64_t id;
    bool is_group;
    const char *key;
    uint64_t bytes;
    const char *reason;
} GbDoomed;

typedef GB_ARRAY(GbDoomed) GbDoomedList;

/* Retires the segments that are past their retention. */
bool catalog_expire_segments(GbCatalog *catalog, GbArena *arena, GbError *error);

/* Appends all that could go now, and changes nothing. */
bool catalog_collectable(GbCatalog *catalog, GbArena *arena, GbCollectionScope scope,
                         GbDoomedList *doomed, GbError *error);

/* Appends some of them, which can then never be needed again. Forget each once it is deleted. */
bool catalog_begin_deleting(GbCatalog *catalog, GbArena *arena, GbCollectionScope scope,
                            GbDoomedList *doomed, GbError *error);
bool catalog_forget_deleted(GbCatalog *catalog, const GbDoomed *deleted, GbError *error);

/* What keeps a collection from being complete for the moment. */
typedef struct {
    uint64_t unjournaled; /* segments that the journal still names */
    uint64_t workers;     /* whose caches may hold what has been deleted */
} GbCollectionLag;

bool catalog_collection_lag(GbCatalog *catalog, GbArena *arena, GbCollectionScope scope,
                            GbCollectionLag *lag, GbError *error);

/* Whether it is time for a keeper to sweep the store. Only one caller is told so. */
bool catalog_claim_sweep(GbCatalog *catalog, GbArena *arena, bool *is_due, GbError *error);

/* Appends the places, from 1, of the keys whose objects, or uploads, are ours and unneeded. */
bool catalog_find_orphans(GbCatalog *catalog, GbArena *arena, const char *tenant,
                          GbParamArray *keys, bool are_uploads, GbIdList *places, GbError *error);

/* For the metrics, once it is deleted. */
bool catalog_count_orphan(GbCatalog *catalog, const char *key, GbError *error);

/* Takes over the objects of the catalogs that this one was restored or recovered from. */
bool catalog_adopt_epochs(GbCatalog *catalog, GbError *error);

/* Removes expired idempotency keys and leases, old history, and what is left of dropped datasets.
 */
bool catalog_tidy(GbCatalog *catalog, GbError *error);
