#include "catalog/search.h"

#include <inttypes.h>

bool catalog_translate_search(GbCatalog *catalog, GbArena *arena, const GbSearchRequest *search,
                              GbSearchSql *sql, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena,
                       "SELECT gobble_search.select_list($1, regexp_split_to_array($5, ' *, *')),"
                       " gobble_search.relation($1)::text,"
                       " concat_ws(' AND ', 'event_time >= ' || gobble_search.time_value($3),"
                       "           'event_time < ' || gobble_search.time_value($4),"
                       "           t.condition),"
                       " t.seeks_words FROM gobble_search.translate($1, $2) AS t",
                       PARAMS(param_string(search->dataset), param_string(search->search),
                              param_optional_string(search->since),
                              param_optional_string(search->until),
                              param_optional_string(search->fields)),
                       &result, error))
        return false;

    *sql = (GbSearchSql){
        .select_list = result_string(&result, 0, 0),
        .table = result_string(&result, 0, 1),
        .condition = result_string(&result, 0, 2),
        .seeks_words = result_integer(&result, 0, 3) != 0,
    };
    return true;
}

const char *search_statement(GbArena *arena, const GbSearchSql *sql, uint64_t limit)
{
    return arena_printf(arena,
                        "SELECT %s\n"
                        "FROM (SELECT * FROM %s\n"
                        "      WHERE %s\n"
                        "      ORDER BY event_time DESC, event_id DESC LIMIT %" PRIu64
                        ") AS newest\n"
                        "ORDER BY newest.event_time, newest.event_id",
                        sql->select_list, sql->table, sql->condition, limit);
}

const char *catalog_share_snapshot(GbCatalog *catalog, GbArena *arena, GbError *error)
{
    GbResult result;
    if (!catalog_execute(catalog, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ", NO_PARAMS,
                         error) ||
        !catalog_query(catalog, arena, "SELECT pg_export_snapshot()", NO_PARAMS, &result, error))
        return NULL;
    return arena_printf(arena,
                        "BEGIN ISOLATION LEVEL REPEATABLE READ; SET TRANSACTION SNAPSHOT '%s';",
                        result_string(&result, 0, 0));
}

bool catalog_advance_tail(GbCatalog *catalog, GbArena *arena, const char *table, GbTail *tail,
                          GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble_search.arrivals($1::regclass, $2)",
                       PARAMS(param_string(table), param_optional_string(tail->place)), &result,
                       error))
        return false;

    *tail = (GbTail){result_string(&result, 0, 0), result_string(&result, 0, 1)};
    return true;
}

const char *tail_statement(GbArena *arena, const GbSearchSql *sql, const GbTail *tail)
{
    return arena_printf(arena, "SELECT %s FROM %s AS t WHERE %s AND %s ORDER BY t.event_id",
                        sql->select_list, sql->table, tail->condition, sql->condition);
}

bool catalog_funnel(GbCatalog *catalog, GbArena *arena, const char *query, GbResult *steps,
                    GbError *error)
{
    /* So that the query ends if the program is interrupted. */
    return catalog_execute(catalog, "SET client_connection_check_interval = '1s'", NO_PARAMS,
                           error) &&
           catalog_query(catalog, arena,
                         "SELECT scan::text, dataset, step, amount::text, total::text, unit"
                         " FROM gobble_search.funnel($1)",
                         PARAMS(param_string(query)), steps, error);
}

bool catalog_search_names(GbCatalog *catalog, GbArena *arena, const char *dataset, GbResult *names,
                          GbError *error)
{
    if (!dataset)
        return catalog_query(catalog, arena, "SELECT gobble_search.datasets()", NO_PARAMS, names,
                             error);
    return catalog_query(catalog, arena, "SELECT name FROM gobble_search.fields($1)",
                         PARAMS(param_string(dataset)), names, error);
}
