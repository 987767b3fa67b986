/* What the gateway holds for each of the instance's catalogs. Threads may share all of it. */
#pragma once

#include "catalog/databases.h"
#include "catalog/pool.h"
#include "ingest/writer.h"

/* It lasts as long as the gateway, even if its database is dropped. */
typedef struct {
    const char *database; /* NULL for the first */
    const char *login;    /* the gateway's */
    const char *server;   /* the same without a user */
    GbWriter *writer;
    GbCatalogPool *lookups; /* one connection, for keys */
} GbGatewayCatalog;

typedef struct GbGatewayCatalogs GbGatewayCatalogs;
typedef GB_ARRAY(const GbGatewayCatalog *) GbGatewayCatalogList;

GbGatewayCatalogs *catalogs_create(const char *login);
void catalogs_destroy(GbGatewayCatalogs *catalogs);

/* Makes it if it is new. Sends nothing. */
const GbGatewayCatalog *catalogs_get(GbGatewayCatalogs *catalogs, const char *database);

/* All that there are now, the first first. */
bool catalogs_list(GbGatewayCatalogs *catalogs, GbArena *arena, GbGatewayCatalogList *list,
                   GbError *error);
