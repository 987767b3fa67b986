/* Buckets of time: date_trunc, date_bin, and arithmetic on epochs. */
#include "postgres/translate/rule.h"

#include <parser/scansup.h>
#include <utils/builtins.h>
#include <utils/datetime.h>
#include <utils/timestamp.h>

#include "common/clock.h"
#include "event/path.h"
#include "postgres/datum.h"

enum {
    NO_UNIT = -1,
    /* PostgreSQL's numerics have digits of this base. */
    NUMERIC_BASE = 10000,
};

typedef struct {
    Datum name;
    const pg_tz *zone;
} ZoneLookup;

typedef struct {
    const Const *stride;
    const Const *origin;
} Bins;

/* The DTK_ code of a constant such as 'hour' or 'epoch', read as PostgreSQL reads it. */
static int decode_unit(const Expr *expr)
{
    if (!IsA(expr, Const) || ((const Const *)expr)->constisnull)
        return NO_UNIT;

    GbBytes name = text_bytes(((const Const *)expr)->constvalue);
    const char *lower = downcase_truncate_identifier(name.data, (int)name.length, false);
    int unit = NO_UNIT;
    if (DecodeUnits(0, lower, &unit) == UNITS)
        return unit;
    return strcmp(lower, "epoch") == 0 ? DTK_EPOCH : NO_UNIT;
}

static bool truncation_unit(const Expr *expr, GbTimeUnit *unit)
{
    static const int codes[GB_UNIT_COUNT] = {
        [GB_UNIT_MILLISECOND] = DTK_MILLISEC,
        [GB_UNIT_SECOND] = DTK_SECOND,
        [GB_UNIT_MINUTE] = DTK_MINUTE,
        [GB_UNIT_HOUR] = DTK_HOUR,
        [GB_UNIT_DAY] = DTK_DAY,
        [GB_UNIT_WEEK] = DTK_WEEK,
        [GB_UNIT_MONTH] = DTK_MONTH,
        [GB_UNIT_QUARTER] = DTK_QUARTER,
        [GB_UNIT_YEAR] = DTK_YEAR,
    };
    int code = decode_unit(expr);
    for (*unit = 0; *unit < GB_UNIT_COUNT; (*unit)++) {
        if (codes[*unit] == code)
            return true;
    }
    return false;
}

static void look_up_zone(void *context)
{
    ZoneLookup *lookup = context;
    char name[TZ_STRLEN_MAX + 1];
    text_to_cstring_buffer(DatumGetTextPP(lookup->name), name, sizeof(name));
    lookup->zone = DecodeTimezoneNameToTz(name);
}

/* NULL if its name is NULL, unknown as yet, or wrong. */
static const pg_tz *named_zone(GbTranslator *translator, Expr *name)
{
    translator->may_fail = true;
    const Const *known = value_of(translator, name);
    if (!known || known->constisnull)
        return NULL;

    ZoneLookup lookup = {known->constvalue, NULL};
    value_attempt(translator, look_up_zone, &lookup);
    return lookup.zone;
}

const GbExpr *rule_date_trunc(GbTranslator *translator, const GbFunctionCall *call)
{
    GbTimeUnit unit = GB_UNIT_SECOND;
    if (!truncation_unit(call_argument(call, 0), &unit))
        return refuse(translator,
                      "the unit of date_trunc is not a constant from millisecond to year");

    const GbExpr *time = translate_expr(translator, call_argument(call, 1));
    if (!time)
        return NULL;

    Expr *zone_name = list_length(call->arguments) > 2 ? call_argument(call, 2) : NULL;
    if (time->op != GB_OP_FIELD || (zone_name && !is_value(translator->varno, zone_name)))
        return refuse(translator, "date_trunc is not of a column in one time zone");

    const pg_tz *zone = zone_name ? named_zone(translator, zone_name) : session_timezone;
    if (!zone)
        return make_null(translator->arena, GB_TYPE_TIME);

    GbExpr *result = (GbExpr *)expr_truncate(translator->arena, time, unit, (GbZone){0});
    bool of_event_time = bytes_equal(time->field.path, bytes_of(GB_PATH_EVENT_TIME));
    ARRAY_PUSH(translator->arena, &translator->zones,
               (GbPendingZone){&result->truncation.zone, zone, of_event_time});
    return result;
}

static GbZone tabulate_zone(GbArena *arena, const pg_tz *zone, GbTimeSpan span)
{
    GB_ARRAY(GbZonePeriod) periods = {0};
    pg_time_t second = floor_divide(span.first - (400 * GB_DAY), GB_SECOND);
    pg_time_t last = floor_divide(span.last + (2 * GB_DAY), GB_SECOND);

    for (bool changes = true; changes && second <= last;) {
        long offset = 0;
        long next_offset = 0;
        int is_summer = 0;
        pg_time_t boundary = 0;

        /* Asked at its last listed change, a zone reports no more, though its rules go on. */
        pg_time_t within = second + 1;
        int found = pg_next_dst_boundary(&within, &offset, &is_summer, &boundary, &next_offset,
                                         &is_summer, zone);
        if (found < 0)
            elog(ERROR, "could not read the offsets of a time zone");

        ARRAY_PUSH(arena, &periods, (GbZonePeriod){second * GB_SECOND, offset * GB_SECOND});
        changes = found > 0;
        second = boundary;
    }
    return (GbZone){periods.count, periods.items};
}

void translate_fill_zones(GbTranslator *translator, GbTimeSpan span)
{
    /* Ingest times come from the server's clock, and the catalog keeps no span of them. */
    GbTimeSpan any_clock = {0, date_to_days((GbDate){2200, 1, 1}) * GB_DAY};
    if (span.first > span.last)
        span = (GbTimeSpan){0, 0};

    for (size_t i = 0; i < translator->zones.count; i++) {
        const GbPendingZone *pending = &translator->zones.items[i];
        *pending->table = tabulate_zone(translator->arena, pending->zone,
                                        pending->of_event_time ? span : any_clock);
    }
    for (size_t i = 0; i < translator->buckets.count; i++) {
        const GbPendingBucket *pending = &translator->buckets.items[i];
        if (span.first > -pending->reach && span.last < pending->reach)
            pending->bucket->operands[0] = pending->plain_operand;
    }
}

/* PostgreSQL's own checks of a stride and an origin, on the time most likely to overflow. */
static void try_bins(void *context)
{
    const Bins *bins = context;
    DirectFunctionCall3(timestamptz_bin, bins->stride->constvalue,
                        TimestampTzGetDatum(time_to_sql(time_earliest_storable())),
                        bins->origin->constvalue);
}

const GbExpr *rule_date_bin(GbTranslator *translator, const GbFunctionCall *call)
{
    GbArena *arena = translator->arena;
    Expr *stride = call_argument(call, 0);
    Expr *origin = call_argument(call, 2);
    if (!is_value(translator->varno, stride) || !is_value(translator->varno, origin))
        return refuse(translator, "the bins of date_bin differ from row to row");

    const GbExpr *time = translate_expr(translator, call_argument(call, 1));
    if (!time)
        return NULL;

    Bins bins = {value_of(translator, stride), value_of(translator, origin)};
    translator->may_fail |= !bins.stride || !bins.origin;
    if (!bins.stride || !bins.origin || bins.stride->constisnull || bins.origin->constisnull ||
        !value_attempt(translator, try_bins, &bins))
        return make_null(arena, GB_TYPE_TIME);

    const Interval *length = DatumGetIntervalP(bins.stride->constvalue);
    const GbExpr *operands[] = {
        time,
        make_integer(arena, (length->day * GB_DAY) + length->time),
        make_integer(arena, time_from_sql(DatumGetTimestampTz(bins.origin->constvalue))),
    };
    return expr_apply(arena, GB_OP_TIME_BIN, GB_TYPE_TIME, operands, COUNT_OF(operands));
}

Expr *epoch_operand(Expr *expr)
{
    if (!IsA(expr, FuncExpr))
        return NULL;

    const FuncExpr *call = (FuncExpr *)expr;
    bool is_epoch = call->funcid == F_EXTRACT_TEXT_TIMESTAMPTZ &&
                    decode_unit(linitial(call->args)) == DTK_EPOCH;
    return is_epoch ? lsecond(call->args) : NULL;
}

static const GbExpr *translate_micros(GbTranslator *translator, Expr *time)
{
    const GbExpr *operand = translate_expr(translator, time);
    return operand ? expr_unary(translator->arena, GB_OP_TIME_MICROS, GB_TYPE_INTEGER, operand)
                   : NULL;
}

const GbExpr *rule_date_part(GbTranslator *translator, const GbFunctionCall *call)
{
    GbArena *arena = translator->arena;
    if (decode_unit(call_argument(call, 0)) != DTK_EPOCH)
        return refuse(translator, "workers have no part of a date but its epoch");

    const GbExpr *micros = translate_micros(translator, call_argument(call, 1));
    if (!micros)
        return NULL;
    return expr_binary(arena, GB_OP_DIVIDE, GB_TYPE_DOUBLE,
                       expr_unary(arena, GB_OP_TO_DOUBLE, GB_TYPE_DOUBLE, micros),
                       expr_constant(arena, GB_TYPE_DOUBLE, (GbDatum){.real = GB_SECOND}));
}

static const GbExpr *integer_operation(GbArena *arena, GbOp op, const GbExpr *left, int64 right)
{
    return expr_binary(arena, op, GB_TYPE_INTEGER, left, make_integer(arena, right));
}

/* `micros` plus `later` from `threshold` on, plus `earlier` up to minus that, else as it is. */
static const GbExpr *nudge(GbArena *arena, const GbExpr *micros, int64 threshold, int64 later,
                           int64 earlier)
{
    const GbExpr *arms[] = {
        make_comparison(arena, GB_OP_GREATER_EQUAL, micros, make_integer(arena, threshold)),
        integer_operation(arena, GB_OP_ADD, micros, later),
        make_comparison(arena, GB_OP_LESS_EQUAL, micros, make_integer(arena, -threshold)),
        integer_operation(arena, GB_OP_ADD, micros, earlier),
        micros,
    };
    return expr_apply(arena, GB_OP_CASE, GB_TYPE_INTEGER, arms, COUNT_OF(arms));
}

const GbExpr *translate_rounded_epoch(GbTranslator *translator, Expr *time)
{
    const GbExpr *micros = translate_micros(translator, time);
    if (!micros)
        return NULL;

    /* Halves round away from zero. */
    const GbExpr *shifted = nudge(translator->arena, micros, 0, GB_SECOND / 2, (GB_SECOND / 2) - 1);
    return integer_operation(translator->arena, GB_OP_FLOOR_DIVIDE, shifted, GB_SECOND);
}

/*
 * floor(epoch / seconds). Numeric division keeps about 16 digits, so some centuries from 1970 it
 * rounds the last microseconds of a bucket into the next one. That starts where the epoch's leading
 * numeric digit exceeds the divisor's, and takes a microsecond for every 200 of the latter.
 */
static const GbExpr *make_epoch_bucket(GbTranslator *translator, const GbExpr *micros,
                                       int64 seconds)
{
    GbArena *arena = translator->arena;
    int64 leading = seconds;
    int64 microsecond = 200;
    for (; leading >= NUMERIC_BASE; leading /= NUMERIC_BASE)
        microsecond *= NUMERIC_BASE;

    if (seconds < microsecond)
        return integer_operation(arena, GB_OP_FLOOR_DIVIDE, micros, seconds * GB_SECOND);

    int64 threshold = (leading + 1) * NUMERIC_BASE * NUMERIC_BASE * GB_SECOND;
    const GbExpr *nudged =
        nudge(arena, micros, threshold, seconds / microsecond, (seconds - 1) / microsecond);
    const GbExpr *bucket =
        integer_operation(arena, GB_OP_FLOOR_DIVIDE, nudged, seconds * GB_SECOND);
    if (expr_is_event_time(micros->operands[0]))
        ARRAY_PUSH(arena, &translator->buckets, (GbPendingBucket){bucket, micros, threshold});
    return bucket;
}

int64 fraction_of_second(const Expr *expr)
{
    const Const *number = (const Const *)expr;
    if (!IsA(expr, Const) || number->consttype != NUMERICOID || number->constisnull)
        return 0;

    const char *digits = DatumGetCString(DirectFunctionCall1(numeric_out, number->constvalue));
    if (strncmp(digits, "0.", 2) != 0 || strlen(digits) > strlen("0.000001"))
        return 0;

    int64 micros = 0;
    int64 place = GB_SECOND;
    for (const char *digit = digits + 2; *digit; digit++) {
        place /= 10;
        micros += (*digit - '0') * place;
    }
    return micros;
}

static const GbExpr *translate_divisor(GbTranslator *translator, Expr *divisor)
{
    const GbExpr *seconds = IsA(divisor, Const) ? translate_expr(translator, divisor) : NULL;
    bool is_usable = seconds && !seconds->constant.is_null && seconds->constant.integer > 0 &&
                     seconds->constant.integer <= PG_INT32_MAX;
    return is_usable ? seconds
                     : refuse(translator, "an epoch is not divided by a positive integer constant");
}

const GbExpr *rule_floor_epoch(GbTranslator *translator, const GbFunctionCall *call)
{
    Expr *dividend = call_argument(call, 0);
    Expr *divisor = NULL;
    if (IsA(dividend, OpExpr) && ((OpExpr *)dividend)->opfuncid == F_NUMERIC_DIV) {
        List *operands = ((OpExpr *)dividend)->args;
        dividend = linitial(operands);
        divisor = lsecond(operands);
    }

    Expr *time = epoch_operand(dividend);
    if (!time)
        return refuse_call(translator, call);

    const GbExpr *micros = translate_micros(translator, time);
    if (!micros)
        return NULL;

    /* A quotient keeps six decimals or more, so under a second none rounds into another bucket. */
    int64 fraction = divisor ? fraction_of_second(divisor) : GB_SECOND;
    if (fraction > 0)
        return integer_operation(translator->arena, GB_OP_FLOOR_DIVIDE, micros, fraction);

    const GbExpr *seconds = translate_divisor(translator, divisor);
    return seconds ? make_epoch_bucket(translator, micros, seconds->constant.integer) : NULL;
}
