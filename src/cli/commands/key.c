#include <stdio.h>

#include "catalog/keys.h"
#include "cli/commands.h"
#include "cli/script.h"
#include "instance/tenant.h"

#define LISTING                                                                                    \
    "SELECT id, name, array_to_string(scopes, ',') AS scopes, "                                    \
    "array_to_string(datasets, ',') AS datasets, state, created_at, expires_at "                   \
    "FROM gobble.keys WHERE (tenant IS NULL) = %s ORDER BY created_at"

static const GbHeading headings[] = {{.name = "id"}, {.name = "key"}};

static bool is_for_operator(const GbInvocation *invocation)
{
    return invocation_option(invocation, "operator");
}

/* By default the key is all that goes to standard output, so that a script can catch it. */
static void show_key(const GbInvocation *invocation, const GbNewKey *key)
{
    if (invocation->format == GB_FORMAT_TABLE) {
        puts(key->secret);
        fprintf(stderr, "The key is shown only this once. Its id is %s.\n", key->id);
        return;
    }

    GbReport *report =
        report_start(invocation->arena, invocation->format, headings, COUNT_OF(headings));
    report_row(report, (const char *[]){key->id, key->secret});
    report_finish(report);
}

/* An option that is given several times adds up. NULL if it is not given. */
static const char *joined_option(const GbInvocation *invocation, const char *name)
{
    const char *joined = NULL;
    for (size_t i = 0; i < invocation->options.count; i++) {
        const GbGivenOption *given = &invocation->options.items[i];
        if (strcmp(given->name, name) == 0)
            joined = joined ? arena_printf(invocation->arena, "%s,%s", joined, given->value)
                            : given->value;
    }
    return joined;
}

static bool read_terms(const GbInvocation *invocation, GbKeyTerms *terms, GbError *error)
{
    *terms = (GbKeyTerms){
        .scopes = joined_option(invocation, "scope"),
        .datasets = joined_option(invocation, "dataset"),
        .name = invocation_option(invocation, "name"),
    };
    if (is_for_operator(invocation) && (terms->scopes || terms->datasets))
        return error_set(error, GB_ERROR_USAGE, "an operator's key has no --scope or --dataset");
    if (!terms->scopes)
        terms->scopes = is_for_operator(invocation) ? "metrics" : "ingest,read";

    if (!invocation_duration(invocation, "expires", &terms->lifetime, error))
        return false;
    return terms->lifetime > 0 || !invocation_option(invocation, "expires") ||
           error_set(error, GB_ERROR_USAGE, "--expires must be more than zero");
}

static bool create(const GbInvocation *invocation, GbCatalog *catalog, GbError *error)
{
    GbKeyTerms terms;
    GbNewKey key;
    bool created = read_terms(invocation, &terms, error) &&
                   (is_for_operator(invocation)
                        ? catalog_issue_key(catalog, invocation->arena, NULL, &terms, &key, error)
                        : catalog_create_key(catalog, invocation->arena, &terms, &key, error));
    if (created)
        show_key(invocation, &key);
    return created;
}

/* In case the revoked key was the one that `gobble env` prints. */
static bool renew_kept_key(const GbInvocation *invocation, GbError *error)
{
    GbTenant tenant;
    GbCatalog *first = tenant_open_catalog(invocation->instance, NULL, error);
    bool renewed = first && tenant_provision(invocation->instance, first, invocation->tenant, false,
                                             &tenant, error);
    catalog_close(first);
    return renewed;
}

static bool revoke(const GbInvocation *invocation, GbCatalog *catalog, GbError *error)
{
    const char *key = invocation->operands.items[1];
    bool revoked = is_for_operator(invocation) ? catalog_revoke_operator_key(catalog, key, error)
                                               : catalog_revoke_key(catalog, key, error) &&
                                                     renew_kept_key(invocation, error);
    if (revoked)
        puts("The key is revoked. Gateways refuse it within two seconds.");
    return revoked;
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    const char *action = invocation->operands.items[0];
    size_t count = invocation->operands.count;
    bool lists = strcmp(action, "list") == 0 && count == 1;
    bool creates = strcmp(action, "create") == 0 && count == 1;
    if (!lists && !creates && (strcmp(action, "revoke") != 0 || count != 2))
        return error_set(error, GB_ERROR_USAGE, "key takes %s", key_command.operands);

    const GbInstance *instance = invocation->instance;
    bool is_admin = is_for_operator(invocation);
    const char *login = is_admin ? instance_admin_login(instance, error)
                                 : instance_tenant_login(instance, invocation->tenant, error);
    if (!login)
        return false;
    if (lists) {
        const char *sql = arena_printf(invocation->arena, LISTING, is_admin ? "true" : "false");
        return script_run_as(invocation, login, sql, error);
    }

    GbCatalog *catalog = catalog_open(login, "gobble key");
    bool succeeded =
        creates ? create(invocation, catalog, error) : revoke(invocation, catalog, error);
    catalog_close(catalog);
    return succeeded;
}

static const GbOption options[] = {
    {"scope", "SCOPES", "Of ingest, read, presign and admin, with commas (default: ingest,read)"},
    {"dataset", "NAMES", "The only datasets that it reaches, with commas"},
    {"expires", "DURATION", "How long it lasts, such as 12h, 90d or 1y (default: for ever)"},
    {"name", "TEXT", "What it is for"},
    {"operator", NULL, "An operator's key, which reads all tenants' metrics and nothing else"},
    {0},
};

const GbCommand key_command = {
    .name = "key",
    .summary = "Create, list or revoke the tenant's API keys",
    .operands = "create | list | revoke ID",
    .min_operands = 1,
    .max_operands = 2,
    .options = options,
    .reports = true,
    .example = "gobble key create --tenant shop --scope ingest --dataset orders --expires 90d",
    .run = run,
};
