/* Tests of jsonb: ?, ?|, ?&, @> and equality with a scalar. */
#include "postgres/translate/json_path.h"

#include <utils/builtins.h>
#include <utils/jsonb.h>

#include "common/json_text.h"
#include "event/path.h"
#include "postgres/datum.h"
#include "postgres/translate/match.h"

/* A condition being built, which may come to say less than the original. */
typedef struct {
    GbArena *arena;
    bool is_exact;
} Test;

static const GbExpr *contains(Test *test, GbJsonPlace place, const JsonbValue *value);

static GbBytes quoted(GbArena *arena, GbBytes text)
{
    GbBuffer out = {.arena = arena};
    json_append_string(&out, text);
    return buffer_bytes(&out);
}

static GbBytes string_of(const JsonbValue *value)
{
    return (GbBytes){value->val.string.val, value->val.string.len};
}

/* As GB_READ_SCALAR spells it. */
static GbBytes scalar_text(GbArena *arena, const JsonbValue *scalar)
{
    if (scalar->type == jbvString)
        return quoted(arena, string_of(scalar));
    if (scalar->type == jbvBool)
        return bytes_of(scalar->val.boolean ? "true" : "false");
    if (scalar->type == jbvNull)
        return bytes_of("null");

    Datum trimmed = DirectFunctionCall1(numeric_trim_scale, NumericGetDatum(scalar->val.numeric));
    return bytes_of(DatumGetCString(DirectFunctionCall1(numeric_out, trimmed)));
}

static const GbExpr *is_scalar(GbArena *arena, GbJsonPlace place, GbBytes text)
{
    return make_comparison(arena, GB_OP_EQUAL, json_place_read(arena, place, GB_READ_SCALAR),
                           expr_constant(arena, GB_TYPE_TEXT, (GbDatum){.text = text}));
}

/* True of at least the arrays whose text holds `inner`. */
static const GbExpr *may_be_array_with(Test *test, GbJsonPlace place, GbBytes inner)
{
    test->is_exact = false;
    const GbExpr *text = json_place_read(test->arena, place, GB_READ_PATH_TEXT);
    return make_match_of_parts(test->arena, text, bytes_of("["), inner);
}

static const GbExpr *is_object(GbArena *arena, GbJsonPlace place)
{
    if (place.path.length == 0)
        return make_boolean(arena, true);

    const GbExpr *text = json_place_read(arena, place, GB_READ_PATH_TEXT);
    const GbExpr *scalar = json_place_read(arena, place, GB_READ_SCALAR);
    return make_logic(arena, GB_OP_AND,
                      make_match_of_parts(arena, text, bytes_of("{"), bytes_of("")),
                      make_test(arena, GB_OP_IS_NULL, scalar));
}

/* What can be said of a key inside an object that is too deep to be taken apart. */
static const GbExpr *may_have_deep_key(Test *test, GbJsonPlace place, GbBytes key)
{
    test->is_exact = false;
    const GbExpr *text = json_place_read(test->arena, place, GB_READ_PATH_TEXT);
    return make_match_of_parts(test->arena, text, bytes_of("{"), quoted(test->arena, key));
}

static bool is_deepest(GbJsonPlace place)
{
    return path_depth(place.path) >= GB_MAX_PATH_DEPTH;
}

static const GbExpr *is_sql_null(GbArena *arena, GbJsonPlace place)
{
    if (place.is_column)
        return make_test(arena, GB_OP_IS_NULL, json_place_read(arena, place, GB_READ_JSONB));
    if (place.path.length == 0)
        return make_boolean(arena, false);
    return make_test(arena, GB_OP_NOT, json_place_read(arena, place, GB_READ_EXISTS));
}

/* From a condition that is true for the right rows, to one that is also NULL for the right ones. */
static const GbExpr *with_nulls(GbArena *arena, GbJsonPlace place, const GbExpr *condition)
{
    if (place.is_null)
        return make_null(arena, GB_TYPE_BOOLEAN);

    const GbExpr *null_if_absent =
        make_logic(arena, GB_OP_AND, is_sql_null(arena, place), make_null(arena, GB_TYPE_BOOLEAN));
    return make_logic(arena, GB_OP_OR, make_test(arena, GB_OP_IS_TRUE, condition), null_if_absent);
}

static const GbExpr *finish(GbTranslator *translator, const GbFunctionCall *call, const Test *test,
                            GbJsonPlace place, const GbExpr *condition)
{
    if (!test->is_exact && call->need != GB_NEED_IMPLIED)
        return refuse(translator, "it may look inside an array or a very deep object");
    return call->need == GB_NEED_VALUE ? with_nulls(test->arena, place, condition) : condition;
}

static bool resolve_operands(GbTranslator *translator, const GbFunctionCall *call,
                             GbJsonPlace *place)
{
    if (!is_value(translator->varno, call_argument(call, 1)))
        return refuse(translator, "what it looks for differs from row to row") != NULL;
    return json_resolve(translator, call_argument(call, 0), place);
}

/* Below the event itself, ? also finds a string, alone or as an element of an array. */
static const GbExpr *has_key(Test *test, GbJsonPlace place, GbBytes key)
{
    GbArena *arena = test->arena;
    const GbExpr *as_key =
        is_deepest(place)
            ? may_have_deep_key(test, place, key)
            : json_place_read(arena, json_place_inside(arena, place, key), GB_READ_EXISTS);
    if (place.path.length == 0)
        return as_key;

    GbBytes string = quoted(arena, key);
    const GbExpr *as_string = make_logic(arena, GB_OP_OR, is_scalar(arena, place, string),
                                         may_be_array_with(test, place, string));
    return make_logic(arena, GB_OP_OR, as_key, as_string);
}

const GbExpr *rule_json_exists(GbTranslator *translator, const GbFunctionCall *call)
{
    GbArena *arena = translator->arena;
    GbJsonPlace place;
    if (!resolve_operands(translator, call, &place))
        return NULL;

    Test test = {arena, place.path.length == 0};
    const Const *known = value_of(translator, call_argument(call, 1));
    if (!test.is_exact && call->need != GB_NEED_IMPLIED)
        return finish(translator, call, &test, place, NULL);
    if (!known || known->constisnull)
        return make_null(arena, GB_TYPE_BOOLEAN);

    GbExprList found = {0};
    List *keys =
        call->function == F_JSONB_EXISTS ? list_make1((Const *)known) : array_elements(known);
    foreach_node (Const, key, keys) {
        if (!key->constisnull)
            ARRAY_PUSH(arena, &found, has_key(&test, place, text_bytes(key->constvalue)));
    }
    return make_junction(arena, call->op, found);
}

static const GbExpr *contains_members(Test *test, GbJsonPlace place, JsonbContainer *object)
{
    GbArena *arena = test->arena;
    GbExprList parts = {0};
    JsonbIterator *iterator = JsonbIteratorInit(object);
    JsonbValue item;
    for (JsonbIteratorToken token; (token = JsonbIteratorNext(&iterator, &item, true));) {
        if (token != WJB_KEY)
            continue;

        GbBytes key = string_of(&item);
        JsonbIteratorNext(&iterator, &item, true);
        const GbExpr *part = is_deepest(place)
                                 ? may_have_deep_key(test, place, key)
                                 : contains(test, json_place_inside(arena, place, key), &item);
        ARRAY_PUSH(arena, &parts, part);
    }
    return parts.count > 0 ? make_junction(arena, GB_OP_AND, parts) : is_object(arena, place);
}

/* Each string in it, at any depth and keys too, is in the text of an array that contains it. */
static const GbExpr *contains_elements(Test *test, GbJsonPlace place, JsonbContainer *array)
{
    GbArena *arena = test->arena;
    GbExprList parts = {0};
    JsonbIterator *iterator = JsonbIteratorInit(array);
    JsonbValue item;
    for (JsonbIteratorToken token; (token = JsonbIteratorNext(&iterator, &item, false));) {
        bool is_item = token == WJB_KEY || token == WJB_VALUE || token == WJB_ELEM;
        if (is_item && item.type == jbvString)
            ARRAY_PUSH(arena, &parts, may_be_array_with(test, place, scalar_text(arena, &item)));
    }
    return parts.count > 0 ? make_junction(arena, GB_OP_AND, parts)
                           : may_be_array_with(test, place, bytes_of(""));
}

static const GbExpr *contains(Test *test, GbJsonPlace place, const JsonbValue *value)
{
    if (value->type != jbvBinary)
        return is_scalar(test->arena, place, scalar_text(test->arena, value));

    JsonbContainer *container = value->val.binary.data;
    return JsonContainerIsObject(container) ? contains_members(test, place, container)
                                            : contains_elements(test, place, container);
}

const GbExpr *rule_json_contains(GbTranslator *translator, const GbFunctionCall *call)
{
    GbArena *arena = translator->arena;
    GbJsonPlace place;
    if (!resolve_operands(translator, call, &place))
        return NULL;
    if (!IsA(call_argument(call, 1), Const) && call->need != GB_NEED_IMPLIED)
        return refuse(translator, "what must be contained is not a constant");

    const Const *known = value_of(translator, call_argument(call, 1));
    if (!known || known->constisnull)
        return make_null(arena, GB_TYPE_BOOLEAN);

    JsonbValue value = jsonb_value(known->constvalue);
    bool is_object_value = value.type == jbvBinary && JsonContainerIsObject(value.val.binary.data);
    if (place.path.length == 0 && !is_object_value)
        return make_boolean(arena, false);

    /* Only at the top does an array contain a bare scalar. */
    Test test = {arena, true};
    const GbExpr *condition = contains(&test, place, &value);
    if (value.type != jbvBinary) {
        GbBytes text = scalar_text(arena, &value);
        condition = make_logic(arena, GB_OP_OR, condition, may_be_array_with(&test, place, text));
    }
    return finish(translator, call, &test, place, condition);
}

const GbExpr *rule_json_equal(GbTranslator *translator, const GbFunctionCall *call)
{
    GbArena *arena = translator->arena;
    GbJsonPlace place;
    if (!resolve_operands(translator, call, &place))
        return NULL;

    const Const *known = (Const *)call_argument(call, 1);
    if (!IsA(known, Const))
        return refuse(translator, "it compares jsonb with what is not a constant");
    if (known->constisnull)
        return make_null(arena, GB_TYPE_BOOLEAN);

    JsonbValue value = jsonb_value(known->constvalue);
    if (value.type == jbvBinary || place.path.length == 0)
        return refuse(translator, "it compares whole objects or arrays");

    const GbExpr *equal = place.is_column && value.type == jbvNull
                              ? make_boolean(arena, false)
                              : is_scalar(arena, place, scalar_text(arena, &value));
    if (call->op == GB_OP_NOT_EQUAL)
        return make_test(arena, GB_OP_NOT, with_nulls(arena, place, equal));
    return call->need == GB_NEED_VALUE ? with_nulls(arena, place, equal) : equal;
}
