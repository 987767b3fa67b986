/* A shell's script only passes on the words typed so far. What may follow is decided here. */
#include <stdio.h>

#include "catalog/search.h"
#include "cli/commands.h"
#include "cli/options.h"

#define ASK "gobble completion --after --"

static const struct {
    const char *shell;
    const char *script;
} scripts[] = {
    {"bash", "_gobble() {\n"
             "    local words line=${COMP_LINE:0:COMP_POINT}\n"
             "    read -ra words <<<\"$line\"\n"
             "    [[ $line == *[[:space:]] ]] && words+=('')\n"
             "    mapfile -t COMPREPLY < <(" ASK " \"${words[@]:1}\" 2>/dev/null)\n"
             "    if [[ ${COMPREPLY[0]-} == *: ]]; then compopt -o nospace 2>/dev/null; fi\n"
             "}\n"
             "complete -o default -F _gobble gobble\n"},
    {"zsh", "_gobble() {\n"
            "    local found=(${(f)\"$(" ASK " \"${(@)words[2,CURRENT]}\" 2>/dev/null)\"})\n"
            "    (( $#found )) || { _files; return }\n"
            "    compadd -S '' -- ${(M)found:#*:}\n"
            "    compadd -- ${found:#*:}\n"
            "}\n"
            "compdef _gobble gobble\n"},
    {"fish", "function __gobble_complete\n"
             "    set -l word (commandline -ct)\n"
             "    " ASK " (commandline -opc)[2..] \"$word\" 2>/dev/null | string match '*'\n"
             "    or __fish_complete_path \"$word\"\n"
             "end\n"
             "complete -c gobble -f -a '(__gobble_complete)'\n"},
};

/* Events name the fields, and bash inserts a candidate unquoted. So only plain names are offered.
 */
static void offer(const char *typed, const char *candidate)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.:/@";
    if (bytes_start_with(bytes_of(candidate), bytes_of(typed)) &&
        candidate[strspn(candidate, plain)] == '\0')
        puts(candidate);
}

/* The lower-case words of a usage such as "list | set DATASET" are the command's own verbs. */
static void offer_verbs(GbArena *arena, const char *typed, const char *usage)
{
    char *rest = arena_strdup(arena, usage);
    for (const char *word = strsep(&rest, " |"); word; word = strsep(&rest, " |")) {
        if (word[0] >= 'a' && word[0] <= 'z')
            offer(typed, word);
    }
}

/* The dataset's fields, as terms of a search; or the datasets, if it is NULL. */
static bool offer_names(GbInvocation *line, const char *dataset, const char *typed, GbError *error)
{
    const char *login = options_choose_instance(line, error)
                            ? instance_tenant_login(line->instance, line->tenant, error)
                            : NULL;
    if (!login)
        return false;

    GbResult names = {0};
    GbCatalog *catalog = catalog_open(login, "gobble completion");
    bool listed = catalog_search_names(catalog, line->arena, dataset, &names, error);
    catalog_close(catalog);

    for (size_t row = 0; row < names.row_count; row++) {
        const char *name = result_string(&names, row, 0);
        offer(typed, dataset ? arena_printf(line->arena, "%s:", name) : name);
    }
    return listed;
}

static bool offer_operands(const GbCommand *command, GbInvocation *line, const char *typed,
                           GbError *error)
{
    const char *usage = command->operands ? command->operands : "";
    if (line->operands.count > 0)
        return !strstr(usage, "TERM") || offer_names(line, line->operands.items[0], typed, error);

    if (bytes_start_with(bytes_of(usage + (usage[0] == '[')), bytes_of("DATASET")))
        return offer_names(line, NULL, typed, error);
    offer_verbs(line->arena, typed, usage);
    return true;
}

/* The last word is the one being typed. */
static bool complete(const GbInvocation *invocation, GbError *error)
{
    GbArena *arena = invocation->arena;
    size_t count = invocation->operands.count - 1;
    const char *typed = invocation->operands.items[count];
    char **words = ARENA_ARRAY(arena, char *, count);
    for (size_t i = 0; i < count; i++)
        words[i] = arena_strdup(arena, invocation->operands.items[i]);

    if (count > 0 && strcmp(words[count - 1], "--format") == 0) {
        offer_verbs(arena, typed, "table|csv|json");
        return true;
    }

    size_t position = options_find_command(words, count);
    if (position == count || strcmp(words[position], "help") == 0) {
        for (const GbCommand *const *command = all_commands; *command; command++)
            offer(typed, (*command)->name);
        return true;
    }

    const GbCommand *command = commands_find(words[position], error);
    GbInvocation line = {.arena = arena};
    memmove(words + 1, words, position * sizeof(char *));
    if (!command || !options_parse(command, words + 1, count - 1, &line, error))
        return false;
    if (typed[0] != '-')
        return offer_operands(command, &line, typed, error);

    for (const GbOption *option = options_of(arena, command); option->name; option++)
        offer(typed, arena_printf(arena, "--%s", option->name));
    return true;
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    if (invocation_option(invocation, "after"))
        return complete(invocation, error);

    const char *shell = invocation->operands.items[0];
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        if (strcmp(shell, scripts[i].shell) == 0) {
            fputs(scripts[i].script, stdout);
            return true;
        }
    }
    return error_set(error, GB_ERROR_USAGE, "the shell is bash, zsh or fish, not \"%s\"", shell);
}

static const GbOption options[] = {
    {"after", NULL, "For the script: take the words typed so far, and complete the last"},
    {0},
};

const GbCommand completion_command = {
    .name = "completion",
    .summary = "Print a shell's script for completing commands, options, datasets and fields",
    .operands = "bash|zsh|fish",
    .min_operands = 1,
    .max_operands = GB_ANY_NUMBER,
    .options = options,
    .example = "source <(gobble completion bash)",
    .run = run,
};
