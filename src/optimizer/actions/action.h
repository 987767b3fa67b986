/*
 * Kinds of action. Each only proposes changes of the policy that might suit the workload: a trial
 * decides, and the catalog applies and undoes any change in the same way. To add a kind, write its
 * file and list it here and in action.c.
 */
#pragma once

#include "catalog/advice.h"
#include "catalog/layout.h"
#include "event/path.h"

typedef enum {
    GB_AIM_SPEED,
    GB_AIM_SPACE,
    GB_AIM_TIDINESS, /* it needs no benefit, only to do no harm */
} GbAim;

typedef struct {
    const char *kind;
    const char *what;   /* such as "Store /a as a column" */
    const char *change; /* a JSON merge patch */
    GbPathList slots;   /* that it sets, as in "field_roles /a"; no two that are chosen share one */
    GbAim aim;
    double stake; /* bytes a day that its queries read; only the highest are tried */
    bool keeps_segments;
    int64_t withdraws; /* an earlier action, or 0 */
} GbCandidate;

typedef GB_ARRAY(GbCandidate) GbCandidates;

/* The few that are most worth a trial. */
GbCandidates actions_propose(GbArena *arena, const GbWorkload *workload, const GbLayout *layout);

/* The rest is for the kinds. */

typedef struct {
    GbArena *arena;
    const GbWorkload *workload;
    const GbLayout *layout;
    GB_ARRAY(const GbQueryPattern *) frequent;
    GbCandidates candidates;
} GbProposer;

typedef void GbActionKind(GbProposer *proposer);

GbActionKind propose_promotions, propose_demotions, propose_new_synopses, propose_fewer_synopses,
    propose_block_size, propose_segment_size, propose_keys, propose_rollups, propose_warming,
    propose_withdrawals;

/* One that has been proposed already adds to its stake. */
void propose(GbProposer *proposer, GbCandidate candidate);

static inline double stake_of(const GbQueryPattern *pattern)
{
    return pattern->daily_runs * pattern->bytes_read;
}

/* A field that the catalog does not list is sparse, and in the residual. */
GbStoredField stored_field(const GbWorkload *workload, GbBytes path);

/* The tests of events' own fields in a query's filter. */
GbExprList query_tests(GbArena *arena, const GbQuery *query);

/* By bytes and in place, as a policy keeps them. */
GbPathList paths_sorted(GbPathList paths);

/* A JSON list. */
const char *paths_as_json(GbArena *arena, GbPathList paths);

/* Such as "/a, /b and /c". */
const char *paths_in_words(GbArena *arena, GbPathList paths);

/* These give a candidate its change and slots. The first sets a member of the key for each field.
 */
void change_fields(GbArena *arena, GbCandidate *candidate, const char *key, GbPathList paths,
                   const char *word);
void change_key(GbArena *arena, GbCandidate *candidate, const char *key, const char *json);
