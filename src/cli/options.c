#include "cli/options.h"

#include <ctype.h>
#include <stdlib.h>

#include "common/quantity.h"
#include "common/suggest.h"

static const GbOption format_option = {"format", "FORMAT", "table (default), csv or json"};

static const GbOption common_options[] = {
    {"dir", "DIR", "The instance's folder (default: $GOBBLE_DIR, or ./.gobble)"},
    {"tenant", "NAME", "The tenant to act as (default: $GOBBLE_TENANT, or main)"},
    {"help", NULL, "Show this help"},
    {0},
};

static GbOption option_for_setting(GbArena *arena, const GbSettingInfo *setting)
{
    GbOption option = {setting->name, setting->value_name, setting->help};
    if (setting->fallback)
        option.help = arena_printf(arena, "%s (default: %s)", setting->help, setting->fallback);
    return option;
}

const GbOption *options_of(GbArena *arena, const GbCommand *command)
{
    GB_ARRAY(GbOption) all = {0};
    for (const GbOption *own = command->options; own && own->name; own++)
        ARRAY_PUSH(arena, &all, *own);

    for (size_t i = 0; i < GB_SETTING_COUNT; i++) {
        if (setting_table[i].takers & command->settings)
            ARRAY_PUSH(arena, &all, option_for_setting(arena, &setting_table[i]));
    }

    if (command->reports)
        ARRAY_PUSH(arena, &all, format_option);
    for (size_t i = 0; i < COUNT_OF(common_options); i++)
        ARRAY_PUSH(arena, &all, common_options[i]);
    return all.items;
}

static const GbOption *find_option(const GbOption *options, GbBytes name)
{
    for (; options->name; options++) {
        if (bytes_equal(name, bytes_of(options->name)))
            return options;
    }
    return NULL;
}

/* "-" is standard input, and SQL may begin with a comment. */
static bool is_option(const char *argument)
{
    return argument[0] == '-' && argument[1] != '\0' && !strchr(argument, '\n');
}

static GbBytes option_name(const char *argument)
{
    if (strcmp(argument, "-h") == 0)
        return bytes_of("help");

    const char *name = argument + (argument[1] == '-' ? 2 : 0);
    return (GbBytes){name, strcspn(name, "=")};
}

size_t options_find_command(char **arguments, size_t count)
{
    size_t index = 0;
    while (index < count && is_option(arguments[index])) {
        const char *argument = arguments[index++];
        GbBytes name = option_name(argument);
        const GbOption *option = find_option(common_options, name);
        if (bytes_equal(name, bytes_of(format_option.name)))
            option = &format_option;

        if (option && option->value_name && !strchr(argument, '='))
            index++;
    }
    return GB_MIN(index, count);
}

static bool refuse_option(GbArena *arena, const GbOption *options, const char *argument,
                          GbError *error)
{
    GbSuggestion suggestion = {.typed = arena_copy(arena, option_name(argument)).data};
    for (; options->name; options++)
        suggestion_offer(&suggestion, options->name);

    error_set(error, GB_ERROR_USAGE, "unknown option %.*s", (int)strcspn(argument, "="), argument);
    return suggestion.best && error_hint(error, "Did you mean --%s?", suggestion.best);
}

static bool is_operand(const GbCommand *command, const char *argument)
{
    return !is_option(argument) ||
           (command->operands_may_be_dashed && argument[1] != '-' && strcmp(argument, "-h") != 0);
}

/* -n 3 or -since 1h would be read as words to leave out and to find, and quietly find nothing. */
static bool check_dashed_operand(const GbOption *options, const char *operand, GbError *error)
{
    if (operand[0] != '-')
        return true;

    const char *word = operand + 1;
    bool is_count = word[0] == 'n' && word[1 + strspn(word + 1, "0123456789")] == '\0';
    bool is_letter = isalpha((unsigned char)word[0]) && word[1] == '\0';
    const GbOption *meant = find_option(options, bytes_of(is_count ? "limit" : word));
    if (!meant && !is_letter)
        return true;

    error_set(error, GB_ERROR_USAGE, "unknown option %s", operand);
    if (meant)
        return error_hint(error, "Did you mean --%s? To leave out the word, write NOT %s.",
                          meant->name, word);
    return error_hint(error, "--help lists the options. To leave out the word, write NOT %s.",
                      word);
}

bool options_parse(const GbCommand *command, char **arguments, size_t count,
                   GbInvocation *invocation, GbError *error)
{
    GbArena *arena = invocation->arena;
    const GbOption *options = options_of(arena, command);
    bool only_operands = false;

    for (size_t i = 0; i < count; i++) {
        const char *argument = arguments[i];
        if (only_operands || is_operand(command, argument)) {
            if (!only_operands && !check_dashed_operand(options, argument, error))
                return false;
            ARRAY_PUSH(arena, &invocation->operands, argument);
            continue;
        }
        if (strcmp(argument, "--") == 0) {
            only_operands = true;
            continue;
        }

        const GbOption *option = find_option(options, option_name(argument));
        const char *equals = strchr(argument, '=');
        if (!option)
            return refuse_option(arena, options, argument, error);
        if (equals && !option->value_name)
            return error_set(error, GB_ERROR_USAGE, "--%s takes no value", option->name);

        const char *value = equals ? equals + 1 : "";
        if (option->value_name && !equals) {
            i++;
            if (i == count || strncmp(arguments[i], "--", 2) == 0)
                return error_set(error, GB_ERROR_USAGE, "--%s needs a value", option->name);
            value = arguments[i];
        }
        ARRAY_PUSH(arena, &invocation->options, (GbGivenOption){option->name, value});
    }
    return true;
}

bool options_choose_instance(GbInvocation *invocation, GbError *error)
{
    const char *tenant = invocation_option(invocation, "tenant");
    const char *usual = getenv("GOBBLE_TENANT");
    if (!tenant)
        tenant = usual && usual[0] ? usual : GB_DEFAULT_TENANT;
    invocation->tenant = tenant;

    const char *folder = invocation_option(invocation, "dir");
    if (!folder)
        folder = getenv("GOBBLE_DIR");

    GbInstance *instance =
        instance_open(invocation->arena, folder && folder[0] ? folder : ".gobble", error);
    if (!instance)
        return false;

    for (GbSetting setting = 0; setting < GB_SETTING_COUNT; setting++) {
        const char *name = setting_table[setting].name;
        const char *value = invocation_option(invocation, name);
        if (value && !settings_set(invocation->arena, &instance->settings, setting, value, error))
            return error_context(error, "--%s", name);
    }
    invocation->instance = instance;
    return true;
}

bool options_apply(const GbCommand *command, GbInvocation *invocation, GbError *error)
{
    if (invocation->operands.count < command->min_operands)
        return error_set(error, GB_ERROR_USAGE, "%s needs %s", command->name, command->operands);
    if (invocation->operands.count > command->max_operands) {
        return error_set(error, GB_ERROR_USAGE, "unexpected argument \"%s\"",
                         invocation->operands.items[command->max_operands]);
    }

    const char *format = invocation_option(invocation, "format");
    if (command->reports && format && !report_parse_format(format, &invocation->format, error))
        return false;
    return options_choose_instance(invocation, error);
}

const char *invocation_option(const GbInvocation *invocation, const char *name)
{
    for (size_t i = invocation->options.count; i-- > 0;) {
        if (strcmp(invocation->options.items[i].name, name) == 0)
            return invocation->options.items[i].value;
    }
    return NULL;
}

GbNames invocation_names(const GbInvocation *invocation, const char *name)
{
    const char *list = invocation_option(invocation, name);
    GbNames names = {0};
    for (char *rest = list ? arena_strdup(invocation->arena, list) : NULL; rest;) {
        rest += strspn(rest, " ");
        ARRAY_PUSH(invocation->arena, &names, strsep(&rest, ","));
    }
    return names;
}

bool invocation_count(const GbInvocation *invocation, const char *name, uint64_t *count,
                      GbError *error)
{
    const char *text = invocation_option(invocation, name);
    return !text || quantity_parse_count(text, count, error) || error_context(error, "--%s", name);
}

bool invocation_duration(const GbInvocation *invocation, const char *name, int64_t *duration,
                         GbError *error)
{
    const char *text = invocation_option(invocation, name);
    return !text || quantity_parse_duration(text, duration, error) ||
           error_context(error, "--%s", name);
}
