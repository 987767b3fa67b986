#include "lifecycle/keeper.h"

#include "cli/commands.h"
#include "cli/role.h"
#include "optimizer/advise.h"

static bool run(const GbInvocation *invocation, GbError *error)
{
    GbKeeperOptions options = {
        .catalog = role_begin(invocation->instance, GB_ROLE_KEEPER, error),
        .store = instance_store(invocation->instance),
        .advise_round = advise_round,
    };
    return options.catalog && keeper_run(&options, error);
}

const GbCommand keeper_command = {
    .name = "keeper",
    .summary = "Run a keeper, which seals events to the store",
    .settings = GB_FOR_KEEPER,
    .example = "gobble keeper --store s3://logs/production",
    .run = run,
};
