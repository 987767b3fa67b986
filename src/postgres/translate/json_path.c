/* Steps into jsonb by key: ->, ->>, #>, #>> and subscripts. */
#include "postgres/translate/json_path.h"

#include <utils/jsonb.h>

#include "event/path.h"
#include "postgres/datum.h"
#include "postgres/table.h"

static Oid operator_function(const Expr *expr)
{
    return IsA(expr, OpExpr) ? ((const OpExpr *)expr)->opfuncid : InvalidOid;
}

bool is_json_step(const Expr *expr)
{
    if (IsA(expr, SubscriptingRef)) {
        const SubscriptingRef *subscripts = (const SubscriptingRef *)expr;
        return subscripts->refcontainertype == JSONBOID && !subscripts->refassgnexpr;
    }

    Oid function = operator_function(expr);
    return function == F_JSONB_OBJECT_FIELD || function == F_JSONB_OBJECT_FIELD_TEXT ||
           function == F_JSONB_EXTRACT_PATH || function == F_JSONB_EXTRACT_PATH_TEXT;
}

GbJsonPlace json_place_inside(GbArena *arena, GbJsonPlace place, GbBytes key)
{
    GbBuffer path = {.arena = arena};
    buffer_append_bytes(&path, place.path);
    path_append_key(&path, key);
    return (GbJsonPlace){.path = {buffer_string(&path), path.length}, .is_null = place.is_null};
}

const GbExpr *json_place_read(GbArena *arena, GbJsonPlace place, GbReading reading)
{
    if (place.is_null)
        return make_null(arena, reading_type(reading));
    return expr_field(arena, (GbField){place.path, reading});
}

static bool step_by_key(GbTranslator *translator, Expr *key, GbJsonPlace *place)
{
    if (!is_value(translator->varno, key))
        return refuse(translator, "a key differs from row to row") != NULL;

    const Const *known = value_of(translator, key);
    place->is_null |= !known || known->constisnull;
    GbBytes name = known && !known->constisnull ? text_bytes(known->constvalue) : bytes_of("");
    *place = json_place_inside(translator->arena, *place, name);

    if (path_depth(place->path) > GB_MAX_PATH_DEPTH)
        return refuse(translator, "its path is over %d keys deep", GB_MAX_PATH_DEPTH) != NULL;
    return true;
}

/* In a path or a subscript, text that reads as an integer is also a position in an array. */
static bool may_be_position(const Expr *key)
{
    if (!IsA(key, Const) || sql_type_of(key) != TEXTOID)
        return true;
    if (((const Const *)key)->constisnull)
        return false;

    GbBytes name = text_bytes(((const Const *)key)->constvalue);
    const char *digits = pnstrdup(name.data, name.length);
    char *end = NULL;
    (void)strtol(digits, &end, 10);
    return end != digits && *end == '\0';
}

static bool step_by_path(GbTranslator *translator, List *keys, GbJsonPlace *place)
{
    if (keys == NIL)
        return refuse(translator, "its path is empty or not a constant") != NULL;

    foreach_ptr (Expr, key, keys) {
        bool is_in_event = place->path.length == 0 && sql_type_of(key) == TEXTOID;
        if (!is_in_event && may_be_position(key))
            return refuse(translator, "its path may step into an array") != NULL;
        if (!step_by_key(translator, key, place))
            return false;
    }
    return true;
}

static List *constant_elements(const Expr *array)
{
    bool is_known = IsA(array, Const) && !((const Const *)array)->constisnull;
    return is_known ? array_elements((const Const *)array) : NIL;
}

bool json_resolve(GbTranslator *translator, Expr *expr, GbJsonPlace *place)
{
    if (IsA(expr, Var) && !is_value(translator->varno, expr) && ((Var *)expr)->varattno > 0) {
        GbField field = table_column_field(translator->table, ((Var *)expr)->varattno);
        *place = (GbJsonPlace){.path = field.path, .is_column = !field_is_raw(field)};
        return true;
    }
    if (!is_json_step(expr) || is_value(translator->varno, expr))
        return refuse(translator, "its jsonb is not reached from a column by keys alone") != NULL;

    if (IsA(expr, SubscriptingRef)) {
        const SubscriptingRef *subscripts = (SubscriptingRef *)expr;
        return json_resolve(translator, subscripts->refexpr, place) &&
               step_by_path(translator, subscripts->refupperindexpr, place);
    }

    List *operands = ((OpExpr *)expr)->args;
    if (!json_resolve(translator, linitial(operands), place))
        return false;
    if (sql_type_of(lsecond(operands)) != TEXTARRAYOID)
        return step_by_key(translator, lsecond(operands), place);
    return step_by_path(translator, constant_elements(lsecond(operands)), place);
}

const GbExpr *translate_json_step(GbTranslator *translator, Expr *step)
{
    GbJsonPlace place;
    if (!json_resolve(translator, step, &place))
        return NULL;

    GbReading reading = sql_type_of(step) == TEXTOID ? GB_READ_PATH_TEXT : GB_READ_PATH_JSON;
    return json_place_read(translator->arena, place, reading);
}

static bool is_raw(GbTranslator *translator, Expr *expr)
{
    GbJsonPlace place;
    return IsA(expr, Var) && json_resolve(translator, expr, &place) && place.path.length == 0;
}

/* The keys that `raw ? 'key'` or `raw @> '{...}'` looks at, as paths; NIL for anything else. */
static List *tested_paths(GbTranslator *translator, const Expr *test)
{
    Oid function = operator_function(test);
    if (function != F_JSONB_EXISTS && function != F_JSONB_CONTAINS)
        return NIL;

    const Const *operand = lsecond(((const OpExpr *)test)->args);
    if (!IsA(operand, Const) || operand->constisnull ||
        !is_raw(translator, linitial(((const OpExpr *)test)->args)))
        return NIL;

    GbJsonPlace event = {0};
    if (function == F_JSONB_EXISTS) {
        GbBytes key = text_bytes(operand->constvalue);
        return list_make1(pstrdup(json_place_inside(translator->arena, event, key).path.data));
    }

    List *paths = NIL;
    JsonbIterator *iterator = JsonbIteratorInit(&DatumGetJsonbP(operand->constvalue)->root);
    JsonbValue item;
    for (JsonbIteratorToken token; (token = JsonbIteratorNext(&iterator, &item, true));) {
        if (token != WJB_KEY)
            continue;
        GbBytes key = {item.val.string.val, item.val.string.len};
        paths = lappend(paths, pstrdup(json_place_inside(translator->arena, event, key).path.data));
    }
    return paths;
}

static bool steps_from_raw(GbTranslator *translator, Expr *step)
{
    while (is_json_step(step)) {
        step = IsA(step, OpExpr) ? linitial(((OpExpr *)step)->args)
                                 : ((SubscriptingRef *)step)->refexpr;
    }
    return is_raw(translator, step);
}

bool translate_raw_paths(GbTranslator *translator, Node *node, List **paths)
{
    Expr *expr = (Expr *)node;
    if (!is_json_step(expr)) {
        List *tested = tested_paths(translator, expr);
        *paths = list_concat(*paths, tested);
        return tested != NIL;
    }

    GbJsonPlace place;
    if (!steps_from_raw(translator, expr) || !json_resolve(translator, expr, &place) ||
        place.is_null)
        return false;
    *paths = lappend(*paths, pstrdup(place.path.data));
    return true;
}
