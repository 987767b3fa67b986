/* Having workers fetch ahead of time the fields for which frequent queries keep waiting. */
#include "optimizer/actions/action.h"

/* One cold run in twenty is far below this. */
#define COLD_SHARE 0.25

enum {
    MAX_WARM_FIELDS = 64, /* in a policy */
};

static void add_fields(GbArena *arena, GbPathList *paths, const GbQuery *query)
{
    GbFieldList fields = query_fields(arena, query);
    for (size_t i = 0; i < fields.count && paths->count < MAX_WARM_FIELDS; i++) {
        GbBytes path = fields.items[i].path;
        if (path_is_settable(path) && !paths_include(paths, path))
            ARRAY_PUSH(arena, paths, path);
    }
}

void propose_warming(GbProposer *proposer)
{
    GbArena *arena = proposer->arena;
    const GbPathList *warm = &proposer->layout->warm_fields;
    GbPathList paths = {0};
    for (size_t i = 0; i < warm->count; i++)
        ARRAY_PUSH(arena, &paths, warm->items[i]);

    double stake = 0;
    for (size_t i = 0; i < proposer->frequent.count; i++) {
        const GbQueryPattern *pattern = proposer->frequent.items[i];
        if (pattern->miss_share >= COLD_SHARE) {
            add_fields(arena, &paths, &pattern->examples.items[0]);
            stake += stake_of(pattern);
        }
    }
    if (paths.count == warm->count)
        return;

    paths = paths_sorted(paths);
    GbCandidate candidate = {
        .kind = "warm cache",
        .what = arena_printf(arena, "Keep %s in the workers' caches", paths_in_words(arena, paths)),
        .stake = stake,
        .keeps_segments = true,
    };
    change_key(arena, &candidate, "warm_fields", paths_as_json(arena, paths));
    propose(proposer, candidate);
}
