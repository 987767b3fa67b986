/*
 * Applying actions and rolling them back: sql/optimizer/actions.sql and sql/optimizer/relayout.sql
 * explain it.
 */
#pragma once

#include "catalog/seals.h"

/* A published segment that is to be laid out again. */
typedef struct {
    int64_t id;
    uint64_t row_count;
    uint64_t memory_bytes;
    int64_t min_time;
    int64_t max_time;
    bool is_partitioned;
    bool is_resized; /* the policy has had another size of segment since it was built */
} GbLaidSegment;

typedef GB_ARRAY(GbLaidSegment) GbLaidSegments;

/* For a statement on a dataset's id that gives rows of gobble.laid_segment. Appends them. */
bool catalog_query_laid(GbCatalog *catalog, GbArena *arena, const char *sql, int64_t dataset_id,
                        GbLaidSegments *segments, GbError *error);

/* In a transaction. It keeps the claim only if there are segments, which come newest first. */
bool catalog_claim_relayout(GbCatalog *catalog, GbArena *arena, GbSealClaim *claim,
                            GbLaidSegments *segments, GbError *error);

/* Ends the claim, as catalog_fail_claim does. */
bool catalog_publish_relayout(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                              const GbIdList *source_ids, const GbIdList *new_ids, GbError *error);

typedef struct {
    const char *dataset;
    const char *state;
    double share;        /* of the rewriting that is done */
    const char *failure; /* or NULL */
    bool keeper_is_running;
} GbActionProgress;

/* As a tenant. Each does all of the actions or none, and returns before segments are rewritten. */
bool catalog_apply(GbCatalog *catalog, GbArena *arena, const GbIdList *ids, bool old_segments,
                   GbError *error);
bool catalog_rollback(GbCatalog *catalog, GbArena *arena, const GbIdList *ids, GbError *error);
bool catalog_action_progress(GbCatalog *catalog, GbArena *arena, int64_t id,
                             GbActionProgress *progress, GbError *error);

typedef struct {
    bool is_pending;
    const char *verdict;
    const char *failure; /* or NULL */
    bool keeper_is_running;
} GbAdviceProgress;

bool catalog_request_advice(GbCatalog *catalog, const char *dataset, GbError *error);
bool catalog_advice_progress(GbCatalog *catalog, GbArena *arena, const char *dataset,
                             GbAdviceProgress *progress, GbError *error);

/* Rows of text: the id, kind, summary, change, evidence and expectation of each. */
bool catalog_recommendations(GbCatalog *catalog, GbArena *arena, const char *dataset,
                             GbResult *result, GbError *error);
