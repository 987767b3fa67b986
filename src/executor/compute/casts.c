#include "executor/compute/casts.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

const GbIntegerType gb_bigint = {"bigint", INT64_MIN, INT64_MAX};
const GbIntegerType gb_int4 = {"integer", INT32_MIN, INT32_MAX};

bool integer_out_of_range(const GbIntegerType *type, GbError *error)
{
    return error_set(error, GB_ERROR_OUT_OF_RANGE, "%s out of range", type->name);
}

bool cast_double_to_integer(double value, const GbIntegerType *type, int64_t *result,
                            GbError *error)
{
    /* The minimum is a power of two, so unlike the maximum it is exact as a double. */
    double rounded = rint(value);
    if (!(rounded >= (double)type->min && rounded < -(double)type->min))
        return integer_out_of_range(type, error);

    *result = (int64_t)rounded;
    return true;
}

static bool bad_syntax(const char *type_name, GbBytes text, GbError *error)
{
    return error_set(error, GB_ERROR_BAD_CAST, "invalid input syntax for type %s: \"%.*s\"",
                     type_name, BYTES_ARGS(text));
}

static bool text_out_of_range(const char *type_name, GbBytes text, GbError *error)
{
    return error_set(error, GB_ERROR_OUT_OF_RANGE, "value \"%.*s\" is out of range for type %s",
                     BYTES_ARGS(text), type_name);
}

static int peek(GbBytes text, size_t at)
{
    return at < text.length ? (unsigned char)text.data[at] : '\0';
}

static size_t skip_spaces(GbBytes text, size_t at)
{
    while (isspace(peek(text, at)))
        at++;
    return at;
}

/* The digit's value, or one that no base allows. */
static unsigned digit_value(int character)
{
    if (isdigit(character))
        return (unsigned)character - '0';
    return isxdigit(character) ? (unsigned)tolower(character) - 'a' + 10 : UINT8_MAX;
}

static unsigned read_base(GbBytes text, size_t *at)
{
    int letter = peek(text, *at) == '0' ? tolower(peek(text, *at + 1)) : '\0';
    if (letter != 'x' && letter != 'o' && letter != 'b')
        return 10;

    *at += 2;
    if (letter == 'x')
        return 16;
    return letter == 'o' ? 8 : 2;
}

bool cast_text_to_integer(GbBytes text, const GbIntegerType *type, int64_t *result, GbError *error)
{
    size_t at = skip_spaces(text, 0);
    bool negative = peek(text, at) == '-';
    at += negative || peek(text, at) == '+';

    unsigned base = read_base(text, &at);
    size_t first_digit = at;
    uint64_t most_negative = (uint64_t)type->max + 1;
    uint64_t magnitude = 0;
    for (;; at++) {
        /* An underscore may stand before any digit but a decimal number's first. */
        bool may_separate = base != 10 || at > first_digit;
        if (peek(text, at) == '_' && may_separate && digit_value(peek(text, at + 1)) < base)
            continue;

        unsigned digit = digit_value(peek(text, at));
        if (digit >= base)
            break;
        if (magnitude > most_negative / base)
            return text_out_of_range(type->name, text, error);
        magnitude = (magnitude * base) + digit;
    }

    if (at == first_digit || skip_spaces(text, at) != text.length)
        return bad_syntax(type->name, text, error);
    if (magnitude > most_negative - !negative)
        return text_out_of_range(type->name, text, error);

    *result = (int64_t)(negative ? 0 - magnitude : magnitude);
    return true;
}

bool cast_text_to_double(GbArena *arena, GbBytes text, double *result, GbError *error)
{
    const char *start = arena_copy(arena, text).data;
    char *end = NULL;
    errno = 0;
    *result = strtod(start, &end);

    /* A denormal also sets ERANGE, and is accepted. */
    if (errno == ERANGE && (*result == 0 || isinf(*result)))
        return text_out_of_range("double precision", text, error);
    if (end == start || skip_spaces(text, (size_t)(end - start)) != text.length)
        return bad_syntax("double precision", text, error);
    return true;
}
