#include "event/number.h"

/* The bounds of PostgreSQL's numeric. */
enum {
    MAX_WHOLE_DIGITS = 131072,
    MAX_SCALE = 16383,
    MAX_EXPONENT = INT32_MAX / 2,
};

enum {
    MAX_INTEGER_DIGITS = 19,
};

int64_t number_power_of_ten(unsigned exponent)
{
    static const int64_t powers[] = {
        1,
        10,
        100,
        1000,
        10000,
        100000,
        1000000,
        10000000,
        100000000,
        1000000000,
        10000000000,
        100000000000,
        1000000000000,
        10000000000000,
        100000000000000,
        1000000000000000,
        10000000000000000,
        100000000000000000,
        1000000000000000000,
    };
    return powers[exponent];
}

static bool take_byte(GbBytes *rest, char byte)
{
    if (rest->length == 0 || rest->data[0] != byte)
        return false;

    *rest = (GbBytes){rest->data + 1, rest->length - 1};
    return true;
}

static GbBytes take_digits(GbBytes *rest)
{
    GbBytes digits = {rest->data, 0};
    while (digits.length < rest->length && (unsigned)(digits.data[digits.length] - '0') <= 9)
        digits.length++;

    *rest = (GbBytes){rest->data + digits.length, rest->length - digits.length};
    return digits;
}

static bool take_exponent(GbBytes *rest, int64_t *exponent)
{
    bool is_negative = !take_byte(rest, '+') && take_byte(rest, '-');
    GbBytes digits = take_digits(rest);

    /* Any exponent past the bound is as good as another. */
    int64_t size = 0;
    for (size_t i = 0; i < digits.length && size <= MAX_EXPONENT; i++)
        size = (size * 10) + (digits.data[i] - '0');

    *exponent = is_negative ? -size : size;
    return digits.length > 0;
}

bool number_parse(GbBytes text, GbNumber *number)
{
    if (text.length == 0)
        return false;

    *number = (GbNumber){.is_negative = take_byte(&text, '-')};
    number->whole = take_digits(&text);
    if (number->whole.length == 0 || (number->whole.length > 1 && number->whole.data[0] == '0'))
        return false;

    if (take_byte(&text, '.')) {
        number->fraction = take_digits(&text);
        if (number->fraction.length == 0)
            return false;
    }

    if ((take_byte(&text, 'e') || take_byte(&text, 'E')) &&
        !take_exponent(&text, &number->exponent))
        return false;
    return text.length == 0;
}

bool number_parse_short(GbBytes text, GbValue *value)
{
    bool is_negative = take_byte(&text, '-');
    if (text.length == 0 || text.length >= MAX_INTEGER_DIGITS)
        return false;
    if (text.data[0] == '0' && text.length > 1 && text.data[1] != '.')
        return false;

    int64_t integer = 0;
    size_t scale = 0;
    for (size_t i = 0; i < text.length; i++) {
        unsigned digit = (unsigned)(text.data[i] - '0');
        if (digit <= 9)
            integer = (integer * 10) + digit;
        else if (text.data[i] == '.' && scale == 0 && i > 0 && i + 1 < text.length)
            scale = text.length - i - 1;
        else
            return false;
    }

    *value = (GbValue){
        .type = scale ? GB_VALUE_DECIMAL : GB_VALUE_INTEGER,
        .scale = (uint8_t)scale,
        .integer = is_negative ? -integer : integer,
    };
    return true;
}

bool number_of_value(GbValue value, char room[GB_NUMBER_TEXT_SIZE], GbNumber *number)
{
    if (value.type == GB_VALUE_INTEGER || value.type == GB_VALUE_DECIMAL)
        return number_parse(number_format(room, value.integer, value.scale), number);

    return (value.type == GB_VALUE_NUMBER || value.type == GB_VALUE_STRING) &&
           number_parse(value_text(value), number);
}

static int64_t digit_count(const GbNumber *number)
{
    return (int64_t)(number->whole.length + number->fraction.length);
}

/* Counts through the whole digits and on through the fraction, with zeros on both sides. */
static int digit_at(const GbNumber *number, int64_t position)
{
    if (position < 0 || position >= digit_count(number))
        return 0;
    if ((size_t)position < number->whole.length)
        return number->whole.data[position] - '0';
    return number->fraction.data[(size_t)position - number->whole.length] - '0';
}

/* The position of the first digit from `start` that is not zero, or digit_count(). */
static int64_t next_significant(const GbNumber *number, int64_t start)
{
    int64_t position = GB_MIN(GB_MAX(start, 0), digit_count(number));
    while (position < digit_count(number) && digit_at(number, position) == 0)
        position++;
    return position;
}

static bool is_zero(const GbNumber *number)
{
    return next_significant(number, 0) == digit_count(number);
}

static int64_t point_position(const GbNumber *number)
{
    return (int64_t)number->whole.length + number->exponent;
}

static int64_t scale_of(const GbNumber *number)
{
    return GB_MAX((int64_t)number->fraction.length - number->exponent, 0);
}

int64_t number_magnitude(const GbNumber *number)
{
    int64_t first = next_significant(number, 0);
    return first == digit_count(number) ? 0 : GB_MAX(point_position(number) - first, 0);
}

size_t number_text_length(const GbNumber *number)
{
    int64_t magnitude = number_magnitude(number);
    int64_t scale = scale_of(number);
    if (magnitude > MAX_WHOLE_DIGITS || scale > MAX_SCALE || number->exponent > MAX_EXPONENT)
        return 0;

    bool has_sign = number->is_negative && !is_zero(number);
    return (size_t)(has_sign + GB_MAX(magnitude, 1) + (scale ? scale + 1 : 0));
}

bool number_to_integer(const GbNumber *number, int64_t shift, int64_t *integer, bool *is_exact)
{
    int64_t first = next_significant(number, 0);
    int64_t end = first == digit_count(number) ? first : point_position(number) + shift;
    if (end - first > MAX_INTEGER_DIGITS)
        return false;

    uint64_t size = 0;
    for (int64_t position = first; position < end; position++)
        size = (size * 10) + (unsigned)digit_at(number, position);

    *is_exact = next_significant(number, end) == digit_count(number);
    size += number->is_negative && !*is_exact;
    if (size > (uint64_t)INT64_MAX + number->is_negative)
        return false;

    *integer = (int64_t)(number->is_negative ? 0 - size : size);
    return true;
}

static GbBytes write_out(GbArena *arena, const GbNumber *number)
{
    char *text = arena_alloc(arena, number_text_length(number), 1);
    size_t length = 0;
    if (number->is_negative && !is_zero(number))
        text[length++] = '-';

    int64_t point = point_position(number);
    int64_t start = point - GB_MAX(number_magnitude(number), 1);
    int64_t end = point + scale_of(number);
    for (int64_t position = start; position < end; position++) {
        if (position == point)
            text[length++] = '.';
        text[length++] = (char)('0' + digit_at(number, position));
    }
    return (GbBytes){text, length};
}

GbValue number_to_value(GbArena *arena, const GbNumber *number)
{
    int64_t scale = scale_of(number);
    GbValue value = {.type = scale ? GB_VALUE_DECIMAL : GB_VALUE_INTEGER, .scale = (uint8_t)scale};

    bool is_exact = false;
    if (scale <= GB_MAX_DECIMAL_SCALE &&
        number_to_integer(number, scale, &value.integer, &is_exact))
        return value;
    return value_of_text(GB_VALUE_NUMBER, write_out(arena, number));
}

GbBytes number_format(char room[GB_NUMBER_TEXT_SIZE], int64_t integer, unsigned scale)
{
    uint64_t size = integer < 0 ? 0 - (uint64_t)integer : (uint64_t)integer;
    size_t start = GB_NUMBER_TEXT_SIZE;

    for (unsigned written = 0; size > 0 || written <= scale; written++) {
        if (written == scale && scale > 0)
            room[--start] = '.';
        room[--start] = (char)('0' + (size % 10));
        size /= 10;
    }

    if (integer < 0)
        room[--start] = '-';
    return (GbBytes){room + start, GB_NUMBER_TEXT_SIZE - start};
}
