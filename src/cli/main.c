/* The program: finds the command, runs it, and turns its error into words and an exit code. */
#include <stdio.h>

#include "cli/commands.h"
#include "cli/options.h"
#include "instance/layout.h"

static void print_overview(void)
{
    puts("PolyGobble stores logs and events as Parquet and shows them as PostgreSQL tables.\n\n"
         "Usage: gobble COMMAND [OPTIONS]\n\n"
         "Commands:");
    for (const GbCommand *const *command = all_commands; *command; command++)
        printf("  %-12s%s\n", (*command)->name, (*command)->summary);

    puts("\nExample:\n"
         "  gobble up --detach\n"
         "  gobble ingest logs app.ndjson\n"
         "  gobble sql 'SELECT count(*) FROM logs'\n\n"
         "`gobble COMMAND --help` tells more, and `gobble --version` prints the version.");
}

static void print_help(GbArena *arena, const GbCommand *command)
{
    printf("%s.\n\nUsage: gobble %s [OPTIONS]", command->summary, command->name);
    if (command->operands)
        printf(" %s", command->operands);

    puts("\n\nOptions:");
    for (const GbOption *option = options_of(arena, command); option->name; option++) {
        const char *value = option->value_name ? option->value_name : "";
        printf("  --%-23s %s\n", arena_printf(arena, "%s %s", option->name, value), option->help);
    }
    printf("\nExample:\n  %s\n", command->example);
}

/* Suspending a tenant bars its login, of which PostgreSQL can say only that it is barred. */
static bool explain_suspension(const GbInvocation *invocation, GbError *error)
{
    const char *tenant = invocation->tenant;
    if (!strstr(error->message,
                arena_printf(invocation->arena, "role \"%s\" is not permitted to log in", tenant)))
        return false;

    error_set(error, GB_ERROR_FORBIDDEN, "the tenant \"%s\" is suspended", tenant);
    return error_hint(error, "The operator can resume it, with `gobble tenant resume %s`.", tenant);
}

static bool run_command(GbArena *arena, const GbCommand *command, char **arguments, size_t count,
                        GbError *error)
{
    GbInvocation invocation = {.arena = arena};
    if (!options_parse(command, arguments, count, &invocation, error))
        return false;

    if (invocation_option(&invocation, "help")) {
        print_help(arena, command);
        return true;
    }
    return options_apply(command, &invocation, error) &&
           (command->run(&invocation, error) || explain_suspension(&invocation, error));
}

static bool run(GbArena *arena, char **arguments, size_t count, GbError *error)
{
    if (count == 1 && strcmp(arguments[0], "--version") == 0) {
        puts("gobble " GOBBLE_VERSION);
        return true;
    }
    if (count > 0 && strcmp(arguments[0], "help") == 0)
        arguments[0] = arena_strdup(arena, "--help");

    size_t position = options_find_command(arguments, count);
    if (position == count) {
        print_overview();
        return count == 0 || strcmp(arguments[0], "--help") == 0 ||
               strcmp(arguments[0], "-h") == 0 ||
               error_set(error, GB_ERROR_USAGE, "no command was given");
    }

    const GbCommand *command = commands_find(arguments[position], error);
    if (!command)
        return false;

    memmove(arguments + 1, arguments, position * sizeof(char *));
    if (run_command(arena, command, arguments + 1, count - 1, error))
        return true;

    if (error->kind == GB_ERROR_USAGE && error->hint[0] == '\0')
        error_hint(error, "See `gobble %s --help`.", command->name);
    return false;
}

static bool finish_output(GbError *error)
{
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           error_from_errno(error, "cannot write to standard output");
}

int main(int argc, char **argv)
{
    GbArena *arena = arena_create();
    layout_name_authorities(arena);

    GbError error = {0};
    bool succeeded = run(arena, argv + 1, (size_t)argc - 1, &error) && finish_output(&error);
    arena_destroy(arena);
    if (succeeded)
        return 0;

    fflush(stdout);
    fprintf(stderr, "gobble: %s\n", error.message);
    if (error.hint[0])
        fprintf(stderr, "%s\n", error.hint);
    return error_exit_code(&error);
}
