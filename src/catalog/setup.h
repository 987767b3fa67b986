/* Setting a catalog up, as the database's administrator. Each call may be repeated. */
#pragma once

#include "catalog/connection.h"

/* The roles that hold each process's rights. They cannot log in themselves. */
#define GB_GATEWAY_ROLE "gobble_gateway"
#define GB_KEEPER_ROLE "gobble_keeper"
#define GB_WORKER_ROLE "gobble_worker"

/* Creates the extension if it is missing. */
bool catalog_install(GbCatalog *catalog, GbError *error);

/* An object that the store must hold if it has moved to this place, or NULL. */
bool catalog_proof_of_move(GbCatalog *catalog, GbArena *arena, const char *store_url,
                           const char **key, GbError *error);

/* Records where the store is, unless the catalog is too new for this build. */
bool catalog_set_store(GbCatalog *catalog, const char *store_url, GbError *error);

/* Creates `login` as a member of one of the roles above, or sets its password. */
bool catalog_set_login(GbCatalog *catalog, const char *role, const char *login,
                       const char *password, GbError *error);

/* Creates a database on the same server, unless it exists. The name must need no escaping. */
bool catalog_ensure_database(GbCatalog *catalog, const char *name, GbError *error);
