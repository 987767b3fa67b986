/* Dropping large filters that no query asks, or that rule nothing out when one does. */
#include "optimizer/actions/action.h"

/* Of the dataset. A smaller filter is cheap insurance against the query that comes once a year. */
#define LARGE_SHARE 0.01

static bool tests_field(GbArena *arena, const GbQueryPattern *pattern, GbBytes path)
{
    GbExprList tests = query_tests(arena, &pattern->examples.items[0]);
    for (size_t i = 0; i < tests.count; i++) {
        if (bytes_equal(atom_field(tests.items[i])->path, path))
            return true;
    }
    return false;
}

static bool never_helps(const GbProposer *proposer, const GbStoredField *field)
{
    const GbWorkload *workload = proposer->workload;
    if (!field->is_filtered)
        return workload->is_seasoned;

    bool has_evidence = false;
    for (size_t i = 0; i < workload->patterns.count; i++) {
        const GbQueryPattern *pattern = &workload->patterns.items[i];
        if (!tests_field(proposer->arena, pattern, field->path))
            continue;
        if (pattern->skips > 0)
            return false;
        has_evidence |= pattern->is_frequent;
    }
    return has_evidence;
}

void propose_fewer_synopses(GbProposer *proposer)
{
    GbArena *arena = proposer->arena;
    const GbWorkload *workload = proposer->workload;
    GbPathList paths = {0};
    for (size_t i = 0; i < workload->fields.count; i++) {
        const GbStoredField *field = &workload->fields.items[i];
        bool has_filter = field->role == GB_FIELD_IDENTIFIER || field->role == GB_FIELD_TEXT;
        bool is_large =
            (double)field->synopsis_bytes >= LARGE_SHARE * (double)workload->stored_bytes;
        if (has_filter && is_large && path_is_settable(field->path) && never_helps(proposer, field))
            ARRAY_PUSH(arena, &paths, field->path);
    }
    if (paths.count == 0)
        return;

    /* That role keeps min/max and the planner's estimates, which take next to nothing. */
    GbCandidate candidate = {
        .kind = "drop synopsis",
        .what = arena_printf(arena, "Drop the filter of %s, which no query has gained from",
                             paths_in_words(arena, paths)),
        .aim = GB_AIM_SPACE,
    };
    change_fields(arena, &candidate, "field_roles", paths, field_role_name(GB_FIELD_METRIC));
    propose(proposer, candidate);
}
