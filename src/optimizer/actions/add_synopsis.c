/* Giving a field the role whose synopses answer the test that queries put to it. */
#include "optimizer/actions/action.h"

/* The field's present role if that serves already. */
static GbFieldRole role_for(const GbExpr *test, GbFieldRole present)
{
    bool is_lookup = test->op == GB_OP_EQUAL || test->op == GB_OP_IN;
    if (present == GB_FIELD_DIMENSION || (is_lookup && present == GB_FIELD_SPARSE))
        return present;
    if (test->op == GB_OP_MATCH)
        return GB_FIELD_TEXT;
    if (is_lookup)
        return GB_FIELD_IDENTIFIER;
    return present == GB_FIELD_SPARSE || present == GB_FIELD_NONE ? GB_FIELD_METRIC : present;
}

static const char *synopsis_of(GbFieldRole role)
{
    if (role == GB_FIELD_TEXT)
        return "an n-gram filter";
    return role == GB_FIELD_IDENTIFIER ? "an equality filter" : "min/max for each block";
}

static void propose_for_test(GbProposer *proposer, const GbExpr *test, double stake)
{
    GbArena *arena = proposer->arena;
    GbBytes path = atom_field(test)->path;
    GbFieldRole present = stored_field(proposer->workload, path).role;
    GbFieldRole role = role_for(test, present);
    if (role == present)
        return;

    GbCandidate candidate = {
        .kind = "add synopsis",
        .what = arena_printf(arena, "Give %.*s %s", BYTES_ARGS(path), synopsis_of(role)),
        .stake = stake,
    };
    change_fields(arena, &candidate, "field_roles", (GbPathList){&path, 1, 1},
                  field_role_name(role));
    propose(proposer, candidate);
}

void propose_new_synopses(GbProposer *proposer)
{
    for (size_t i = 0; i < proposer->frequent.count; i++) {
        const GbQueryPattern *pattern = proposer->frequent.items[i];
        GbExprList tests = query_tests(proposer->arena, &pattern->examples.items[0]);
        for (size_t test = 0; test < tests.count; test++)
            propose_for_test(proposer, tests.items[test], stake_of(pattern));
    }
}
