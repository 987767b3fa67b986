/* Giving fields Parquet columns, so that a query need not read the whole residual to get at them.
 */
#include "optimizer/actions/action.h"

static GbPathList residual_fields(const GbProposer *proposer, const GbQuery *query)
{
    GbFieldList fields = query_fields(proposer->arena, query);
    GbPathList paths = {0};
    for (size_t i = 0; i < fields.count; i++) {
        GbBytes path = fields.items[i].path;

        /* A query that returns whole events reads the residual in any case. */
        if (path.length == 0)
            return (GbPathList){0};
        if (path_is_settable(path) && !stored_field(proposer->workload, path).is_column &&
            !paths_include(&paths, path))
            ARRAY_PUSH(proposer->arena, &paths, path);
    }
    return paths;
}

/* A query gains only once all of its fields have columns. */
void propose_promotions(GbProposer *proposer)
{
    GbArena *arena = proposer->arena;
    for (size_t i = 0; i < proposer->frequent.count; i++) {
        const GbQueryPattern *pattern = proposer->frequent.items[i];
        GbPathList paths = residual_fields(proposer, &pattern->examples.items[0]);
        if (paths.count == 0)
            continue;

        GbCandidate candidate = {
            .kind = "promote field",
            .what = arena_printf(arena, "Store %s as %s", paths_in_words(arena, paths),
                                 paths.count == 1 ? "a column" : "columns"),
            .stake = stake_of(pattern),
        };
        change_fields(arena, &candidate, "field_storage", paths, "column");
        propose(proposer, candidate);
    }
}
