#include "postgres/translate/bound.h"

#include <math.h>

#include <catalog/pg_type_d.h>
#include <utils/builtins.h>
#include <utils/date.h>
#include <utils/numeric.h>
#include <utils/timestamp.h>

#include "postgres/datum.h"

static const GbBound above_all = {GB_BOUND_JUST_OVER, {.integer = PG_INT64_MAX}};
static const GbBound below_all = {GB_BOUND_BELOW_ALL, {.integer = PG_INT64_MIN}};

bool bound_takes(Oid sql_type)
{
    GbType type = GB_TYPE_BOOLEAN;
    return sql_type == DATEOID || sql_type == TIMESTAMPOID ||
           (type_from_sql(sql_type, &type) && type != GB_TYPE_JSON);
}

static int compare_numeric(Datum number, int64 integer)
{
    Datum other = NumericGetDatum(int64_to_numeric(integer));
    return DatumGetInt32(DirectFunctionCall2(numeric_cmp, number, other));
}

/* NaN is above everything, here as in PostgreSQL. */
static GbBound bound_of_numeric(Datum number, int64 factor)
{
    if (compare_numeric(number, PG_INT64_MAX / factor) > 0)
        return above_all;
    if (compare_numeric(number, PG_INT64_MIN / factor) < 0)
        return below_all;

    Datum scaled =
        DirectFunctionCall2(numeric_mul, number, NumericGetDatum(int64_to_numeric(factor)));
    int64 whole = DatumGetInt64(
        DirectFunctionCall1(numeric_int8, DirectFunctionCall1(numeric_floor, scaled)));
    GbBoundKind kind = compare_numeric(scaled, whole) == 0 ? GB_BOUND_AT : GB_BOUND_JUST_OVER;
    return (GbBound){kind, {.integer = whole}};
}

static GbBound bound_of_time(TimestampTz time)
{
    return (GbBound){GB_BOUND_AT, {.integer = time_from_sql(time)}};
}

GbBound bound_of(GbArena *arena, const Const *value, GbType type)
{
    if (value->constisnull)
        return (GbBound){GB_BOUND_AT, {.is_null = true}};

    /* On overflow these give an infinity, which compares with stored times as the value does. */
    int overflow = 0;
    Datum datum = value->constvalue;
    switch (value->consttype) {
    case DATEOID:
        return bound_of_time(date2timestamptz_opt_overflow(DatumGetDateADT(datum), &overflow));
    case TIMESTAMPOID:
        return bound_of_time(
            timestamp2timestamptz_opt_overflow(DatumGetTimestamp(datum), &overflow));
    case NUMERICOID:
        return bound_of_numeric(datum, type == GB_TYPE_TIME ? USECS_PER_SEC : 1);
    default:
        return (GbBound){GB_BOUND_AT, datum_from_sql(arena, value->consttype, datum)};
    }
}

bool bound_of_small_double(double value, GbBound *bound)
{
    if (isnan(value) || fabs(value) >= 0x1p53)
        return false;

    double whole = floor(value);
    *bound =
        (GbBound){whole == value ? GB_BOUND_AT : GB_BOUND_JUST_OVER, {.integer = (int64)whole}};
    return true;
}
