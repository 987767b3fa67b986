/* Larger segments, where the policy keeps them so small that queries pay for their number. */
#include "optimizer/actions/action.h"

enum {
    /* Larger ones are no faster, and need more memory to build. */
    AMPLE_SEGMENT = 1 << 20,
    LEAST_GROWTH = 4,
    MANY_SEGMENTS = 16,
};

void propose_segment_size(GbProposer *proposer)
{
    size_t rows = proposer->layout->segment_rows;
    if (rows * LEAST_GROWTH > AMPLE_SEGMENT || proposer->workload->segment_count < MANY_SEGMENTS)
        return;

    for (size_t i = 0; i < proposer->frequent.count; i++) {
        GbCandidate candidate = {
            .kind = "segment size",
            .what = arena_printf(proposer->arena, "Build segments of %d events instead of %zu",
                                 AMPLE_SEGMENT, rows),
            .stake = stake_of(proposer->frequent.items[i]),
        };
        change_key(proposer->arena, &candidate, "seal_events",
                   arena_printf(proposer->arena, "%d", AMPLE_SEGMENT));
        propose(proposer, candidate);
    }
}
