/*
 * Reports on the synopses that a build chose, and groups: sql/datasets/synopsis.sql and
 * sql/lifecycle/groups.sql.
 */
#pragma once

#include "catalog/connection.h"
#include "synopsis/build.h"
#include "synopsis/merge.h"

/* Records the reports of a segment that is being built. */
bool catalog_describe_synopses(GbCatalog *catalog, GbArena *arena, int64_t segment_id,
                               const GbSynopses *synopses, GbError *error);

typedef struct {
    int64_t id;
    const char *key;
} GbGroupRecord;

typedef struct {
    GbGroupRecord record;
    GB_ARRAY(GbSegmentRef) members; /* with only what group_merge needs */
} GbGroupClaim;

/* The record's id is 0 if nothing is due. A claim ends with the next, or with the connection. */
bool catalog_claim_group(GbCatalog *catalog, GbArena *arena, GbGroupClaim *claim, GbError *error);

bool catalog_publish_group(GbCatalog *catalog, GbArena *arena, int64_t id, const GbGroup *group,
                           GbError *error);

/* As a tenant: calls the keeper if a merge is due, and says whether one is worth waiting for. */
bool catalog_request_merge(GbCatalog *catalog, GbArena *arena, const char *dataset,
                           bool *is_pending, GbError *error);
