#include "postgres/read_plan/selection.h"

#include <access/sysattr.h>
#include <catalog/namespace.h>
#include <catalog/pg_class.h>
#include <executor/executor.h>
#include <foreign/foreign.h>
#include <miscadmin.h>
#include <nodes/makefuncs.h>
#include <nodes/nodeFuncs.h>
#include <optimizer/optimizer.h>
#include <utils/acl.h>
#include <utils/builtins.h>
#include <utils/lsyscache.h>
#include <utils/snapmgr.h>

#include "event/path.h"
#include "postgres/access/permission.h"
#include "postgres/access/predicate.h"
#include "postgres/access/row_filter.h"
#include "postgres/statement.h"
#include "postgres/table.h"

enum {
    /* Hot events are read by a SELECT, which takes no more. */
    MAX_COLUMNS = 1600,
};

static Oid find_table(const char *name)
{
    Oid table = RangeVarGetRelid(makeRangeVar(NULL, pstrdup(name), -1), AccessShareLock, true);
    if (get_rel_relkind(table) != RELKIND_FOREIGN_TABLE ||
        GetForeignTable(table)->serverid != get_foreign_server_oid("gobble", false)) {
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
                errmsg("there is no dataset \"%s\"", name));
    }
    return table;
}

static void add_column(GbSelection *selection, AttrNumber number)
{
    const char *name = get_attname(selection->table, number, false);
    ARRAY_PUSH(
        selection->translator.arena, &selection->columns,
        (GbPlanColumn){name, quote_identifier(name), table_column_field(selection->table, number)});
}

static void add_pointer(GbSelection *selection, const char *pointer)
{
    GbArena *arena = selection->translator.arena;
    GbBuffer path = {.arena = arena};
    GbBuffer sql = {.arena = arena};
    buffer_append_string(&sql, "(raw");

    GbBytes rest = bytes_of(pointer);
    for (GbBytes key; path_next_key(arena, &rest, &key);) {
        path_append_key(&path, key);
        buffer_printf(&sql, " %s %s", rest.length > 0 ? "->" : "->>",
                      quote_literal_cstr(arena_copy(arena, key).data));
    }
    buffer_put_u8(&sql, ')');

    GbField field = {buffer_bytes(&path), GB_READ_PATH_TEXT};
    ARRAY_PUSH(arena, &selection->columns, (GbPlanColumn){pointer, buffer_string(&sql), field});
}

/* Returns the column whose grant it needs. */
static AttrNumber add_named(GbSelection *selection, const char *name)
{
    AttrNumber number = get_attnum(selection->table, name);
    if (number > 0) {
        add_column(selection, number);
        return number;
    }
    if (name[0] != '/') {
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
                errmsg("column \"%s\" does not exist", name),
                errhint("Name a column, or any field by a JSON Pointer such as /cart/coupon."));
    }
    add_pointer(selection, name);
    return get_attnum(selection->table, "raw");
}

/* Returns the columns that it reads, numbered as for a check of privileges. */
static Bitmapset *add_columns(GbSelection *selection, const List *const *names)
{
    if (!names) {
        List *all = table_columns(selection->table, 1);
        foreach_node (Var, column, all)
            add_column(selection, column->varattno);
        return bms_make_singleton(InvalidAttrNumber - FirstLowInvalidHeapAttributeNumber);
    }
    if (list_length(*names) > MAX_COLUMNS) {
        ereport(ERROR, errcode(ERRCODE_TOO_MANY_COLUMNS),
                errmsg("a read plan can have at most %d columns", MAX_COLUMNS));
    }

    Bitmapset *read = NULL;
    foreach_node (String, name, *names) {
        AttrNumber number = add_named(selection, name->sval);
        read = bms_add_member(read, number - FirstLowInvalidHeapAttributeNumber);
    }
    return read;
}

static void check_rights(const GbSelection *selection, Bitmapset *read)
{
    const char *name = get_rel_name(selection->table);
    RTEPermissionInfo *needed = makeNode(RTEPermissionInfo);
    needed->relid = selection->table;
    needed->requiredPerms = ACL_SELECT;
    needed->selectedCols = read;

    if (!ExecCheckOneRelPerms(needed)) {
        permission_refuse(&selection->dataset,
                          psprintf("permission denied for the dataset %s", name));
    }
    if (row_filter_holds_caller(&selection->dataset)) {
        permission_refuse(&selection->dataset,
                          psprintf("a role with a row filter on %s gets no read plan", name));
    }
}

void selection_check_presigning(const GbSelection *selection)
{
    static GbStatement statement = {.text = "SELECT gobble.may_presign($1)", .types = {INT8OID}};
    const GbDataset *dataset = &selection->dataset;
    Datum id = Int64GetDatum(dataset->id);
    statement_run(&statement, dataset->owner, dataset->snapshot, &id);
    bool has_scope = DatumGetBool(datum_cell(0, 1));
    SPI_finish();

    if (!has_scope)
        permission_refuse(dataset, "presigned URLs need an API key with the scope presign");
    if (pg_class_aclcheck(selection->table, GetUserId(), ACL_SELECT) != ACLCHECK_OK)
        permission_refuse(dataset, "presigned URLs need the right to read every column");
}

/* Makes constants of now() and its like, so that every part of the plan means the same by them. */
static Node *freeze(Node *node, void *unused)
{
    if (!node)
        return NULL;

    bool is_call = IsA(node, FuncExpr) || IsA(node, OpExpr) || IsA(node, CoerceViaIO) ||
                   IsA(node, SQLValueFunction);
    if (!is_call || !is_value(1, (Expr *)node) || !contain_mutable_functions(node))
        return expression_tree_mutator(node, freeze, unused);

    return (Node *)evaluate_expr(expression_planner((Expr *)node), exprType(node), exprTypmod(node),
                                 exprCollation(node));
}

static GbTruths given_truths(void *truths, const GbExpr *atom)
{
    (void)atom;
    return *(GbTruths *)truths;
}

/* Whether something that a synopsis may prove of its atoms would rule it out. */
static bool can_prune(const GbExpr *filter)
{
    for (GbTruths truth = GB_TRUE; truth <= GB_UNKNOWN; truth *= 2) {
        if (!(predicate_truths(filter, given_truths, &truth) & GB_TRUE))
            return true;
    }
    return false;
}

/* NULL if it is refused, or rests on a value that is not known. */
static const GbExpr *translate_known(GbTranslator *translator, Expr *clause, GbNeed need)
{
    translator->met_unknown = false;
    const GbExpr *translated = translate_as(translator, clause, need);
    return translator->met_unknown ? NULL : translated;
}

static GbFieldList columns_read(const GbSelection *selection, Expr *clause)
{
    Bitmapset *read = NULL;
    pull_varattnos((Node *)clause, 1, &read);
    bool reads_all = bms_is_member(InvalidAttrNumber - FirstLowInvalidHeapAttributeNumber, read);

    GbFieldList fields = {0};
    List *all = table_columns(selection->table, 1);
    foreach_node (Var, column, all) {
        if (reads_all ||
            bms_is_member(column->varattno - FirstLowInvalidHeapAttributeNumber, read)) {
            ARRAY_PUSH(selection->translator.arena, &fields,
                       table_column_field(selection->table, column->varattno));
        }
    }
    return fields;
}

/* Returns what to prune by, or NULL. */
static const GbExpr *judge_condition(GbSelection *selection, Expr *written,
                                     GbPlanCondition *condition)
{
    /* Simplifying drops COLLATE from what would be printed, so it is only for translating. */
    condition->sql = predicate_print(selection->table, (Node *)written);
    Expr *clause = canonicalize_qual(expression_planner(written), false);

    GbTranslator *translator = &selection->translator;
    translator->refusal = NULL;
    const GbExpr *exact = translate_known(translator, clause, GB_NEED_TRUTH);
    if (exact && expr_is_predicate(exact)) {
        condition->test = exact;
        return exact;
    }

    condition->reason = !exact && translator->refusal
                            ? translator->refusal
                            : "it is more than tests of fields against constants";
    condition->reads = columns_read(selection, written);
    const GbExpr *implied = translate_known(translator, clause, GB_NEED_IMPLIED);
    return implied && can_prune(implied) ? implied : NULL;
}

static void add_conditions(GbSelection *selection, Node *predicate, GbExprList *filters)
{
    check_stack_depth();
    if (is_andclause(predicate)) {
        foreach_ptr (Node, operand, ((BoolExpr *)predicate)->args)
            add_conditions(selection, operand, filters);
        return;
    }

    GbArena *arena = selection->translator.arena;
    GbPlanCondition condition = {0};
    const GbExpr *filter = judge_condition(selection, (Expr *)predicate, &condition);
    condition.prunes = filter != NULL;
    ARRAY_PUSH(arena, &selection->conditions, condition);
    if (filter)
        ARRAY_PUSH(arena, filters, filter);
}

GbSelection selection_make(GbArena *arena, const char *dataset, const List *const *columns,
                           const char *predicate)
{
    Oid table = find_table(dataset);
    GbSelection selection = {
        .table = table,
        .dataset = dataset_of_table(table, GetActiveSnapshot()),
        .translator = {.arena = arena, .table = table, .varno = 1},
    };

    Bitmapset *read = add_columns(&selection, columns);
    Node *parsed = predicate ? predicate_parse(table, predicate, "a plan's predicate") : NULL;
    pull_varattnos(parsed, 1, &read);
    check_rights(&selection, read);

    GbExprList filters = {0};
    if (parsed)
        add_conditions(&selection, freeze(parsed, NULL), &filters);
    const GbExpr *all = conjunction(arena, filters);
    selection.filter = expr_is_true(all) ? NULL : all;
    return selection;
}

GbQuery selection_query(const GbSelection *selection)
{
    static const GbType types[GB_LOCATED_OUTPUT_COUNT] = {
        [GB_LOCATED_SEGMENT] = GB_TYPE_INTEGER,
        [GB_LOCATED_ALL_MATCH] = GB_TYPE_BOOLEAN,
        [GB_LOCATED_DESCRIPTION] = GB_TYPE_TEXT,
    };
    GbArena *arena = selection->translator.arena;
    GbQuery query = {.filter = selection->filter, .limit = GB_NO_LIMIT, .locating.is_wanted = true};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        ARRAY_PUSH(arena, &query.outputs,
                   expr_constant(arena, types[i], (GbDatum){.is_null = true}));

    GbExprList *fields = &query.locating.fields;
    for (size_t i = 0; i < selection->columns.count; i++)
        ARRAY_PUSH(arena, fields, expr_field(arena, selection->columns.items[i].field));
    for (size_t i = 0; i < selection->conditions.count; i++) {
        const GbFieldList *reads = &selection->conditions.items[i].reads;
        for (size_t j = 0; j < reads->count; j++)
            ARRAY_PUSH(arena, fields, expr_field(arena, reads->items[j]));
    }
    return query;
}
