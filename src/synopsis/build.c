#include "synopsis/build.h"

#include <stdlib.h>

#include "common/parallel.h"
#include "event/path.h"
#include "synopsis/kind.h"

/* Readers go by the summaries; this is for whoever finds the object by itself. */
#define OBJECT_HEADER "GBSY\x01"

/* One summary to be made. */
typedef struct {
    GbBytes path;
    const GbPivotField *field; /* NULL for the paths that start with @ */

    GbArena *arena; /* holds the results below */
    GbBuffer object;
    GbSummary summary;
    GbSynopsisReport report;
} Job;

typedef struct {
    const GbPivot *pivot;
    const GbSynopsisPolicy *policy;
    bool *has_summary;
    GB_ARRAY(Job) jobs;
} Build;

typedef struct {
    size_t number;
    bool is_decreed;
    size_t count;
} Candidate;

static int compare_candidates(const void *left, const void *right)
{
    const Candidate *a = left;
    const Candidate *b = right;
    if (a->is_decreed != b->is_decreed)
        return GB_COMPARE(b->is_decreed, a->is_decreed);
    return a->count != b->count ? GB_COMPARE(b->count, a->count) : GB_COMPARE(a->number, b->number);
}

/* Which fields get a summary of their own: those that the policy names, then the commonest. */
static bool *choose_fields(GbArena *arena, const GbPivot *pivot, const GbSynopsisPolicy *policy)
{
    GB_ARRAY(Candidate) candidates = {0};
    for (size_t i = 0; i < pivot->field_count; i++) {
        const GbPivotField *field = &pivot->fields[i];
        if (field->path.length > GB_MAX_CATALOG_PATH_BYTES)
            continue;

        GbFieldRole decree = policy_decree(policy, field->path);
        bool is_decreed = decree != GB_FIELD_ROLE_COUNT;
        bool is_common =
            path_depth(field->path) == 1 ||
            (double)field->count >= policy->nested_min_share * (double)pivot->row_count;
        if (is_decreed ? decree != GB_FIELD_SPARSE : is_common)
            ARRAY_PUSH(arena, &candidates, (Candidate){i, is_decreed, field->count});
    }
    if (candidates.count > 1)
        qsort(candidates.items, candidates.count, sizeof(Candidate), compare_candidates);

    bool *chosen = ARENA_ARRAY(arena, bool, pivot->field_count);
    for (size_t i = 0; i < GB_MIN(candidates.count, policy->max_fields); i++)
        chosen[candidates.items[i].number] = true;
    return chosen;
}

static GbPivotField field_with_room(GbArena *arena, GbBytes path, size_t count)
{
    return (GbPivotField){
        .path = path,
        .rows = ARENA_UNSET_ARRAY(arena, uint32_t, count),
        .values = ARENA_UNSET_ARRAY(arena, GbValue, count),
    };
}

/* What is stored beside each event, as a field of integers. */
static GbPivotField stamp_field(GbArena *arena, const GbPivot *pivot, GbBytes path)
{
    bool is_time = bytes_equal(path, bytes_of(GB_PATH_EVENT_TIME));
    bool is_id = bytes_equal(path, bytes_of(GB_PATH_EVENT_ID));

    GbPivotField field = field_with_room(arena, path, pivot->row_count);
    field.count = pivot->row_count;
    for (uint32_t row = 0; row < pivot->row_count; row++) {
        const GbEventRef *event = &pivot->rows[row];
        int64_t stamp = is_id ? event->id : event->ingest_time;
        field.rows[row] = row;
        field.values[row] =
            (GbValue){.type = GB_VALUE_INTEGER, .integer = is_time ? event->time : stamp};
    }
    return field;
}

/* A query also finds a value at the path in the rows where it is an object with keys. */
static GbPivotField with_inner_objects(GbArena *arena, const GbPivot *pivot,
                                       const GbPivotField *leaves)
{
    /* In path order, what lies inside a path comes right after it. */
    const GbPivotField *end = pivot->fields + pivot->field_count;
    const GbPivotField *inside = leaves + 1;
    if (inside == end || !path_is_inside(inside->path, leaves->path))
        return *leaves;

    bool *is_inner = ARENA_ARRAY(arena, bool, pivot->row_count);
    for (; inside < end && path_is_inside(inside->path, leaves->path); inside++) {
        for (size_t i = 0; i < inside->count; i++)
            is_inner[inside->rows[i]] = true;
    }

    GbPivotField field = field_with_room(arena, leaves->path, pivot->row_count);
    size_t next = 0;
    for (uint32_t row = 0; row < pivot->row_count; row++) {
        bool is_leaf = next < leaves->count && leaves->rows[next] == row;
        if (is_leaf || is_inner[row]) {
            field.rows[field.count] = row;
            field.values[field.count++] = is_leaf ? leaves->values[next++] : GB_INNER_OBJECT;
        }
    }
    return field;
}

static void build_kinds(const GbFieldBuild *field, Job *job)
{
    GbBuffer names = {.arena = job->arena};
    for (GbKindNumber kind = 0; kind < GB_KIND_COUNT; kind++) {
        GbBuffer section = {.arena = job->arena};
        size_t start = job->object.length;
        bool is_wanted = (field_role_kinds(job->report.role) >> kind) & 1;
        if (!is_wanted || !synopsis_kinds[kind]->build(field, &section))
            continue;

        if (kind == GB_KIND_EQUALITY)
            job->report.mergeable_bytes = job->object.length - start;
        job->summary.sections[kind] = buffer_bytes(&section);
        buffer_printf(&names, "%s%s", names.length ? ", " : "", synopsis_kinds[kind]->name);
    }
    job->report.kinds = buffer_string(&names);
}

static void profile_job(GbFieldBuild *field, Job *job)
{
    GbPivotField *leaves = ARENA_NEW(field->arena, GbPivotField);
    *leaves = job->field ? with_inner_objects(field->arena, field->pivot, job->field)
                         : stamp_field(field->arena, field->pivot, job->path);
    field->leaves = leaves;
    field->profile = profile_field(field->arena, field->pivot, leaves,
                                   policy_dictionary_limits(field->policy, job->path));

    GbRoleChoice choice = policy_choose_role(job->arena, field->policy, job->path, field->profile);
    job->report.role = choice.role;
    job->report.reason = choice.reason;
    job->report.profile = profile_as_json(job->arena, field->profile);
}

static void run_job(void *context, size_t index, size_t lane)
{
    (void)lane;
    const Build *build = context;
    const GbPivot *pivot = build->pivot;
    Job *job = &build->jobs.items[index];
    job->arena = arena_create();
    job->object.arena = job->arena;

    GbFieldBuild field = {
        .arena = arena_create(),
        .pivot = pivot,
        .policy = build->policy,
        .has_summary = build->has_summary,
        .salt =
            hash64_seeded(job->path, hash64_mix((uint64_t)pivot->rows[0].id) + pivot->row_count),
        .object = &job->object,
    };
    if (bytes_equal(job->path, bytes_of(GB_PATH_SPARSE))) {
        job->report = (GbSynopsisReport){
            .role = GB_FIELD_SPARSE,
            .reason = "too rare for synopses of its own",
            .profile = "{}",
        };
    } else if (bytes_equal(job->path, bytes_of(GB_PATH_ROLLUPS))) {
        job->report = (GbSynopsisReport){
            .role = GB_FIELD_ROLLUP,
            .reason = "the policy has rollups",
            .profile = "{}",
        };
    } else {
        profile_job(&field, job);
    }

    build_kinds(&field, job);
    arena_destroy(field.arena);
}

static GbSynopses assemble(GbArena *arena, const Build *build, GbBuffer *object)
{
    GbSynopses synopses = {
        .summary_count = build->jobs.count,
        .summaries = ARENA_ARRAY(arena, GbFieldSummary, build->jobs.count),
        .reports = ARENA_ARRAY(arena, GbSynopsisReport, build->jobs.count),
    };
    GbSegmentRef shape = {
        .row_count = build->pivot->row_count,
        .block_count = build->pivot->block_count,
    };
    buffer_append_string(object, OBJECT_HEADER);

    for (size_t i = 0; i < build->jobs.count; i++) {
        Job *job = &build->jobs.items[i];
        GbSummary placed = job->summary;
        placed.segment = &shape;
        placed.base = object->length;
        buffer_append_bytes(object, buffer_bytes(&job->object));

        GbBytes summary = summary_encode(arena, &placed, job->path);
        synopses.summaries[i] = (GbFieldSummary){arena_copy(arena, job->path), summary};

        GbSynopsisReport *report = &synopses.reports[i];
        *report = job->report;
        report->reason = arena_strdup(arena, report->reason);
        report->kinds = arena_strdup(arena, report->kinds);
        report->profile = arena_strdup(arena, report->profile);
        report->bytes = summary.length + job->object.length;
        arena_destroy(job->arena);
    }
    return synopses;
}

GbSynopses synopses_build(GbArena *arena, const GbPivot *pivot, const GbSynopsisPolicy *policy,
                          GbBuffer *object)
{
    Build build = {
        .pivot = pivot,
        .policy = policy,
        .has_summary = choose_fields(arena, pivot, policy),
    };

    /* The long jobs go first, so that the short ones fill the gaps at the end. */
    ARRAY_PUSH(arena, &build.jobs, (Job){.path = bytes_of(GB_PATH_SPARSE)});
    if (policy->rollups.count > 0)
        ARRAY_PUSH(arena, &build.jobs, (Job){.path = bytes_of(GB_PATH_ROLLUPS)});
    for (size_t i = 0; i < pivot->field_count; i++) {
        const GbPivotField *field = &pivot->fields[i];
        if (build.has_summary[i])
            ARRAY_PUSH(arena, &build.jobs, (Job){.path = field->path, .field = field});
    }
    ARRAY_PUSH(arena, &build.jobs, (Job){.path = bytes_of(GB_PATH_EVENT_TIME)});
    ARRAY_PUSH(arena, &build.jobs, (Job){.path = bytes_of(GB_PATH_EVENT_ID)});
    ARRAY_PUSH(arena, &build.jobs, (Job){.path = bytes_of(GB_PATH_INGEST_TIME)});

    parallel_for(build.jobs.count, run_job, &build);
    return assemble(arena, &build, object);
}
