#include "cli/commands.h"

#include "common/suggest.h"

#define LIST_COMMAND(name) &(name),
const GbCommand *const all_commands[] = {GB_COMMANDS(LIST_COMMAND) NULL};

/* What other programs call a command, and the way to it here. */
static const struct {
    const char *name;
    const char *hint;
} other_names[] = {
    {"start", "Did you mean `gobble up`?"},
    {"stop", "Did you mean `gobble down`?"},
    {"restart", "Run `gobble down`, and then `gobble up`."},
    {"version", "Did you mean `gobble --version`?"},
    {"query", "`gobble sql` runs SQL, and `gobble search` finds events by words and fields."},
    {"list", "`gobble status` lists the datasets."},
    {"ls", "`gobble status` lists the datasets."},
    {"load", "Did you mean `gobble ingest`?"},
    {"import", "Did you mean `gobble ingest`?"},
    {"drop", "Drop a dataset with `gobble sql \"SELECT gobble.drop_dataset('NAME')\"`, "
             "and a tenant with `gobble tenant drop NAME`."},
    {"delete", "Delete events with `gobble sql \"DELETE FROM NAME WHERE ...\"`, "
               "and a dataset with `gobble sql \"SELECT gobble.drop_dataset('NAME')\"`."},
};

const GbCommand *commands_find(const char *name, GbError *error)
{
    GbSuggestion suggestion = {.typed = name};
    for (const GbCommand *const *command = all_commands; *command; command++) {
        if (strcmp(name, (*command)->name) == 0)
            return *command;
        suggestion_offer(&suggestion, (*command)->name);
    }

    error_set(error, GB_ERROR_USAGE, "there is no command \"%s\"", name);
    for (size_t i = 0; i < COUNT_OF(other_names); i++) {
        if (strcmp(name, other_names[i].name) == 0) {
            error_hint(error, "%s", other_names[i].hint);
            return NULL;
        }
    }

    if (suggestion.best)
        error_hint(error, "Did you mean `gobble %s`?", suggestion.best);
    else
        error_hint(error, "`gobble --help` lists the commands.");
    return NULL;
}
