/* Giving an instance's PostgreSQL what the roles need. */
#pragma once

#include "catalog/connection.h"
#include "instance/instance.h"

/*
 * Makes whatever is missing of the database, the catalog, the roles' logins and the default tenant
 * with its key. It may be interrupted anywhere and run again.
 */
bool instance_provision(const GbInstance *instance, GbError *error);

/* The same for one tenant, through the administrator's connection. */
bool instance_provision_tenant(const GbInstance *instance, GbCatalog *catalog, const char *tenant,
                               GbError *error);
