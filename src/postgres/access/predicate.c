#include "postgres/access/predicate.h"

#include <access/table.h>
#include <catalog/pg_collation.h>
#include <fmgr.h>
#include <miscadmin.h>
#include <nodes/nodeFuncs.h>
#include <optimizer/optimizer.h>
#include <parser/parse_clause.h>
#include <parser/parse_collate.h>
#include <parser/parse_relation.h>
#include <parser/parser.h>
#include <utils/acl.h>
#include <utils/builtins.h>
#include <utils/guc.h>
#include <utils/lsyscache.h>
#include <utils/ruleutils.h>

#define ROW_FILTER "a row filter"

PG_FUNCTION_INFO_V1(gobble_canonical_predicate);

/* All that bears on how an expression is read or written. Returns what AtEOXact_GUC needs. */
static int pin_settings(void)
{
    static const char *const pinned[][2] = {
        {"search_path", "pg_catalog, pg_temp"},
        {"standard_conforming_strings", "on"},
        {"transform_null_equals", "off"},
        {"array_nulls", "on"},
        {"datestyle", "ISO, YMD"},
        {"intervalstyle", "postgres"},
        {"timezone", "UTC"},
        {"extra_float_digits", "3"},
        {"lc_monetary", "C"},
    };
    int level = NewGUCNestLevel();
    for (size_t i = 0; i < COUNT_OF(pinned); i++) {
        (void)set_config_option(pinned[i][0], pinned[i][1], PGC_USERSET, PGC_S_SESSION,
                                GUC_ACTION_SAVE, true, 0, false);
    }
    return level;
}

static void refuse(const char *subject, const char *reason)
{
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("%s %s", subject, reason),
            errhint("Write it like a WHERE clause on the dataset's columns: team = 'web'."));
}

/* This mode of the parser takes all that may follow SELECT. */
static Node *parse_expression(const char *text, const char *subject)
{
    const RawStmt *statement = linitial(raw_parser(text, RAW_PARSE_PLPGSQL_EXPR));
    SelectStmt rest = *castNode(SelectStmt, statement->stmt);
    const List *targets = rest.targetList;
    rest.targetList = NIL;

    if (list_length(targets) != 1 || ((ResTarget *)linitial(targets))->name ||
        !equal(&rest, makeNode(SelectStmt)))
        refuse(subject, "must be one expression");
    return ((ResTarget *)linitial(targets))->val;
}

/* A position would be taken for one in the user's own statement. */
static void add_context(void *subject)
{
    errposition(0);
    errcontext("%s", (const char *)subject);
}

/* A column and current_user have different collations, which would leave `=` without one. */
static bool settle_collations(Node *node, void *unused)
{
    if (!node)
        return false;

    OpExpr *operation = (OpExpr *)node;
    if (IsA(node, OpExpr) && !OidIsValid(operation->inputcollid) &&
        type_is_collatable(exprType(linitial(operation->args))))
        operation->inputcollid = C_COLLATION_OID;
    return expression_tree_walker(node, settle_collations, unused);
}

Node *predicate_parse(Oid table, const char *text, const char *subject)
{
    ErrorContextCallback context = {error_context_stack, add_context, (void *)subject};
    error_context_stack = &context;

    ParseState *parse = make_parsestate(NULL);
    Relation relation = table_open(table, AccessShareLock);
    ParseNamespaceItem *item =
        addRangeTableEntryForRelation(parse, relation, AccessShareLock, NULL, false, false);
    addNSItemToQuery(parse, item, false, true, true);

    Node *predicate =
        transformWhereClause(parse, parse_expression(text, subject), EXPR_KIND_WHERE, "WHERE");
    assign_expr_collations(parse, predicate);
    table_close(relation, NoLock);
    error_context_stack = context.previous;

    if (parse->p_hasSubLinks)
        refuse(subject, "cannot have a subquery");
    settle_collations(predicate, NULL);
    return predicate;
}

Node *predicate_read(Oid table, const char *stored)
{
    int level = pin_settings();
    Node *predicate = predicate_parse(table, stored, ROW_FILTER);
    AtEOXact_GUC(true, level);
    return predicate;
}

const char *predicate_print(Oid table, Node *predicate)
{
    int level = pin_settings();
    List *names = deparse_context_for(get_rel_name(table), table);
    const char *stored = deparse_expression(predicate, names, false, false);
    AtEOXact_GUC(true, level);
    return stored;
}

Datum gobble_canonical_predicate(PG_FUNCTION_ARGS)
{
    Oid table = PG_GETARG_OID(0);
    if (pg_class_aclcheck(table, GetUserId(), ACL_SELECT) != ACLCHECK_OK)
        aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_FOREIGN_TABLE, get_rel_name(table));

    Node *predicate = predicate_parse(table, text_to_cstring(PG_GETARG_TEXT_PP(1)), ROW_FILTER);
    if (contain_volatile_functions(predicate))
        refuse(ROW_FILTER, "cannot call a volatile function");

    PG_RETURN_TEXT_P(cstring_to_text(predicate_print(table, predicate)));
}
