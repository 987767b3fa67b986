/* Searching, following and explaining, under a tenant's login. See sql/search/. */
#pragma once

#include "catalog/connection.h"

typedef struct {
    const char *dataset;
    const char *search;
    const char *since; /* these three may be NULL */
    const char *until;
    const char *fields; /* their names, with commas between */
} GbSearchRequest;

/* The pieces of SQL that a search becomes. */
typedef struct {
    const char *select_list;
    const char *table;
    const char *condition;
    bool seeks_words; /* some term names no field */
} GbSearchSql;

bool catalog_translate_search(GbCatalog *catalog, GbArena *arena, const GbSearchRequest *search,
                              GbSearchSql *sql, GbError *error);

/* The search's last `limit` events in time, oldest first. */
const char *search_statement(GbArena *arena, const GbSearchSql *sql, uint64_t limit);

/*
 * Just after catalog_begin: holds the transaction to one snapshot, and returns the statements with
 * which another session joins it.
 */
const char *catalog_share_snapshot(GbCatalog *catalog, GbArena *arena, GbError *error);

/* Where a tail has got to. Zeroed, it is yet to start. */
typedef struct {
    const char *place;
    const char *condition; /* for the events that the last step found, or NULL if there were none */
} GbTail;

bool catalog_advance_tail(GbCatalog *catalog, GbArena *arena, const char *table, GbTail *tail,
                          GbError *error);

/* Those events, as far as they match the search. */
const char *tail_statement(GbArena *arena, const GbSearchSql *sql, const GbTail *tail);

typedef enum {
    GB_FUNNEL_SCAN,
    GB_FUNNEL_DATASET,
    GB_FUNNEL_STEP,
    GB_FUNNEL_AMOUNT,
    GB_FUNNEL_TOTAL,
    GB_FUNNEL_UNIT,
    GB_FUNNEL_CELL_COUNT,
} GbFunnelCell;

/* Runs the query, and gives the steps of its pruning. Every cell is text. */
bool catalog_funnel(GbCatalog *catalog, GbArena *arena, const char *query, GbResult *steps,
                    GbError *error);

/* A name in each row: of the dataset's fields, or of the datasets if it is NULL. */
bool catalog_search_names(GbCatalog *catalog, GbArena *arena, const char *dataset, GbResult *names,
                          GbError *error);
