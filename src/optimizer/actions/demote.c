/* Moving fields that no query names, and that most events lack, back into the residual. */
#include "optimizer/actions/action.h"

/* A commoner field is always smaller as a column. */
#define RARE_SHARE 0.2

void propose_demotions(GbProposer *proposer)
{
    GbArena *arena = proposer->arena;
    const GbWorkload *workload = proposer->workload;
    GbPathList paths = {0};
    for (size_t i = 0; workload->is_seasoned && i < workload->fields.count; i++) {
        const GbStoredField *field = &workload->fields.items[i];
        if (field->is_column && !field->is_read && path_is_settable(field->path) &&
            (double)field->occurrences < RARE_SHARE * (double)workload->row_count)
            ARRAY_PUSH(arena, &paths, field->path);
    }
    if (paths.count == 0)
        return;

    GbCandidate candidate = {
        .kind = "demote field",
        .what = arena_printf(arena, "Move %s, which no query names, to the residual",
                             paths_in_words(arena, paths)),
        .aim = GB_AIM_SPACE,
    };
    change_fields(arena, &candidate, "field_storage", paths, "residual");
    propose(proposer, candidate);
}
