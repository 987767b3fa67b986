/* A style is given only once spelling it has given the value back, so a wrong one cannot arise. */
#include "event/timestamp.h"

#include "event/datetime.h"

typedef enum {
    KIND_DATETIME,
    KIND_EPOCH_NUMBER,
    KIND_EPOCH_STRING,
} Kind;

/* Where each part of a style starts. It ends where the next does. */
enum {
    KIND_BIT = 0,
    FRACTION_DIGITS_BIT = 2,
    SPACE_BIT = 6,
    COMMA_BIT = 7,
    ZONE_FORM_BIT = 8,
    ZONE_SPACE_BIT = 11,
    ZONE_WEST_BIT = 12,
    NUMBER_BIT = 13, /* a zone's number, or an epoch's unit */
    NANOSECONDS_BIT = GB_STYLE_NANOSECOND_SHIFT,
    END_BIT = NANOSECONDS_BIT + 10,
};

static unsigned part_of(int64_t style, unsigned first_bit, unsigned end_bit)
{
    return (unsigned)((uint64_t)style >> first_bit) & ((1U << (end_bit - first_bit)) - 1);
}

static int64_t datetime_style(const GbDateTime *datetime)
{
    return KIND_DATETIME | (int64_t)datetime->fraction_digits << FRACTION_DIGITS_BIT |
           (int64_t)datetime->has_space << SPACE_BIT | (int64_t)datetime->has_comma << COMMA_BIT |
           (int64_t)datetime->zone.form << ZONE_FORM_BIT |
           (int64_t)datetime->zone.follows_space << ZONE_SPACE_BIT |
           (int64_t)datetime->zone.is_west << ZONE_WEST_BIT |
           (int64_t)datetime->zone.number << NUMBER_BIT |
           (int64_t)datetime->nanoseconds << NANOSECONDS_BIT;
}

static GbValue spell_datetime(char room[GB_DATETIME_TEXT_SIZE], int64_t time, int64_t style)
{
    GbDateTime datetime = {
        .time = time,
        .nanoseconds = part_of(style, NANOSECONDS_BIT, END_BIT),
        .fraction_digits = part_of(style, FRACTION_DIGITS_BIT, SPACE_BIT),
        .has_space = part_of(style, SPACE_BIT, COMMA_BIT),
        .has_comma = part_of(style, COMMA_BIT, ZONE_FORM_BIT),
        .zone.form = part_of(style, ZONE_FORM_BIT, ZONE_SPACE_BIT),
        .zone.follows_space = part_of(style, ZONE_SPACE_BIT, ZONE_WEST_BIT),
        .zone.is_west = part_of(style, ZONE_WEST_BIT, NUMBER_BIT),
        .zone.number = part_of(style, NUMBER_BIT, NANOSECONDS_BIT),
    };

    GbBytes text = datetime_format(room, &datetime);
    return text.length ? value_of_text(GB_VALUE_STRING, text) : (GbValue){0};
}

static bool epoch_style(const GbNumber *number, Kind kind, int64_t time, int64_t *style)
{
    unsigned unit = timestamp_epoch_unit(number);
    size_t digits = unit + number->fraction.length;
    if (digits > GB_NANOSECOND_DIGITS)
        return false;

    int64_t nanoseconds = 0;
    bool is_exact = false;
    if (digits > 6) {
        if (!number_to_integer(number, GB_NANOSECOND_DIGITS - unit, &nanoseconds, &is_exact) ||
            floor_divide(nanoseconds, 1000) != time)
            return false;
        nanoseconds = ((nanoseconds % 1000) + 1000) % 1000;
    }

    *style = kind | (int64_t)number->fraction.length << FRACTION_DIGITS_BIT |
             (int64_t)unit << NUMBER_BIT | nanoseconds << NANOSECONDS_BIT;
    return true;
}

static GbValue spell_epoch(int64_t time, int64_t style)
{
    unsigned scale = part_of(style, FRACTION_DIGITS_BIT, SPACE_BIT);
    unsigned digits = scale + part_of(style, NUMBER_BIT, NANOSECONDS_BIT);
    if (digits > GB_NANOSECOND_DIGITS)
        return (GbValue){0};

    GbValue value = {.type = scale ? GB_VALUE_DECIMAL : GB_VALUE_INTEGER, .scale = (uint8_t)scale};
    if (digits <= 6) {
        value.integer = time / number_power_of_ten(6 - digits);
        return value;
    }

    __int128 nanoseconds = ((__int128)time * 1000) + part_of(style, NANOSECONDS_BIT, END_BIT);
    value.integer = (int64_t)nanoseconds / number_power_of_ten(GB_NANOSECOND_DIGITS - digits);
    return nanoseconds == (int64_t)nanoseconds ? value : (GbValue){0};
}

static GbValue spell(char room[GB_DATETIME_TEXT_SIZE], int64_t time, int64_t style)
{
    Kind kind = part_of(style, KIND_BIT, FRACTION_DIGITS_BIT);
    if (!timestamp_is_in_range(time) || (uint64_t)style >> END_BIT || kind > KIND_EPOCH_STRING)
        return (GbValue){0};
    if (kind == KIND_DATETIME)
        return spell_datetime(room, time, style);

    GbValue epoch = spell_epoch(time, style);
    if (kind == KIND_EPOCH_NUMBER || epoch.type == GB_VALUE_ABSENT)
        return epoch;
    return value_of_text(GB_VALUE_STRING, number_format(room, epoch.integer, epoch.scale));
}

static bool propose_style(GbValue value, int64_t time, int64_t *style)
{
    bool is_string = value.type == GB_VALUE_STRING;
    char room[GB_NUMBER_TEXT_SIZE];
    GbNumber number;
    if (number_of_value(value, room, &number))
        return epoch_style(&number, is_string ? KIND_EPOCH_STRING : KIND_EPOCH_NUMBER, time, style);

    GbDateTime datetime;
    if (!is_string || !datetime_parse(value_text(value), &datetime))
        return false;

    *style = datetime_style(&datetime);
    return true;
}

bool timestamp_style(GbValue value, int64_t time, int64_t *style)
{
    if (!propose_style(value, time, style))
        return false;

    char room[GB_DATETIME_TEXT_SIZE];
    GbValue spelled = spell(room, time, *style);
    if (spelled.type != value.type)
        return false;
    if (value_has_text(value))
        return bytes_equal(value_text(spelled), value_text(value));
    return spelled.integer == value.integer && spelled.scale == value.scale;
}

GbValue timestamp_spell(GbArena *arena, int64_t time, int64_t style)
{
    char room[GB_DATETIME_TEXT_SIZE];
    GbValue value = spell(room, time, style);
    if (value_has_text(value))
        value.text = arena_copy(arena, value_text(value)).data;
    return value;
}
