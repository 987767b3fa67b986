/* Partitioning or clustering by a field of which queries want a value that is in most blocks. */
#include "optimizer/actions/action.h"

#include "common/json_text.h"

/* A query that wants more of the rows than this could not skip much. */
#define SELECTIVE_SHARE 0.3

enum {
    /* Each seal makes as many objects, so a field with more values is only clustered by. */
    MAX_PARTITION_VALUES = 16,
    /* A query that finds its rows in fewer has nothing to gain. */
    SCATTERED_BLOCKS = 4,
};

static bool leads(const GbLayoutKeys *keys, GbBytes path)
{
    return keys->count > 0 && bytes_equal(keys->items[0].path, path);
}

static void propose_key(GbProposer *proposer, GbBytes path, bool partitions, double stake)
{
    GbBuffer change = {.arena = proposer->arena};
    buffer_printf(&change, "{\"%s\":[{\"field\":", partitions ? "partition_by" : "cluster_by");
    json_append_string(&change, path);
    buffer_append_string(&change, "}]}");

    GbCandidate candidate = {
        .kind = partitions ? "partition key" : "cluster key",
        .what = arena_printf(proposer->arena, "%s segments by %.*s",
                             partitions ? "Partition" : "Sort", BYTES_ARGS(path)),
        .change = buffer_string(&change),
        .slot = "keys",
        .stake = stake,
    };
    propose(proposer, candidate);
}

static void propose_for_field(GbProposer *proposer, GbBytes path, double stake)
{
    const GbKeyPolicy *keys = &proposer->layout->keys;
    if (leads(&keys->partition_by, path) || leads(&keys->cluster_by, path))
        return;

    double distinct = stored_field(proposer->workload, path).distinct;
    propose_key(proposer, path, false, stake);
    if (distinct > 1 && distinct <= (double)GB_MIN(MAX_PARTITION_VALUES, keys->max_partitions))
        propose_key(proposer, path, true, stake);
}

void propose_keys(GbProposer *proposer)
{
    for (size_t i = 0; i < proposer->frequent.count; i++) {
        const GbQueryPattern *pattern = proposer->frequent.items[i];
        if (pattern->blocks_matched < SCATTERED_BLOCKS ||
            pattern->rows_matched > SELECTIVE_SHARE * (double)proposer->workload->row_count)
            continue;

        GbExprList tests = pattern_tests(proposer->arena, pattern);
        for (size_t place = 0; place < tests.count; place++) {
            const GbExpr *test = tests.items[place];
            if (test->op == GB_OP_EQUAL || test->op == GB_OP_IN || test->op == GB_OP_FIELD)
                propose_for_field(proposer, atom_field(test)->path, stake_of(pattern));
        }
    }
}
