/* Tenants and their API keys. */
#pragma once

#include "catalog/connection.h"

/* Whom a key stands for. */
typedef struct {
    int64_t tenant_id;
    const char *tenant;
    const char *login; /* acts as the tenant; its password is the key itself */
} GbCaller;

/* As the administrator: creates the tenant if it is missing, and sets its password. */
bool catalog_ensure_tenant(GbCatalog *catalog, const char *name, const char *password,
                           GbError *error);

/* As the administrator: returns a new key, of which the catalog keeps only hashes. */
const char *catalog_create_key(GbCatalog *catalog, GbArena *arena, const char *tenant,
                               GbError *error);

/* As the gateway. An unknown key is GB_ERROR_UNAUTHORIZED. */
bool catalog_authenticate(GbCatalog *catalog, GbArena *arena, GbBytes key, GbCaller *caller,
                          GbError *error);
