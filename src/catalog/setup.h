/* Setting a catalog up, as the database's administrator. Each call may be repeated. */
#pragma once

#include "catalog/connection.h"

/* The roles that hold each process's rights. They cannot log in themselves. */
#define GB_GATEWAY_ROLE "gobble_gateway"
#define GB_KEEPER_ROLE "gobble_keeper"
#define GB_WORKER_ROLE "gobble_worker"

/* Creates the extension if it is missing, and records where the store is. */
bool catalog_install(GbCatalog *catalog, const char *store_url, GbError *error);

/* Creates `login` as a member of one of the roles above, or sets its password. */
bool catalog_set_login(GbCatalog *catalog, const char *role, const char *login,
                       const char *password, GbError *error);

/* Creates a database on the same server, unless it exists. The name must need no escaping. */
bool catalog_ensure_database(GbCatalog *catalog, const char *name, GbError *error);
