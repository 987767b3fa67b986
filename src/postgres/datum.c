#include "postgres/datum.h"

#include <catalog/pg_type_d.h>
#include <common/int.h>
#include <utils/builtins.h>
#include <utils/numeric.h>
#include <varatt.h>

#include "common/clock.h"

#define MICROS_FROM_1970_TO_2000 ((POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE) * USECS_PER_DAY)

bool type_from_sql(Oid sql_type, GbType *type)
{
    static const struct {
        Oid sql_type;
        GbType type;
    } types[] = {
        {TEXTOID, GB_TYPE_TEXT},        {VARCHAROID, GB_TYPE_TEXT},  {INT8OID, GB_TYPE_INTEGER},
        {INT4OID, GB_TYPE_INTEGER},     {INT2OID, GB_TYPE_INTEGER},  {NUMERICOID, GB_TYPE_INTEGER},
        {FLOAT8OID, GB_TYPE_DOUBLE},    {FLOAT4OID, GB_TYPE_DOUBLE}, {BOOLOID, GB_TYPE_BOOLEAN},
        {TIMESTAMPTZOID, GB_TYPE_TIME}, {JSONBOID, GB_TYPE_JSON},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (types[i].sql_type == sql_type) {
            *type = types[i].type;
            return true;
        }
    }
    return false;
}

int64 time_from_sql(TimestampTz time)
{
    if (TIMESTAMP_IS_NOBEGIN(time))
        return PG_INT64_MIN;

    int64 shifted = 0;
    return pg_add_s64_overflow(time, MICROS_FROM_1970_TO_2000, &shifted) ? PG_INT64_MAX : shifted;
}

TimestampTz time_to_sql(int64 time)
{
    if (time == PG_INT64_MAX)
        return DT_NOEND;

    int64 shifted = 0;
    return pg_sub_s64_overflow(time, MICROS_FROM_1970_TO_2000, &shifted) ? DT_NOBEGIN : shifted;
}

int64 time_earliest_storable(void)
{
    return date_to_days((GbDate){1, 1, 1}) * GB_DAY;
}

bool time_is_storable(int64 time)
{
    return time >= time_earliest_storable() && time < date_to_days((GbDate){10000, 1, 1}) * GB_DAY;
}

GbBytes text_bytes(Datum value)
{
    const text *string = DatumGetTextPP(value);
    return (GbBytes){VARDATA_ANY(string), VARSIZE_ANY_EXHDR(string)};
}

GbDatum datum_from_sql(GbArena *arena, Oid sql_type, Datum value)
{
    switch (sql_type) {
    case BOOLOID:
        return (GbDatum){.integer = DatumGetBool(value)};
    case INT2OID:
        return (GbDatum){.integer = DatumGetInt16(value)};
    case INT4OID:
        return (GbDatum){.integer = DatumGetInt32(value)};
    case INT8OID:
        return (GbDatum){.integer = DatumGetInt64(value)};
    case FLOAT4OID:
        return (GbDatum){.real = DatumGetFloat4(value)};
    case FLOAT8OID:
        return (GbDatum){.real = DatumGetFloat8(value)};
    case TIMESTAMPTZOID:
        return (GbDatum){.integer = time_from_sql(DatumGetInt64(value))};
    default:
        return (GbDatum){.text = arena_copy(arena, text_bytes(value))};
    }
}

static bool wide_fits_integer(GbDatum value)
{
    return value.wide.high == ((int64)value.wide.low < 0 ? -1 : 0);
}

static Datum wide_to_numeric(GbDatum value)
{
    Numeric base = int64_to_numeric(INT64_C(1) << 32);
    const int64 lower_parts[] = {(int64)(value.wide.low >> 32), (uint32)value.wide.low};

    Numeric result = int64_to_numeric(value.wide.high);
    for (size_t i = 0; i < COUNT_OF(lower_parts); i++) {
        result = numeric_mul_opt_error(result, base, NULL);
        result = numeric_add_opt_error(result, int64_to_numeric(lower_parts[i]), NULL);
    }
    return NumericGetDatum(result);
}

static Datum integer_to_sql(int64 value, Oid sql_type)
{
    switch (sql_type) {
    case INT2OID:
        return Int16GetDatum((int16)value);
    case INT4OID:
        return Int32GetDatum((int32)value);
    case NUMERICOID:
        return NumericGetDatum(int64_to_numeric(value));
    default:
        return Int64GetDatum(value);
    }
}

static Datum wide_to_sql(GbDatum value, Oid sql_type)
{
    if (wide_fits_integer(value))
        return integer_to_sql((int64)value.wide.low, sql_type);

    Datum number = wide_to_numeric(value);
    return sql_type == NUMERICOID ? number : DirectFunctionCall1(numeric_int8, number);
}

Datum datum_to_sql(GbType type, GbDatum value, Oid sql_type)
{
    switch (type) {
    case GB_TYPE_BOOLEAN:
        return BoolGetDatum(value.integer != 0);
    case GB_TYPE_INTEGER:
        return integer_to_sql(value.integer, sql_type);
    case GB_TYPE_WIDE:
        return wide_to_sql(value, sql_type);
    case GB_TYPE_DOUBLE:
        return sql_type == FLOAT4OID ? Float4GetDatum((float)value.real)
                                     : Float8GetDatum(value.real);
    case GB_TYPE_TIME:
        return Int64GetDatum(time_to_sql(value.integer));
    case GB_TYPE_JSON:
        return DirectFunctionCall1(jsonb_in,
                                   CStringGetDatum(pnstrdup(value.text.data, value.text.length)));
    default:
        return PointerGetDatum(cstring_to_text_with_len(value.text.data, (int)value.text.length));
    }
}

JsonbValue jsonb_value(Datum value)
{
    Jsonb *jsonb = DatumGetJsonbP(value);
    JsonbValue result;
    if (!JsonbExtractScalar(&jsonb->root, &result))
        JsonbToJsonbValue(jsonb, &result);
    return result;
}
