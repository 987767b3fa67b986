/* A few connections to one catalog, for threads to take turns with. */
#pragma once

#include "catalog/connection.h"

typedef struct GbCatalogPool GbCatalogPool;

/* The first two are as for catalog_open. A connection is made only when first used. */
GbCatalogPool *catalog_pool_create(const char *connection_string, const char *application,
                                   size_t size);

/* All must have been given back. */
void catalog_pool_destroy(GbCatalogPool *pool);

/* Waits until one is free. */
GbCatalog *catalog_pool_take(GbCatalogPool *pool);
void catalog_pool_give_back(GbCatalogPool *pool, GbCatalog *catalog);
