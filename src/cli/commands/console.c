#include "cli/commands/console.h"

#include <stdio.h>

#include "cli/commands.h"
#include "instance/endpoints.h"
#include "instance/secrets.h"

/* A browser keeps the part after # to itself, so the key reaches no proxy's log. */
const char *console_link(const GbInvocation *invocation, GbError *error)
{
    const char *url = endpoints_url(invocation->instance, error);
    const char *key = url ? secrets_key(invocation->instance, invocation->tenant, error) : NULL;
    return key ? arena_printf(invocation->arena, "%s/#key=%s", url, key) : NULL;
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    if (!instance_tenant_login(invocation->instance, invocation->tenant, error))
        return false;

    const char *link = console_link(invocation, error);
    if (link)
        puts(link);
    return link != NULL;
}

const GbCommand console_command = {
    .name = "console",
    .summary = "Print a link that opens the web console, signed in as the tenant",
    .example = "xdg-open \"$(gobble console)\"",
    .run = run,
};
