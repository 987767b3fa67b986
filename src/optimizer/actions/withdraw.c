/* Undoing an action whose queries nobody runs any more, unless others have come to need it. */
#include "optimizer/actions/action.h"

#include <inttypes.h>

void propose_withdrawals(GbProposer *proposer)
{
    for (size_t i = 0; i < proposer->workload->unused.count; i++) {
        const GbUnusedAction *action = &proposer->workload->unused.items[i];
        GbCandidate candidate = {
            .kind = "withdraw",
            .what = arena_printf(proposer->arena,
                                 "Undo action %" PRId64 " (%s), whose queries no longer run",
                                 action->id, action->kind),
            .change = action->way_back,
            .slots = action->slots,
            .aim = GB_AIM_TIDINESS,
            .keeps_segments = !action->needs_rewriting,
            .withdraws = action->id,
        };
        propose(proposer, candidate);
    }
}
