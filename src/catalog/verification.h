/*
 * What the catalog says that the store holds, as the keeper: sql/lifecycle/verification.sql
 * explains it.
 */
#pragma once

#include "catalog/compaction.h"

typedef struct {
    int64_t id;
    const char *tenant;
    const char *name;
    uint64_t segment_count;
    bool sums_hold;
} GbCheckedDataset;

typedef GB_ARRAY(GbCheckedDataset) GbCheckedDatasets;

/* With NULL for `name`, those of every tenant. */
bool catalog_datasets_to_verify(GbCatalog *catalog, GbArena *arena, const char *tenant,
                                const char *name, GbCheckedDatasets *datasets, GbError *error);

typedef enum {
    GB_PART_BATCH = 'b',
    GB_PART_SEGMENT = 's',
    GB_PART_GROUP = 'g',
} GbCheckedKind;

typedef struct {
    GbCheckedKind kind;
    int64_t id; /* of a batch, that of its first event */
    uint64_t row_count;
    int64_t min_time;
    int64_t max_time;
    GbObjectRecord object; /* of a segment its synopses; of a batch only the hash */
} GbCheckedPart;

typedef GB_ARRAY(GbCheckedPart) GbCheckedParts;

bool catalog_parts_to_verify(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                             GbCheckedParts *parts, GbError *error);

typedef struct {
    GbBytes path;
    uint64_t count;
} GbCountedValues;

typedef struct {
    GbSegmentRef segment; /* its counts, times and summaries */
    bool is_in_time_order;
    const char *record_key; /* NULL until it is journaled */
    GbRuns stamped_ids;
    GB_ARRAY(GbCountedValues) values;
} GbSegmentClaims;

/* They are incomplete if the segment has been deleted meanwhile. */
bool catalog_segment_claims(GbCatalog *catalog, GbArena *arena, const GbCheckedPart *part,
                            GbSegmentClaims *claims, GbError *error);

/* Each is NULL, or says what is wrong. */
typedef struct {
    const char *parquet;
    const char *synopses;
    const char *record;
} GbSegmentFaults;

/* These have the keeper rebuild what it can. Findings mean nothing unless `is_published`. */
bool catalog_note_verdict(GbCatalog *catalog, GbArena *arena, int64_t segment_id,
                          GbSegmentFaults faults, bool *is_published, GbError *error);
bool catalog_note_damaged_group(GbCatalog *catalog, GbArena *arena, int64_t group_id,
                                bool *is_published, GbError *error);

/* The key of the dataset's state in the journal, or NULL. A damaged one is written again. */
bool catalog_state_to_verify(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                             bool is_damaged, const char **key, GbError *error);
