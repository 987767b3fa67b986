#include <stdio.h>

#include "catalog/login.h"
#include "cli/commands.h"
#include "instance/endpoints.h"
#include "instance/secrets.h"

static const struct {
    const char *variable;
    const char *keyword;
} login_variables[] = {
    {"PGHOST", "host"},         {"PGPORT", "port"},       {"PGUSER", "user"},
    {"PGPASSWORD", "password"}, {"PGDATABASE", "dbname"},
};

static void print_export(const char *variable, const char *value)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.:/";
    if (value[strspn(value, plain)] == '\0') {
        printf("export %s=%s\n", variable, value);
        return;
    }

    printf("export %s='", variable);
    for (; *value; value++) {
        if (*value == '\'')
            fputs("'\\''", stdout);
        else
            putchar(*value);
    }
    puts("'");
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    const GbInstance *instance = invocation->instance;
    const char *login = invocation_option(invocation, "admin")
                            ? instance_login_for(instance, instance_admin_login(instance, error),
                                                 invocation->tenant)
                            : instance_tenant_login(instance, invocation->tenant, error);
    const char *url = login ? endpoints_url(instance, error) : NULL;
    const char *grpc_url = url ? endpoints_grpc_url(instance, error) : NULL;
    const char *key = grpc_url ? secrets_key(instance, invocation->tenant, error) : NULL;
    if (!key)
        return false;

    for (size_t i = 0; i < COUNT_OF(login_variables); i++) {
        const char *value = login_part(invocation->arena, login, login_variables[i].keyword);
        if (value)
            print_export(login_variables[i].variable, value);
    }
    print_export("GOBBLE_TENANT", invocation->tenant);
    print_export("GOBBLE_URL", url);
    print_export("GOBBLE_GRPC_URL", grpc_url);
    print_export("GOBBLE_KEY", key);
    return true;
}

const GbCommand env_command = {
    .name = "env",
    .summary = "Print the variables with which psql, curl and gobble act as the tenant",
    .options =
        (const GbOption[]){
            {"admin", NULL, "Give the database administrator's login instead of the tenant's"},
            {0},
        },
    .example = "eval \"$(gobble env)\" && psql",
    .run = run,
};
