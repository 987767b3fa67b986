/*
 * Work on one segment at a time: sql/lifecycle/mending.sql and sql/lifecycle/purge.sql explain it.
 */
#pragma once

#include "catalog/seals.h"

typedef struct {
    int64_t segment_id;     /* 0 if there is nothing to do */
    const char *reason;     /* "purge", "retention" or "repair" */
    int64_t purge_through;  /* the number of the last delete whose events are to go */
    int64_t expired_before; /* and so are events older than this */
} GbChore;

/* In a transaction. It keeps the claim only if there is a chore. */
bool catalog_claim_chore(GbCatalog *catalog, GbArena *arena, GbSealClaim *claim, GbChore *chore,
                         GbError *error);

bool catalog_ids_to_purge(GbCatalog *catalog, GbArena *arena, const GbChore *chore, GbRuns *ids,
                          GbError *error);

/* Ends the claim, as catalog_fail_claim does. */
bool catalog_publish_chore(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                           const GbChore *chore, const GbIdList *new_ids, uint64_t left_out,
                           GbError *error);

typedef struct {
    int32_t policy_version;
    GbObjectRecord object;
    bool is_pinned;
} GbSynopsisRecipe;

bool catalog_synopsis_recipe(GbCatalog *catalog, GbArena *arena, int64_t segment_id,
                             GbSynopsisRecipe *recipe, GbError *error);

/* Ends the claim too, once the synopsis object is as it was first written. */
bool catalog_finish_repair(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                           int64_t segment_id, const GbSynopses *synopses, GbError *error);

typedef struct {
    bool is_rewriting;
    uint64_t segments;          /* that may still hold deleted events */
    const char *failure;        /* or NULL */
    const char *tags;           /* that keep such segments, or NULL */
    uint64_t objects;           /* yet to be deleted */
    uint64_t inherited_objects; /* that this catalog may not delete */
    uint64_t workers;           /* yet to clean their caches */
    bool keeper_is_running;
} GbPurgeProgress;

/* As a tenant: asks for all deleted events that are sealed to be purged. */
bool catalog_request_purge(GbCatalog *catalog, const char *dataset, GbError *error);
bool catalog_purge_progress(GbCatalog *catalog, GbArena *arena, const char *dataset,
                            GbPurgeProgress *progress, GbError *error);
