#include "postgres/write/event.h"

#include <math.h>

#include <common/shortest_dec.h>
#include <utils/builtins.h>
#include <utils/numeric.h>
#include <utils/rel.h>
#include <utils/timestamp.h>

#include "event/path.h"
#include "postgres/datum.h"
#include "postgres/table.h"

static GbColumnRole role_of(GbField field)
{
    if (field_is_raw(field))
        return GB_COLUMN_RAW;
    if (bytes_equal(field.path, bytes_of(GB_PATH_EVENT_TIME)))
        return GB_COLUMN_EVENT_TIME;
    if (bytes_equal(field.path, bytes_of(GB_PATH_EVENT_ID)))
        return GB_COLUMN_EVENT_ID;
    if (bytes_equal(field.path, bytes_of(GB_PATH_INGEST_TIME)))
        return GB_COLUMN_INGEST_TIME;
    return GB_COLUMN_FIELD;
}

GbRowColumn *row_columns(GbArena *arena, Relation relation)
{
    Oid table = RelationGetRelid(relation);
    GbRowColumn *columns = ARENA_ARRAY(arena, GbRowColumn, RelationGetNumberOfAttributes(relation));
    List *live = table_columns(table, 1);
    foreach_node (Var, var, live) {
        GbRowColumn *column = &columns[var->varattno - 1];
        column->field = table_column_field(table, var->varattno);
        column->role = role_of(column->field);

        GbBytes rest = column->role == GB_COLUMN_FIELD ? column->field.path : bytes_of("");
        for (GbBytes key; path_next_key(arena, &rest, &key);)
            ARRAY_PUSH(arena, &column->keys, key);
    }
    return columns;
}

GbBytes jsonb_text(Jsonb *json)
{
    return bytes_of(JsonbToCString(NULL, &json->root, (int)VARSIZE(json)));
}

static const char *column_name(const TupleTableSlot *slot, int column)
{
    return NameStr(TupleDescAttr(slot->tts_tupleDescriptor, column)->attname);
}

static JsonbValue json_string(GbBytes text)
{
    return (JsonbValue){.type = jbvString, .val.string = {(int)text.length, (char *)text.data}};
}

/* With the fewest digits that read back as the same double. */
static JsonbValue json_double(const TupleTableSlot *slot, int column)
{
    double value = DatumGetFloat8(slot->tts_values[column]);
    if (!isfinite(value)) {
        ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
                errmsg("column \"%s\" cannot hold NaN or an infinity", column_name(slot, column)),
                errdetail("An event is JSON, which has no such numbers."));
    }

    char digits[DOUBLE_SHORTEST_DECIMAL_LEN];
    double_to_shortest_decimal_buf(value, digits);
    Datum number = DirectFunctionCall3(numeric_in, CStringGetDatum(digits),
                                       ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1));
    return (JsonbValue){.type = jbvNumeric, .val.numeric = DatumGetNumeric(number)};
}

static JsonbValue json_value(GbReading reading, const TupleTableSlot *slot, int column)
{
    Datum value = slot->tts_values[column];
    switch (reading) {
    case GB_READ_BIGINT:
        return (JsonbValue){.type = jbvNumeric,
                            .val.numeric = int64_to_numeric(DatumGetInt64(value))};
    case GB_READ_DOUBLE:
        return json_double(slot, column);
    case GB_READ_BOOLEAN:
        return (JsonbValue){.type = jbvBool, .val.boolean = DatumGetBool(value)};
    case GB_READ_TEXT:
        return json_string(text_bytes(value));
    default:
        return jsonb_value(value);
    }
}

/* False if `value` is no object, or lacks the key. */
static bool find_member(const JsonbValue *value, GbBytes key, JsonbValue *member)
{
    return value->type == jbvBinary && JsonContainerIsObject(value->val.binary.data) &&
           getKeyJsonValueFromContainer(value->val.binary.data, key.data, (int)key.length, member);
}

/* Opens an object with the members of `old`, if that is one. Later members replace earlier ones. */
static void reopen_object(JsonbParseState **state, const JsonbValue *old)
{
    pushJsonbValue(state, WJB_BEGIN_OBJECT, NULL);
    if (old->type != jbvBinary || !JsonContainerIsObject(old->val.binary.data))
        return;

    JsonbIterator *iterator = JsonbIteratorInit(old->val.binary.data);
    JsonbValue item;
    for (JsonbIteratorToken token; (token = JsonbIteratorNext(&iterator, &item, true));) {
        if (token == WJB_KEY || token == WJB_VALUE)
            pushJsonbValue(state, token, &item);
    }
}

/* Sets the listed columns, whose paths agree up to `depth`, within the object `old`. */
static JsonbValue *set_columns(JsonbParseState **state, const JsonbValue *old, List *listed,
                               size_t depth, const GbRowColumn *columns, TupleTableSlot *slot)
{
    reopen_object(state, old);
    while (listed != NIL) {
        /* The columns under one key. One that lies inside another is set over it. */
        GbBytes key = columns[linitial_int(listed)].keys.items[depth];
        JsonbValue value = {.type = jbvNull};
        find_member(old, key, &value);

        List *inside = NIL;
        foreach_int (i, listed) {
            if (!bytes_equal(columns[i].keys.items[depth], key))
                continue;
            if (columns[i].keys.count == depth + 1)
                value = json_value(columns[i].field.reading, slot, i);
            else
                inside = lappend_int(inside, i);
            listed = foreach_delete_current(listed, i);
        }

        JsonbValue name = json_string(key);
        pushJsonbValue(state, WJB_KEY, &name);
        if (inside != NIL)
            set_columns(state, &value, inside, depth + 1, columns, slot);
        else
            pushJsonbValue(state, WJB_VALUE, &value);
    }
    return pushJsonbValue(state, WJB_END_OBJECT, NULL);
}

static JsonbValue given_raw(Datum value)
{
    if (!JB_ROOT_IS_OBJECT(DatumGetJsonbP(value))) {
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("an event must be a JSON object"),
                errhint("Put the value under a key, as jsonb_build_object does."));
    }
    return jsonb_value(value);
}

static int64 given_time(Datum value)
{
    int64 time = time_from_sql(DatumGetTimestampTz(value));
    if (!time_is_storable(time)) {
        ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
                errmsg("event_time must lie in the years 1 to 9999"));
    }
    return time;
}

GbRowEvent event_from_row(const GbRowColumn *columns, TupleTableSlot *slot)
{
    GbRowEvent event = {0};
    JsonbValue raw = {.type = jbvNull};
    List *fields = NIL;

    slot_getallattrs(slot);
    for (int i = 0; i < slot->tts_tupleDescriptor->natts; i++) {
        GbColumnRole role = slot->tts_isnull[i] ? GB_COLUMN_DROPPED : columns[i].role;
        if (role == GB_COLUMN_FIELD) {
            fields = lappend_int(fields, i);
        } else if (role == GB_COLUMN_RAW) {
            raw = given_raw(slot->tts_values[i]);
            event.json = DatumGetJsonbP(slot->tts_values[i]);
        } else if (role == GB_COLUMN_EVENT_TIME) {
            event.has_time = true;
            event.time = given_time(slot->tts_values[i]);
        } else if (role != GB_COLUMN_DROPPED) {
            ereport(ERROR, errcode(ERRCODE_GENERATED_ALWAYS),
                    errmsg("column \"%s\" cannot be supplied", column_name(slot, i)),
                    errhint("Leave it out: it is set when the event is stored."));
        }
    }

    JsonbParseState *state = NULL;
    if (fields != NIL || !event.json)
        event.json = JsonbValueToJsonb(set_columns(&state, &raw, fields, 0, columns, slot));
    return event;
}

static GbDatum read_column(GbArena *arena, const GbRowColumn *column, const GbRowEvent *event)
{
    switch (column->role) {
    case GB_COLUMN_DROPPED:
        return (GbDatum){.is_null = true};
    case GB_COLUMN_EVENT_TIME:
        return (GbDatum){.integer = event->time};
    case GB_COLUMN_EVENT_ID:
        return (GbDatum){.integer = event->id};
    case GB_COLUMN_INGEST_TIME:
        return (GbDatum){.integer = event->ingest_time};
    default:
        break;
    }

    JsonbValue value = jsonb_value(JsonbPGetDatum(event->json));
    for (size_t i = 0; i < column->keys.count; i++) {
        JsonbValue object = value;
        if (!find_member(&object, column->keys.items[i], &value))
            return (GbDatum){.is_null = true};
    }
    GbValue stored = value_from_json(arena, jsonb_text(JsonbValueToJsonb(&value)));
    return value_read(arena, stored, column->field.reading);
}

void event_to_row(GbArena *arena, const GbRowColumn *columns, const GbRowEvent *event,
                  TupleTableSlot *slot)
{
    /* The event may lie in the slot's own memory, so all is read before that is cleared. */
    int count = slot->tts_tupleDescriptor->natts;
    Datum *values = palloc0_array(Datum, count);
    bool *nulls = palloc_array(bool, count);
    for (int i = 0; i < count; i++) {
        GbDatum value = read_column(arena, &columns[i], event);
        nulls[i] = value.is_null;
        if (!value.is_null) {
            values[i] = datum_to_sql(reading_type(columns[i].field.reading), value,
                                     TupleDescAttr(slot->tts_tupleDescriptor, i)->atttypid);
        }
    }

    ExecClearTuple(slot);
    memcpy(slot->tts_values, values, count * sizeof(*values));
    memcpy(slot->tts_isnull, nulls, count * sizeof(*nulls));
    ExecMaterializeSlot(ExecStoreVirtualTuple(slot));
}
