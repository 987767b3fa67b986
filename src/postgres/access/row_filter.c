#include "postgres/access/row_filter.h"

#include <access/htup_details.h>
#include <access/table.h>
#include <catalog/heap.h>
#include <catalog/indexing.h>
#include <fmgr.h>
#include <miscadmin.h>
#include <nodes/makefuncs.h>
#include <optimizer/optimizer.h>
#include <rewrite/rewriteManip.h>
#include <utils/acl.h>
#include <utils/inval.h>
#include <utils/plancache.h>
#include <utils/syscache.h>

#include "postgres/access/predicate.h"
#include "postgres/statement.h"

typedef struct {
    const char *tenant;
    const char *role;
    const char *predicate;
} Filter;

typedef GB_ARRAY(Filter) Filters;

PG_FUNCTION_INFO_V1(gobble_reset_planning);

static void replan(Datum unused, int cache, uint32 hash)
{
    (void)unused;
    (void)cache;
    (void)hash;
    ResetPlanCache();
}

void row_filter_install(void)
{
    CacheRegisterSyscacheCallback(AUTHMEMROLEMEM, replan, 0);
}

static Filters read_filters(const GbDataset *dataset)
{
    static GbStatement statement = {.text = "SELECT * FROM gobble.scan_row_filters($1)",
                                    .types = {INT8OID}};
    Datum id = Int64GetDatum(dataset->id);
    GbArena *arena = arena_in_current_context();

    Filters filters = {0};
    uint64 count = statement_run_on_latest(&statement, dataset->owner, &id);
    for (uint64 row = 0; row < count; row++) {
        ARRAY_PUSH(arena, &filters,
                   (Filter){bytes_cell(arena, row, 1).data, bytes_cell(arena, row, 2).data,
                            bytes_cell(arena, row, 3).data});
    }
    SPI_finish();
    return filters;
}

static bool holds_user(const Filter *filter, Oid user)
{
    /* This is true of a superuser too. */
    if (!OidIsValid(user) || has_privs_of_role(user, get_role_oid(filter->tenant, false)))
        return false;
    if (strcmp(filter->role, "public") == 0)
        return true;

    Oid role = get_role_oid(filter->role, true);
    return OidIsValid(role) && is_member_of_role_nosuper(user, role);
}

static bool applies(const Filter *filter, Oid view_owner)
{
    return holds_user(filter, GetSessionUserId()) || holds_user(filter, GetOuterUserId()) ||
           holds_user(filter, GetUserId()) || holds_user(filter, view_owner);
}

List *row_filter_conditions(PlannerInfo *root, const RelOptInfo *rel, const GbDataset *dataset,
                            Oid table, bool *is_filtered)
{
    Filters filters = read_filters(dataset);
    root->glob->dependsOnRole |= filters.count > 0;

    List *conditions = NIL;
    for (size_t i = 0; i < filters.count; i++) {
        if (!applies(&filters.items[i], rel->userid))
            continue;

        Node *predicate = predicate_read(table, filters.items[i].predicate);
        ChangeVarNodes(predicate, 1, (int)rel->relid, 0);
        Expr *simple = canonicalize_qual((Expr *)eval_const_expressions(root, predicate), false);
        conditions = list_concat(conditions, make_ands_implicit(simple));
        *is_filtered = true;
    }
    return conditions;
}

bool row_filter_holds_caller(const GbDataset *dataset)
{
    Filters filters = read_filters(dataset);
    for (size_t i = 0; i < filters.count; i++) {
        if (applies(&filters.items[i], InvalidOid))
            return true;
    }
    return false;
}

bool row_filter_exists(const GbDataset *dataset)
{
    return read_filters(dataset).count > 0;
}

/* As pg_clear_relation_stats does, which PostgreSQL 17 lacks. The caller holds the table alone. */
static void forget_row_count(Oid table)
{
    Relation classes = table_open(RelationRelationId, RowExclusiveLock);
    HeapTuple row = SearchSysCacheCopy1(RELOID, ObjectIdGetDatum(table));
    if (!HeapTupleIsValid(row))
        elog(ERROR, "cache lookup failed for relation %u", table);

    Form_pg_class counts = (Form_pg_class)GETSTRUCT(row);
    counts->relpages = 0;
    counts->reltuples = -1;
    CatalogTupleUpdate(classes, &row->t_self, row);
    table_close(classes, RowExclusiveLock);
}

Datum gobble_reset_planning(PG_FUNCTION_ARGS)
{
    forget_row_count(PG_GETARG_OID(0));
    RemoveStatistics(PG_GETARG_OID(0), 0);
    CacheInvalidateRelcacheByRelid(PG_GETARG_OID(0));
    PG_RETURN_VOID();
}
