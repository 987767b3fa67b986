#include "optimizer/actions/action.h"

#include <stdlib.h>

#include "common/json_text.h"

enum {
    /* Each takes as long as sealing the sample. The others get their turn in later advice. */
    MAX_CANDIDATES = 12,
    MAX_NAMED_PATHS = 6,
};

static GbActionKind *const kinds[] = {
    propose_withdrawals,  propose_fewer_synopses, propose_demotions, propose_promotions,
    propose_new_synopses, propose_rollups,        propose_keys,      propose_block_size,
    propose_segment_size, propose_warming,
};

void propose(GbProposer *proposer, GbCandidate candidate)
{
    for (size_t i = 0; i < proposer->candidates.count; i++) {
        GbCandidate *known = &proposer->candidates.items[i];
        if (strcmp(known->change, candidate.change) == 0) {
            known->stake += candidate.stake;
            return;
        }
    }
    ARRAY_PUSH(proposer->arena, &proposer->candidates, candidate);
}

/* Those that tidy or save space are few, and have no stake to be ranked by. */
static int most_promising_first(const void *left, const void *right)
{
    const GbCandidate *a = left;
    const GbCandidate *b = right;
    if (a->aim != b->aim)
        return GB_COMPARE(b->aim, a->aim);
    return a->stake != b->stake ? GB_COMPARE(b->stake, a->stake) : strcmp(a->change, b->change);
}

GbCandidates actions_propose(GbArena *arena, const GbWorkload *workload, const GbLayout *layout)
{
    GbProposer proposer = {.arena = arena, .workload = workload, .layout = layout};
    for (size_t i = 0; i < workload->patterns.count; i++) {
        if (workload->patterns.items[i].is_frequent)
            ARRAY_PUSH(arena, &proposer.frequent, &workload->patterns.items[i]);
    }
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        kinds[i](&proposer);

    GbCandidates candidates = proposer.candidates;
    if (candidates.count > 1)
        qsort(candidates.items, candidates.count, sizeof(GbCandidate), most_promising_first);
    candidates.count = GB_MIN(candidates.count, MAX_CANDIDATES);
    return candidates;
}

GbStoredField stored_field(const GbWorkload *workload, GbBytes path)
{
    for (size_t i = 0; i < workload->fields.count; i++) {
        if (bytes_equal(workload->fields.items[i].path, path))
            return workload->fields.items[i];
    }
    return (GbStoredField){.path = path, .role = GB_FIELD_SPARSE};
}

static void collect_tests(GbArena *arena, const GbExpr *filter, GbExprList *tests)
{
    const GbField *field = atom_field(filter);
    if (field && path_is_settable(field->path))
        ARRAY_PUSH(arena, tests, filter);
    for (size_t i = 0; op_is_connective(filter->op) && i < filter->operand_count; i++)
        collect_tests(arena, filter->operands[i], tests);
}

GbExprList query_tests(GbArena *arena, const GbQuery *query)
{
    GbExprList tests = {0};
    if (query->filter)
        collect_tests(arena, query->filter, &tests);
    return tests;
}

static int compare_paths(const void *a, const void *b)
{
    return bytes_compare(*(const GbBytes *)a, *(const GbBytes *)b);
}

GbPathList paths_sorted(GbPathList paths)
{
    if (paths.count > 1)
        qsort(paths.items, paths.count, sizeof(GbBytes), compare_paths);
    return paths;
}

const char *paths_as_json(GbArena *arena, GbPathList paths)
{
    GbBuffer json = {.arena = arena};
    buffer_put_u8(&json, '[');
    for (size_t i = 0; i < paths.count; i++) {
        buffer_append_string(&json, i > 0 ? "," : "");
        json_append_string(&json, paths.items[i]);
    }
    buffer_put_u8(&json, ']');
    return buffer_string(&json);
}

const char *paths_in_words(GbArena *arena, GbPathList paths)
{
    GbBuffer text = {.arena = arena};
    size_t named = GB_MIN(paths.count, MAX_NAMED_PATHS);
    for (size_t i = 0; i < named; i++) {
        if (i > 0)
            buffer_append_string(&text, i + 1 == paths.count ? " and " : ", ");
        buffer_append_bytes(&text, paths.items[i]);
    }
    if (named < paths.count)
        buffer_printf(&text, " and %zu more", paths.count - named);
    return buffer_string(&text);
}

void change_fields(GbArena *arena, GbCandidate *candidate, const char *key, GbPathList paths,
                   const char *word)
{
    GbBuffer json = {.arena = arena};
    buffer_printf(&json, "{\"%s\":{", key);
    for (size_t i = 0; i < paths.count; i++) {
        buffer_append_string(&json, i > 0 ? "," : "");
        json_append_string(&json, paths.items[i]);
        buffer_printf(&json, ":\"%s\"", word);
        ARRAY_PUSH(arena, &candidate->slots,
                   bytes_of(arena_printf(arena, "%s %.*s", key, BYTES_ARGS(paths.items[i]))));
    }
    buffer_append_string(&json, "}}");
    candidate->change = buffer_string(&json);
}

void change_key(GbArena *arena, GbCandidate *candidate, const char *key, const char *json)
{
    candidate->change = arena_printf(arena, "{\"%s\":%s}", key, json);
    ARRAY_PUSH(arena, &candidate->slots, bytes_of(key));
}
