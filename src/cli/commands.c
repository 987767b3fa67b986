#include "cli/commands.h"

#include "common/suggest.h"

#define LIST_COMMAND(name) &(name),
const GbCommand *const all_commands[] = {GB_COMMANDS(LIST_COMMAND) NULL};

const GbCommand *commands_find(const char *name, GbError *error)
{
    GbSuggestion suggestion = {.typed = name};
    for (const GbCommand *const *command = all_commands; *command; command++) {
        if (strcmp(name, (*command)->name) == 0)
            return *command;
        suggestion_offer(&suggestion, (*command)->name);
    }

    error_set(error, GB_ERROR_USAGE, "there is no command \"%s\"", name);
    if (suggestion.best)
        error_hint(error, "Did you mean `gobble %s`?", suggestion.best);
    else
        error_hint(error, "`gobble --help` lists the commands.");
    return NULL;
}
