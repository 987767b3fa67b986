/* Every command, in the order that --help lists them. */
#pragma once

#include "cli/command.h"

/* clang-format off */
#define GB_COMMANDS(X) \
    X(up_command) \
    X(down_command) \
    X(status_command) \
    X(env_command) \
    X(console_command) \
    X(tenant_command) \
    X(key_command) \
    X(ingest_command) \
    X(kafka_command) \
    X(search_command) \
    X(tail_command) \
    X(sql_command) \
    X(explain_command) \
    X(seal_command) \
    X(compact_command) \
    X(purge_command) \
    X(tag_command) \
    X(manifest_command) \
    X(advise_command) \
    X(apply_command) \
    X(rollback_command) \
    X(plan_command) \
    X(export_command) \
    X(gc_command) \
    X(verify_command) \
    X(recover_command) \
    X(generate_command) \
    X(completion_command) \
    X(gateway_command) \
    X(worker_command) \
    X(keeper_command) \
    /* end */
/* clang-format on */

#define GB_DECLARE_COMMAND(name) extern const GbCommand name;
GB_COMMANDS(GB_DECLARE_COMMAND)

/* NULL ends the list. */
extern const GbCommand *const all_commands[];

const GbCommand *commands_find(const char *name, GbError *error);
