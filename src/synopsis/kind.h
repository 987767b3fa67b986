/*
 * A kind of synopsis, and the summary that holds a section for each kind that a field has.
 *
 * A section is small and lives in the catalog. Whatever is larger goes to the segment's synopsis
 * object, and the section says where, so a probe reads no directory. To add a kind, write its file
 * in kinds/, list it here and in kind.c, and give it to a role in policy.c.
 */
#pragma once

#include "query/task.h"
#include "store/cache.h"
#include "synopsis/key.h"
#include "synopsis/policy.h"

/* The summary of all the paths that have none of their own. */
#define GB_PATH_SPARSE "@sparse"

/* In order of preference: the first that can serve an atom, or estimate it, does. */
typedef enum {
    GB_KIND_GROUP,
    GB_KIND_EQUALITY,
    GB_KIND_SPARSE,
    GB_KIND_DICTIONARY,
    GB_KIND_GRAMS,
    GB_KIND_HISTOGRAM,
    GB_KIND_SKETCH,
    GB_KIND_RANGES,
    GB_KIND_ROLLUP,
    GB_KIND_COUNT,
} GbKindNumber;

_Static_assert((int)GB_KIND_COUNT <= (int)GB_MAX_SYNOPSIS_KINDS, "a task's stats count each kind");

typedef struct {
    const GbSegmentRef *segment;
    uint64_t base;                   /* where the field's part of the synopsis object starts */
    GbBytes sections[GB_KIND_COUNT]; /* empty for a kind that it lacks */
} GbSummary;

/* What a kind is built from. */
typedef struct {
    GbArena *arena; /* for scratch */
    const GbPivot *pivot;
    const GbSynopsisPolicy *policy;
    const bool *has_summary;    /* for each field of the pivot */
    const GbPivotField *leaves; /* these two are NULL for GB_PATH_SPARSE and GB_PATH_ROLLUPS */
    const GbProfile *profile;
    uint64_t salt;    /* tells this field's pages from any other's */
    GbBuffer *object; /* the field's part of the synopsis object */
} GbFieldBuild;

/* What the probes of one round have in common, by a name of their choosing. */
typedef struct {
    GbInternTable names;
    GB_ARRAY(void *) things;
} GbProbeCommons;

/* One atom, put to the stored part of one synopsis. */
typedef struct {
    GbArena *arena; /* lasts for the round */
    GbProbeCommons *commons;
    const GbSummary *summary;
    const GbExpr *atom;
    GB_ARRAY(GbCacheRead) reads;
    void *state;     /* the kind's own, from plan to apply */
    uint8_t *truths; /* GbTruths for each block, to be narrowed */
} GbProbe;

/* Reading goes in rounds, so that a segment that one rules out costs nothing in the next. */
typedef enum {
    GB_ROUND_GROUPS, /* an atom served here is put to its segment's own synopses too */
    GB_ROUND_LOOKUPS,
    GB_ROUND_BLOCKS,
    GB_ROUND_COUNT,
} GbProbeRound;

/* Any of the functions may be NULL. They are called only for a summary that has the section. */
typedef struct {
    const char *name;
    char tag; /* stored */

    /* False if there is nothing worth keeping. */
    bool (*build)(const GbFieldBuild *field, GbBuffer *section);

    /* What the atom can be in the segment. */
    GbTruths (*judge)(GbArena *arena, const GbSummary *summary, const GbExpr *atom);

    /* The share for which the atom is true, of the rows for which it is not NULL. */
    bool (*estimate)(GbArena *arena, const GbSummary *summary, const GbExpr *atom, double *share);

    /* Lists the reads, or gives false if it cannot serve the atom. */
    bool (*plan)(GbProbe *probe);
    GbProbeRound round;

    /* Narrows the truths once all the reads have succeeded, or gives false and leaves them. */
    bool (*apply)(GbProbe *probe);
} GbSynopsisKind;

extern const GbSynopsisKind dictionary_kind, equality_kind, grams_kind, group_kind, histogram_kind,
    ranges_kind, rollup_kind, sketch_kind, sparse_kind;
extern const GbSynopsisKind *const synopsis_kinds[GB_KIND_COUNT];

static inline bool summary_has(const GbSummary *summary, GbKindNumber kind)
{
    return summary->sections[kind].length > 0;
}

static inline GbCursor summary_section(const GbSummary *summary, GbKindNumber kind)
{
    return cursor_over(summary->sections[kind]);
}

/* The stored form. Its checksum also ties it to the path, and to the shape of its segment. */
GbBytes summary_encode(GbArena *arena, const GbSummary *summary, GbBytes path);

/* Opens the summary that describes a path. False, with no sections, if it is missing or unusable.
 */
bool summary_open(const GbSegmentRef *segment, GbBytes path, GbSummary *summary);

/*
 * What the sections prove together, with the segment's time range. Unless `helpers` is NULL, it
 * sets there the bit of each kind that ruled out true or false.
 */
GbTruths summary_judge(GbArena *arena, const GbSummary *summary, const GbExpr *atom,
                       unsigned *helpers);

/* Asks for an extent of the field's part of the synopsis object. */
void probe_read(GbProbe *probe, GbExtent extent);

/* Takes `truths` from every block whose bit is not set. */
void probe_rule_out(GbProbe *probe, const uint8_t *blocks, GbTruths truths);
