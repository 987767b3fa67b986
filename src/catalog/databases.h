/*
 * An instance's catalogs: the first, and one in each database that a tenant has to itself. A role
 * serves them all under one login, and learns of them from the first.
 */
#pragma once

#include "catalog/connection.h"

typedef GB_ARRAY(const char *) GbDatabaseNames;

/* Appends NULL, for the first catalog, and then the names of the others' databases. */
bool catalog_list_databases(GbCatalog *first, GbArena *arena, GbDatabaseNames *names,
                            GbError *error);

static inline bool databases_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool databases_include(const GbDatabaseNames *names, const char *database);

typedef struct {
    GbArena *arena; /* lasts until it has been stopped */
    const char *database;
    const char *login;
    void *work; /* what `start` returned */
} GbServedCatalog;

/* Some work that goes on for each catalog. Fill in the first four members. For one thread. */
typedef struct {
    const char *login;
    void *(*start)(void *context, const GbServedCatalog *served);
    void (*stop)(void *work);
    void *context;

    GbArena *arena;
    GB_ARRAY(GbServedCatalog) served; /* the first catalog first */
} GbCatalogSet;

/* Starts the first catalog's work, whether or not that can be reached. */
void catalog_set_open(GbCatalogSet *set);

/* Starts the work of new catalogs, and stops that of those that are gone. */
bool catalog_set_follow(GbCatalogSet *set, GbCatalog *first, GbError *error);

void catalog_set_close(GbCatalogSet *set);
