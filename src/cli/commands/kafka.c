#include "catalog/kafka.h"

#include <stdio.h>

#include "cli/commands.h"
#include "cli/script.h"
#include "common/json_text.h"
#include "instance/files.h"

#define LISTING                                                                                    \
    "SELECT dataset, source, topic, state, lag, events, rejected, last_error, last_error_at "      \
    "FROM gobble.kafka_sources ORDER BY dataset, source"

enum {
    FIRST_SETTING = 3, /* after the action, the dataset and the source */
};

static bool append_setting(GbBuffer *changes, const char *operand, GbError *error)
{
    const char *equals = strchr(operand, '=');
    if (!equals)
        return error_set(error, GB_ERROR_USAGE, "a setting is not written as NAME=VALUE");

    const char *value = equals + 1;
    if (value[0] == '@')
        value = files_read(changes->arena, value + 1, error);
    if (!value)
        return false;

    json_append_string(changes, (GbBytes){operand, (size_t)(equals - operand)});
    buffer_put_u8(changes, ':');
    if (value[0])
        json_append_string(changes, bytes_of(value));
    else
        buffer_append_string(changes, "null");
    return true;
}

static bool set_source(const GbInvocation *invocation, GbCatalog *catalog, GbError *error)
{
    const char *const *operands = invocation->operands.items;
    GbBuffer changes = {.arena = invocation->arena};
    buffer_put_u8(&changes, '{');
    for (size_t i = FIRST_SETTING; i < invocation->operands.count; i++) {
        if (i > FIRST_SETTING)
            buffer_put_u8(&changes, ',');
        if (!append_setting(&changes, operands[i], error))
            return false;
    }
    buffer_put_u8(&changes, '}');

    return catalog_set_kafka_source(catalog, operands[1], operands[2], buffer_bytes(&changes),
                                    error);
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    const char *const *operands = invocation->operands.items;
    size_t count = invocation->operands.count;
    if (strcmp(operands[0], "list") == 0 && count == 1)
        return script_run(invocation, LISTING, error);

    bool sets = strcmp(operands[0], "set") == 0 && count > FIRST_SETTING;
    bool drops = strcmp(operands[0], "drop") == 0 && count == FIRST_SETTING;
    if (!sets && !drops)
        return error_set(error, GB_ERROR_USAGE, "kafka takes %s", kafka_command.operands);

    const char *login = instance_tenant_login(invocation->instance, invocation->tenant, error);
    if (!login)
        return false;

    GbCatalog *catalog = catalog_open(login, "gobble kafka");
    bool succeeded = sets ? set_source(invocation, catalog, error)
                          : catalog_drop_kafka_source(catalog, operands[1], operands[2], error);
    catalog_close(catalog);

    if (succeeded)
        printf("The Kafka source %s of %s is %s.\n", operands[2], operands[1],
               sets ? "set; `gobble kafka list` shows how it fares" : "dropped");
    return succeeded;
}

const GbCommand kafka_command = {
    .name = "kafka",
    .summary = "List, add, change or drop the Kafka topics that feed datasets",
    .operands = "list | set DATASET SOURCE NAME=VALUE... | drop DATASET SOURCE",
    .min_operands = 1,
    .max_operands = GB_ANY_NUMBER,
    .reports = true,
    .example = "gobble kafka set logs app-logs bootstrap.servers=kafka:9093 ssl.ca.pem=@ca.pem "
               "\\\n      security.protocol=SSL",
    .run = run,
};
