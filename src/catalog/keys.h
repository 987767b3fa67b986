/* API keys: sql/tenants/keys.sql explains them. */
#pragma once

#include "catalog/connection.h"

enum {
    GB_NAME_SIZE = 64, /* of a role or a dataset, with its NUL */
    GB_MAX_KEY_DATASETS = 32,
};

/* Whom a key stands for, and what it may do. It holds no pointer, so it can be copied. */
typedef struct {
    int64_t tenant_id; /* 0 for an operator's key */
    bool may_ingest;
    bool may_read;
    bool has_neighbours;      /* the instance has other tenants */
    char login[GB_NAME_SIZE]; /* if it may read; the password is the key itself */
    char role[GB_NAME_SIZE];  /* for that login to take: the tenant's, for an admin key */
    char datasets[(GB_MAX_KEY_DATASETS * GB_NAME_SIZE) + 2]; /* between slashes; empty for all */
} GbCaller;

/*
 * As the gateway. A key that this catalog has never known is GB_ERROR_NOT_FOUND, a revoked or
 * expired one GB_ERROR_UNAUTHORIZED, and that of a suspended tenant GB_ERROR_FORBIDDEN.
 */
bool catalog_authenticate(GbCatalog *catalog, const char *key, GbCaller *caller, GbError *error);

/* As the gateway: tells the audit log. */
bool catalog_note_refusal(GbCatalog *catalog, const GbCaller *caller, const char *reason,
                          GbError *error);

/* All but the scopes may be left zero. Lists have commas between their items. */
typedef struct {
    const char *scopes;
    const char *datasets;
    const char *name;
    int64_t lifetime;
} GbKeyTerms;

typedef struct {
    const char *id;
    const char *secret;
} GbNewKey;

/* As the tenant. The key to revoke is given by its id, or is itself. */
bool catalog_create_key(GbCatalog *catalog, GbArena *arena, const GbKeyTerms *terms, GbNewKey *key,
                        GbError *error);
bool catalog_revoke_key(GbCatalog *catalog, const char *key, GbError *error);

/* As the administrator: a tenant's admin key or, if the tenant is NULL, an operator's key. */
bool catalog_issue_key(GbCatalog *catalog, GbArena *arena, const char *tenant,
                       const GbKeyTerms *terms, GbNewKey *key, GbError *error);
bool catalog_revoke_operator_key(GbCatalog *catalog, const char *key, GbError *error);
bool catalog_key_is_live(GbCatalog *catalog, GbArena *arena, const char *key, bool *is_live,
                         GbError *error);
