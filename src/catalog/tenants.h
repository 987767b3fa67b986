/* Making, changing and dropping tenants, as the administrator. */
#pragma once

#include "catalog/connection.h"

typedef struct {
    bool exists;
    int64_t id;
    const char *database; /* or NULL, if it has none of its own */
} GbTenant;

/* In the first catalog. Each of these may be repeated. */
bool catalog_find_tenant(GbCatalog *first, GbArena *arena, const char *name, GbTenant *tenant,
                         GbError *error);
bool catalog_create_tenant(GbCatalog *first, const char *name, GbError *error);

/* The steps of sql/tenants/tenant_databases.sql. The first also creates the database. */
bool catalog_reserve_database(GbCatalog *first, GbArena *arena, const char *name, GbTenant *tenant,
                              GbError *error);
bool catalog_move_in(GbCatalog *own, const char *name, const GbTenant *tenant, GbError *error);
bool catalog_open_database(GbCatalog *first, const char *name, GbError *error);

/* In the tenant's catalog. */
bool catalog_set_tenant_password(GbCatalog *catalog, GbArena *arena, const char *name,
                                 const char *password, GbError *error);
bool catalog_suspend_tenant(GbCatalog *catalog, const char *name, bool suspended, GbError *error);

/* An empty amount lifts the quota. All or none are set. */
bool catalog_set_quotas(GbCatalog *catalog, const char *name, GbParamArray *quotas,
                        GbParamArray *amounts, GbError *error);

/* Whether a keeper and a worker have found the catalog. */
bool catalog_is_served(GbCatalog *catalog, GbArena *arena, bool *is_served, GbError *error);

enum {
    GB_TENANT_CELL_COUNT = 7,
};

/* Rows of gobble.tenants, up to its quotas, as text: all in the catalog, or the one named. */
bool catalog_list_tenants(GbCatalog *catalog, GbArena *arena, const char *name, GbResult *tenants,
                          GbError *error);

/* The steps of a drop: in the tenant's catalog, until no object remains, and then in the first. */
bool catalog_count_datasets(GbCatalog *catalog, GbArena *arena, const char *name, int64_t *count,
                            GbError *error);
bool catalog_drop_tenant(GbCatalog *catalog, const char *name, GbError *error);
bool catalog_remaining_objects(GbCatalog *catalog, GbArena *arena, const char *name, int64_t *count,
                               GbError *error);
bool catalog_forget_tenant(GbCatalog *first, GbArena *arena, const char *name,
                           const GbTenant *tenant, GbError *error);
