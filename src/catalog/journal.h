/*
 * The steps of journaling a dataset, which sql/recovery/journal.sql explains. Its entries are
 * opaque here.
 */
#pragma once

#include "catalog/connection.h"

typedef struct {
    int64_t dataset_id; /* 0 if nothing is due */
    const char *key;
    GbBytes state;        /* no data if the dataset has been dropped */
    const char *old_keys; /* between spaces, or NULL */
    const char *version;
    int64_t changes;
    int64_t taken_at;
} GbJournalClaim;

/* An urgent claim does not let a large dataset rest. A claim ends with its connection. */
bool catalog_claim_journal(GbCatalog *catalog, GbArena *arena, bool is_urgent,
                           GbJournalClaim *claim, GbError *error);

/* A row for each: its id, and its record's key. */
bool catalog_unrecorded_segments(GbCatalog *catalog, GbArena *arena, const GbJournalClaim *claim,
                                 GbResult *segments, GbError *error);

bool catalog_segment_record(GbCatalog *catalog, GbArena *arena, int64_t segment_id, GbBytes *record,
                            GbError *error);
bool catalog_mark_recorded(GbCatalog *catalog, int64_t segment_id, GbError *error);

/* Each of these two ends the claim. */
bool catalog_finish_journal(GbCatalog *catalog, const GbJournalClaim *claim, GbError *error);
bool catalog_fail_journal(GbCatalog *catalog, const GbJournalClaim *claim, const char *reason,
                          GbError *error);

/*
 * As a tenant: calls the keeper if the journal lacks a change made before the first call, and says
 * whether that is worth waiting for. `since` is 0 in the first call, and is kept for the next.
 */
bool catalog_request_journal(GbCatalog *catalog, GbArena *arena, const char *dataset,
                             int64_t *since, bool *is_pending, GbError *error);
