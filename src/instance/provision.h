/* Giving an instance's PostgreSQL what the roles need. */
#pragma once

#include "catalog/connection.h"
#include "instance/instance.h"

/*
 * Makes whatever is missing of the database, the catalog, the roles' logins and the default tenant
 * with its key. It may be interrupted anywhere and run again.
 */
bool instance_provision(const GbInstance *instance, GbError *error);

/* Only the extension and its record of the store, through the administrator's connection. */
bool instance_install_catalog(const GbInstance *instance, GbCatalog *catalog, GbError *error);
