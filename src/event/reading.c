#include "event/reading.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "event/number.h"

static const GbDatum null_datum = {.is_null = true};

GbType reading_type(GbReading reading)
{
    static const GbType types[GB_READING_COUNT] = {
        [GB_READ_BIGINT] = GB_TYPE_INTEGER,  [GB_READ_DOUBLE] = GB_TYPE_DOUBLE,
        [GB_READ_BOOLEAN] = GB_TYPE_BOOLEAN, [GB_READ_TEXT] = GB_TYPE_TEXT,
        [GB_READ_JSONB] = GB_TYPE_JSON,      [GB_READ_TIME] = GB_TYPE_TIME,
        [GB_READ_PATH_JSON] = GB_TYPE_JSON,  [GB_READ_PATH_TEXT] = GB_TYPE_TEXT,
        [GB_READ_EXISTS] = GB_TYPE_BOOLEAN,  [GB_READ_SCALAR] = GB_TYPE_TEXT,
    };
    return types[reading];
}

static GbDatum read_bigint(GbValue value)
{
    if (value.type == GB_VALUE_INTEGER)
        return (GbDatum){.integer = value.integer};

    if (value.type == GB_VALUE_DECIMAL) {
        int64_t unit = number_power_of_ten(value.scale);
        return value.integer % unit ? null_datum : (GbDatum){.integer = value.integer / unit};
    }

    char room[GB_NUMBER_TEXT_SIZE];
    GbNumber number;
    int64_t integer = 0;
    bool is_exact = false;
    if (number_of_value(value, room, &number) &&
        number_to_integer(&number, 0, &integer, &is_exact) && is_exact)
        return (GbDatum){.integer = integer};
    return null_datum;
}

/* As in PostgreSQL, what rounds to infinity or to zero is out of range, and a subnormal is not. */
static GbDatum double_from_text(GbArena *arena, GbBytes text)
{
    char room[64] = {0};
    const char *terminated = text.length < sizeof(room) ? memcpy(room, text.data, text.length)
                                                        : arena_copy(arena, text).data;

    errno = 0;
    double real = strtod(terminated, NULL);
    if (errno == ERANGE && (real == 0 || isinf(real)))
        return null_datum;
    return (GbDatum){.real = real == 0 ? 0 : real};
}

static GbDatum read_double(GbArena *arena, GbValue value)
{
    if (value.type == GB_VALUE_INTEGER)
        return (GbDatum){.real = (double)value.integer};

    if (value.type == GB_VALUE_DECIMAL) {
        /* With both sides exact, the division rounds once, as the cast does. */
        if (value_integer_fits_double(value))
            return (GbDatum){.real =
                                 (double)value.integer / (double)number_power_of_ten(value.scale)};

        char room[GB_NUMBER_TEXT_SIZE];
        return double_from_text(arena, number_format(room, value.integer, value.scale));
    }

    GbNumber number;
    if (value_has_text(value) && number_parse(value_text(value), &number))
        return double_from_text(arena, value_text(value));
    return null_datum;
}

static GbDatum read_json(GbArena *arena, GbValue value)
{
    if (value.type == GB_VALUE_ABSENT)
        return null_datum;
    if (value_has_text(value) && value.type != GB_VALUE_STRING)
        return (GbDatum){.text = value_text(value)};

    GbBuffer text = {.arena = arena};
    buffer_reserve(&text, value_has_text(value) ? value.length + 2 : GB_NUMBER_TEXT_SIZE);
    value_append_json(&text, value);
    return (GbDatum){.text = buffer_bytes(&text)};
}

static GbDatum read_text(GbArena *arena, GbValue value)
{
    if (value.type == GB_VALUE_STRING)
        return (GbDatum){.text = value_text(value)};
    return value.type == GB_VALUE_NULL ? null_datum : read_json(arena, value);
}

static GbDatum read_scalar(GbArena *arena, GbValue value)
{
    GbDatum datum = read_json(arena, value);
    if (!value_is_number(value) || !memchr(datum.text.data, '.', datum.text.length))
        return datum;

    while (datum.text.data[datum.text.length - 1] == '0')
        datum.text.length--;
    if (datum.text.data[datum.text.length - 1] == '.')
        datum.text.length--;
    return datum;
}

GbDatum value_read(GbArena *arena, GbValue value, GbReading reading)
{
    bool is_container = value.type == GB_VALUE_ARRAY || value.type == GB_VALUE_OBJECT;

    switch (reading) {
    case GB_READ_BIGINT:
        return read_bigint(value);
    case GB_READ_DOUBLE:
        return read_double(arena, value);
    case GB_READ_BOOLEAN:
        return value.type == GB_VALUE_BOOLEAN ? (GbDatum){.integer = value.integer} : null_datum;
    case GB_READ_TEXT:
        return is_container ? null_datum : read_text(arena, value);
    case GB_READ_JSONB:
        return value.type == GB_VALUE_NULL ? null_datum : read_json(arena, value);
    case GB_READ_TIME:
        return value.type == GB_VALUE_INTEGER ? (GbDatum){.integer = value.integer} : null_datum;
    case GB_READ_PATH_JSON:
        return read_json(arena, value);
    case GB_READ_PATH_TEXT:
        return read_text(arena, value);
    case GB_READ_EXISTS:
        return (GbDatum){.integer = value.type != GB_VALUE_ABSENT};
    case GB_READ_SCALAR:
        return is_container ? null_datum : read_scalar(arena, value);
    case GB_READING_COUNT:
        break;
    }
    return null_datum;
}
