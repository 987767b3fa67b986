#include "catalog/read_plans.h"

const GbHeading plan_piece_headings[GB_PLAN_PIECE_CELL_COUNT] = {
    {.name = "piece"},
    {.name = "rows", .kind = GB_CELL_NUMBER},
    {.name = "row_groups", .kind = GB_CELL_NUMBER},
    {.name = "bytes_to_read", .kind = GB_CELL_SIZE},
};

const char *catalog_read_plan(GbCatalog *catalog, GbArena *arena, const GbPlanRequest *request,
                              GbError *error)
{
    GbParamArray columns = param_array_start(arena, GB_SQL_TEXT);
    for (size_t i = 0; i < request->column_count; i++)
        param_array_add(&columns, param_string(request->columns[i]));

    GbParams params =
        PARAMS(param_string(request->dataset), param_array(&columns),
               param_optional_string(request->predicate), param_optional_string(request->as_of),
               param_bigint(request->lifetime));
    const char *sql = "SELECT gobble.read_plan($1, nullif($2::text[], '{}'), $3, $4,"
                      " nullif($5, 0) * interval '1 microsecond')::text";
    GbResult result;
    if (!catalog_query(catalog, arena, sql, params, &result, error))
        return NULL;
    return result_string(&result, 0, 0);
}

bool catalog_plan_pieces(GbCatalog *catalog, GbArena *arena, const char *plan, GbResult *pieces,
                         GbError *error)
{
    const char *sql =
        "SELECT file ->> 'uri', total.rows::text, total.groups::text,"
        "       (total.bytes + (file -> 'footer' ->> 1)::bigint)::text"
        "  FROM jsonb_array_elements($1::jsonb -> 'files') AS file,"
        "       LATERAL (SELECT sum((part ->> 'rows')::bigint), count(*),"
        "                       sum((SELECT coalesce(sum((chunk ->> 2)::bigint), 0)"
        "                            FROM jsonb_array_elements(part -> 'chunks') AS chunk))"
        "                FROM jsonb_array_elements(file -> 'row_groups') AS part)"
        "       AS total (rows, groups, bytes)"
        " UNION ALL "
        "SELECT hot -> 'request' ->> 'as_of', hot ->> 'rows', NULL, NULL"
        "  FROM jsonb_array_elements($1::jsonb -> 'hot') AS hot";
    return catalog_query(catalog, arena, sql, PARAMS(param_string(plan)), pieces, error);
}
