/* From a command line to an invocation. */
#pragma once

#include "cli/command.h"

/* Every option that the command takes: its own, its settings, then those of all commands. */
const GbOption *options_of(GbArena *arena, const GbCommand *command);

/* Where the command's name is among the arguments, which options may precede; `count` if absent. */
size_t options_find_command(char **arguments, size_t count);

/* Sorts the arguments, without the command's name, into options and operands. */
bool options_parse(const GbCommand *command, char **arguments, size_t count,
                   GbInvocation *invocation, GbError *error);

/* Fills in the instance and the tenant. */
bool options_choose_instance(GbInvocation *invocation, GbError *error);

/* Checks the operands, and fills in the instance, the tenant and the format. */
bool options_apply(const GbCommand *command, GbInvocation *invocation, GbError *error);
