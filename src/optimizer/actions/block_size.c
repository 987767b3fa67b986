/* Smaller blocks for queries that find a few rows in each, and larger ones for scans. */
#include "optimizer/actions/action.h"

enum {
    STEP = 4,
    SMALLEST_BLOCK = 1024,
    /* Above this, larger blocks save a scan next to nothing. */
    AMPLE_BLOCK = 16384,
    /* A query that skips, and matches at most one in so many rows of the blocks that it finds. */
    SPARSE_MATCH = 256,
};

static void propose_rows(GbProposer *proposer, size_t rows, const GbQueryPattern *pattern)
{
    GbCandidate candidate = {
        .kind = "block size",
        .what = arena_printf(proposer->arena, "Cut blocks of %zu rows instead of %zu", rows,
                             proposer->layout->block_rows),
        .stake = stake_of(pattern),
    };
    change_key(proposer->arena, &candidate, "block_rows",
               arena_printf(proposer->arena, "%zu", rows));
    propose(proposer, candidate);
}

void propose_block_size(GbProposer *proposer)
{
    size_t rows = proposer->layout->block_rows;
    for (size_t i = 0; i < proposer->frequent.count; i++) {
        const GbQueryPattern *pattern = proposer->frequent.items[i];
        bool finds_few =
            pattern->skips > 0 && pattern->blocks_matched > 0 &&
            pattern->rows_matched * SPARSE_MATCH <= pattern->blocks_matched * (double)rows;

        if (finds_few && rows / STEP >= SMALLEST_BLOCK)
            propose_rows(proposer, rows / STEP, pattern);
        else if (!finds_few && rows * STEP <= AMPLE_BLOCK)
            propose_rows(proposer, AMPLE_BLOCK, pattern);
    }
}
