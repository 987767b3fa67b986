/* A tenant as an instance's folder knows it: a password, a key, and perhaps a database's name. */
#pragma once

#include "catalog/tenants.h"
#include "instance/instance.h"

/*
 * Makes whatever is missing of the tenant, through the administrator's connection to the first
 * catalog. It may be interrupted anywhere and run again. A revoked key is replaced.
 */
bool tenant_provision(const GbInstance *instance, GbCatalog *first, const char *name,
                      bool has_own_database, GbTenant *tenant, GbError *error);

/* The administrator's connection to a catalog, to be closed. NULL names the first. */
GbCatalog *tenant_open_catalog(const GbInstance *instance, const char *database, GbError *error);

bool tenant_remove_secrets(const GbInstance *instance, const char *name, GbError *error);
