/*
 * The steps of a seal, which sql/lifecycle/sealing.sql explains. A claim ends with its connection.
 */
#pragma once

#include "catalog/batches.h"
#include "common/extent.h"
#include "synopsis/build.h"

/* The application name by which the catalog knows a session that may hold a claim. */
#define GB_SEALER_APPLICATION "gobble sealer"

typedef struct {
    int64_t dataset_id; /* 0 if nothing is due */
    const char *tenant;
    const char *dataset;
    int32_t policy_version;
    size_t seal_bytes;
} GbSealClaim;

typedef struct {
    const char *key;
    uint64_t bytes;
    GbSha256 sha256;
} GbObjectRecord;

typedef struct {
    int32_t field_id;
    uint64_t value_count;
    uint64_t column_bytes; /* 0 in the residual */
} GbFieldStatistics;

/* What the catalog keeps about a segment, filled in as its build goes on. */
typedef struct {
    uint64_t row_count;
    uint64_t block_count;
    const uint32_t *block_starts; /* for the build alone: each block's first row, then the end */
    int64_t min_time;
    int64_t max_time;
    GbBytes partition;

    int64_t id;
    GbObjectRecord parquet;
    GbObjectRecord synopsis;

    GbExtent index;
    GbSynopses synopses;
    GB_ARRAY(GbFieldStatistics) statistics;
    GbKindCounts kind_counts;
    uint64_t memory_bytes;
} GbSegmentRecord;

/* Fails with GB_ERROR_INVALID if this is not the catalog's store. */
bool catalog_check_store(GbCatalog *catalog, const char *store_url, GbError *error);

/* Runs a statement that gives one row of gobble.claim_terms, or none. */
bool catalog_query_claim(GbCatalog *catalog, GbArena *arena, const char *sql, GbSealClaim *claim,
                         GbError *error);

bool catalog_claim_seal(GbCatalog *catalog, GbArena *arena, GbSealClaim *claim, GbError *error);

/* The first event ids of the batches to take, rising. */
bool catalog_batches_to_seal(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                             GbIdList *first_ids, GbError *error);

/* Records the segment as BUILDING by its outline, and fills in its id and keys. */
bool catalog_begin_segment(GbCatalog *catalog, GbArena *arena, const GbSealClaim *claim,
                           GbSegmentRecord *segment, GbError *error);

/* Summaries as the two arrays that the catalog takes. */
typedef struct {
    GbParam paths;
    GbParam contents;
} GbSummaryParams;

GbSummaryParams catalog_summary_params(GbArena *arena, const GbSynopses *synopses);

/* Records all the rest, and makes it SEALED. */
bool catalog_seal_segment(GbCatalog *catalog, GbArena *arena, const GbSegmentRecord *segment,
                          GbError *error);

/* Each of these two ends the claim. Failing it touches nothing that has been published. */
bool catalog_publish_seal(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                          const GbIdList *segment_ids, const GbIdList *first_ids, GbError *error);
bool catalog_fail_claim(GbCatalog *catalog, int64_t dataset_id, const char *reason, GbError *error);

typedef struct {
    uint64_t hot_events; /* of those asked for, but for damaged ones */
    const char *failure; /* of a seal since the request, or NULL */
    bool keeper_is_running;
    const char *damage; /* says how many hot events are damaged, or NULL */
} GbSealProgress;

/* As a tenant: asks for all that is hot to be sealed, and gives the last id that this covers. */
bool catalog_request_seal(GbCatalog *catalog, GbArena *arena, const char *dataset, int64_t *through,
                          GbError *error);
bool catalog_seal_progress(GbCatalog *catalog, GbArena *arena, const char *dataset, int64_t through,
                           GbSealProgress *progress, GbError *error);
