/* What the optimizer reads and writes, which sql/optimizer/advice.sql explains. */
#pragma once

#include "catalog/actions.h"
#include "query/predicate.h"
#include "synopsis/policy.h"

/* The application name by which the catalog knows a session that may be advising. */
#define GB_ADVISER_APPLICATION "gobble adviser"

/* Sets the id to a dataset that was due for a look, or to 0. Few of those need claiming. */
bool catalog_claim_advice(GbCatalog *catalog, GbArena *arena, int64_t *dataset_id, bool *is_claimed,
                          GbError *error);

enum {
    GB_MAX_EXAMPLES = 12, /* that the catalog keeps of a pattern */
};

/* Queries that differ only in their values. The figures are means. */
typedef struct {
    const char *key;
    bool is_frequent; /* enough so to be evidence */
    uint64_t runs;
    double daily_runs;
    double bytes_read;
    double rows_matched;
    double blocks_matched;
    double skips; /* segments and blocks that synopses ruled out */
    double miss_share;
    GB_ARRAY(GbQuery) examples;       /* at least one, and no two alike */
    GB_ARRAY(double) example_weights; /* the sampled runs of each, faded */
    double sampled_runs;              /* their sum */
} GbQueryPattern;

typedef struct {
    GbBytes path;
    GbFieldRole role;
    bool is_column;
    uint64_t occurrences;
    uint64_t synopsis_bytes;
    double distinct; /* in one segment; 0 if unknown */
    bool is_read;
    bool is_filtered;
} GbStoredField;

/* One whose queries have faded away. */
typedef struct {
    int64_t id;
    const char *kind;
    const char *way_back;
    bool needs_rewriting;
    GbPathList slots; /* as a candidate has them */
} GbUnusedAction;

typedef struct {
    int64_t dataset_id;
    int32_t policy_version;
    const char *basis; /* to be given back with the advice; may be NULL */
    uint64_t advice_runs;
    uint64_t row_count;
    uint64_t segment_count;
    uint64_t stored_bytes;
    GbTimeSpan span;          /* of the sealed events */
    double storage_allowance; /* the share of it that is left */
    bool is_seasoned;         /* watched for long enough that what is unused can be told */

    GB_ARRAY(GbQueryPattern) patterns; /* those that read the most first */
    GB_ARRAY(GbStoredField) fields;
    GB_ARRAY(GbUnusedAction) unused;
} GbWorkload;

bool catalog_workload(GbCatalog *catalog, GbArena *arena, int64_t dataset_id, GbWorkload *workload,
                      GbError *error);

/* The newest few hundred, newest first. */
bool catalog_segments_to_sample(GbCatalog *catalog, GbArena *arena, int64_t dataset_id,
                                GbLaidSegments *segments, GbError *error);

/* About how many sealed events lie in the span. */
bool catalog_rows_between(GbCatalog *catalog, GbArena *arena, int64_t dataset_id, GbTimeSpan span,
                          int64_t *rows, GbError *error);

typedef struct {
    const char *kind;
    const char *summary;
    int64_t withdraws;  /* or 0 */
    const char *change; /* these three are JSON */
    const char *expected;
    const char *tried;
} GbRecommendation;

typedef struct {
    GB_ARRAY(GbRecommendation) recommendations;
    const char *verdict;
} GbAdvice;

/* Each ends the claim. Advice for a policy that has changed meanwhile is dropped, and made again.
 */
bool catalog_give_advice(GbCatalog *catalog, GbArena *arena, const GbWorkload *workload,
                         const GbAdvice *advice, GbError *error);
bool catalog_fail_advice(GbCatalog *catalog, int64_t dataset_id, const char *reason,
                         GbError *error);
