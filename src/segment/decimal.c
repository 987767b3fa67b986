#include "segment/decimal.h"

#include <float.h>
#include <math.h>

#include "event/number.h"
#include "event/reading.h"

/* Numbers of up to 15 digits each have a double of their own. */
#define SHORT_LIMIT INT64_C(1000000000000000)

static GbValue number_of(int64_t digits, unsigned scale)
{
    return (GbValue){
        .type = scale ? GB_VALUE_DECIMAL : GB_VALUE_INTEGER,
        .scale = (uint8_t)scale,
        .integer = digits,
    };
}

static bool is_short(GbValue value)
{
    return value.integer > -SHORT_LIMIT && value.integer < SHORT_LIMIT;
}

bool decimal_to_double(GbArena *arena, GbValue value, double *real)
{
    if (value.type != GB_VALUE_INTEGER && value.type != GB_VALUE_DECIMAL)
        return false;

    *real = value_read(arena, value, GB_READ_DOUBLE).real;
    if (is_short(value))
        return true;

    GbValue back = decimal_with_scale(*real, value.scale);
    return back.type == value.type && back.integer == value.integer;
}

bool decimal_is_implied(GbValue value, unsigned least_scale)
{
    return is_short(value) && (value.scale == least_scale || value.integer % 10 != 0);
}

GbValue decimal_implied(double real, unsigned least_scale)
{
    for (unsigned scale = least_scale; scale <= GB_MAX_SCALE; scale++) {
        double unit = (double)number_power_of_ten(scale);
        double scaled = real * unit;
        if (!(fabs(scaled) < (double)SHORT_LIMIT))
            break;

        int64_t digits = (int64_t)(scaled + copysign(0.5, scaled));
        if ((double)digits / unit == real)
            return number_of(digits, scale);
    }
    return (GbValue){0};
}

/* Rounds real * 10^scale in integers, as floating point would lose the 16th and 17th digits. */
GbValue decimal_with_scale(double real, int64_t scale)
{
    if (scale < 0 || scale > GB_MAX_SCALE || !(fabs(real) < 0x1p63))
        return (GbValue){0};

    int exponent = 0;
    uint64_t mantissa = (uint64_t)ldexp(frexp(fabs(real), &exponent), DBL_MANT_DIG);
    int shift = GB_MIN(DBL_MANT_DIG - exponent, 127);

    unsigned __int128 digits = (uint64_t)number_power_of_ten((unsigned)scale);
    digits *= mantissa;
    if (shift > 0)
        digits = ((digits >> (shift - 1)) + 1) >> 1;
    else
        digits <<= -shift;

    if (digits > INT64_MAX)
        return (GbValue){0};
    return number_of(real < 0 ? -(int64_t)digits : (int64_t)digits, (unsigned)scale);
}
