/* Which columns a scan returns, and how little of `raw` will do. */
#include "postgres/plan/stage.h"

#include <access/sysattr.h>
#include <nodes/nodeFuncs.h>
#include <optimizer/optimizer.h>

#include "event/path.h"
#include "postgres/settings.h"
#include "postgres/table.h"

typedef struct {
    GbTranslator translator;
    List *paths;
} RawUses;

static bool uses_all_of_raw(Node *node, void *context)
{
    RawUses *uses = context;
    if (!node || translate_raw_paths(&uses->translator, node, &uses->paths))
        return false;
    if (!IsA(node, Var))
        return IsA(node, Query) || expression_tree_walker(node, uses_all_of_raw, context);

    const Var *column = (Var *)node;
    if ((Index)column->varno != uses->translator.varno || column->varattno < 0)
        return false;
    return column->varattno == InvalidAttrNumber ||
           field_is_raw(table_column_field(uses->translator.table, column->varattno));
}

/* As Strings, without those that repeat or lie inside another. */
static List *outermost_paths(List *paths)
{
    List *outermost = NIL;
    foreach_ptr (char, path, paths) {
        bool is_covered = false;
        foreach_ptr (char, other, paths)
            is_covered |= path_is_inside(bytes_of(path), bytes_of(other));
        if (!is_covered)
            outermost = list_append_unique(outermost, makeString(path));
    }
    return outermost;
}

/*
 * If every use of `raw` in the query starts with constant keys, an event that holds only those
 * paths gives the same results, whatever plan is put above the scan. NIL if all of it is needed.
 */
static List *raw_paths_used(const GbStage *stage)
{
    /* Lateral references and an append's parent use the column from outside the trees below. */
    PlannerInfo *root = stage->planning->root;
    if (!setting_pushdown || root->hasLateralRTEs || stage->rel->reloptkind != RELOPT_BASEREL)
        return NIL;

    RawUses uses = {stage_translator(stage), NIL};
    if (uses_all_of_raw((Node *)root->processed_tlist, &uses) ||
        uses_all_of_raw((Node *)stage->local, &uses) ||
        query_tree_walker(root->parse, uses_all_of_raw, &uses,
                          QTW_IGNORE_RANGE_TABLE | QTW_IGNORE_CTE_SUBQUERIES))
        return NIL;
    return outermost_paths(uses.paths);
}

static bool is_listed(const Bitmapset *columns, AttrNumber column)
{
    return bms_is_member(column - FirstLowInvalidHeapAttributeNumber, columns);
}

void stage_choose_columns(GbStage *stage)
{
    GbScanSpec *spec = &stage->spec;
    Bitmapset *needed = NULL;
    pull_varattnos((Node *)stage->rel->reltarget->exprs, spec->varno, &needed);
    pull_varattnos((Node *)stage->local, spec->varno, &needed);

    spec->outputs = NIL;
    spec->raw_paths = NIL;
    List *columns = table_columns(spec->table, spec->varno);
    foreach_node (Var, column, columns) {
        if (!is_listed(needed, column->varattno) && !is_listed(needed, InvalidAttrNumber))
            continue;

        spec->outputs = lappend(spec->outputs, column);
        if (column->vartype == JSONBOID &&
            field_is_raw(table_column_field(spec->table, column->varattno)))
            spec->raw_paths = raw_paths_used(stage);
    }
}
