/*
 * The steps of a compaction, which sql/lifecycle/compaction.sql explains. It builds as a seal does.
 */
#pragma once

#include "catalog/seals.h"

typedef struct {
    uint64_t full_events;
    uint64_t full_bytes; /* of memory */
    size_t least_segments;
    bool is_requested;
    int64_t longest_span; /* of event time, so that it can expire on time; 0 for any */
} GbMergePolicy;

/* One of under half the full size. */
typedef struct {
    int64_t id;
    int64_t family; /* only segments of one family may merge */
    uint64_t row_count;
    uint64_t memory_bytes;
    int64_t min_time;
    int64_t max_time;
} GbSmallSegment;

typedef GB_ARRAY(GbSmallSegment) GbSmallSegments;

/* A published segment that is to be read back. */
typedef struct {
    int64_t id;
    GbObjectRecord parquet;
    GbExtent index;
    GbBytes partition;
} GbSourceSegment;

typedef GB_ARRAY(GbSourceSegment) GbSourceSegments;

/* In a transaction, which must also hold catalog_rest_compaction if there is nothing to merge. */
bool catalog_claim_compaction(GbCatalog *catalog, GbArena *arena, GbSealClaim *claim,
                              GbError *error);
bool catalog_rest_compaction(GbCatalog *catalog, int64_t dataset_id, GbError *error);

bool catalog_merge_policy(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                          GbMergePolicy *policy, GbError *error);

/* Appends them in order of family, and then of their first times. */
bool catalog_small_segments(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                            GbSmallSegments *segments, GbError *error);

/* Appends those that are still published. */
bool catalog_source_segments(GbCatalog *catalog, GbArena *arena, const GbIdList *ids,
                             GbSourceSegments *segments, GbError *error);

/* Records why a segment cannot be read, so that compaction goes on without it. */
bool catalog_pass_over_segment(GbCatalog *catalog, int64_t segment_id, const char *reason,
                               GbError *error);

/* Ends the claim, as catalog_fail_claim does. */
bool catalog_publish_compaction(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                                const GbIdList *source_ids, const GbIdList *new_ids,
                                GbError *error);

typedef struct {
    bool is_pending;
    uint64_t segment_count;
    const char *failure; /* of a merge since the request, or NULL */
    bool keeper_is_running;
} GbCompactionProgress;

/* As a tenant: asks for all that can be merged to be merged. */
bool catalog_request_compaction(GbCatalog *catalog, const char *dataset, GbError *error);
bool catalog_compaction_progress(GbCatalog *catalog, GbArena *arena, const char *dataset,
                                 GbCompactionProgress *progress, GbError *error);
