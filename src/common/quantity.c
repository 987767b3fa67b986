#include "common/quantity.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "common/clock.h"
#include "common/limits.h"

typedef struct {
    const char *names[5];
    uint64_t factor;
} GbUnit;

static const GbUnit size_units[] = {
    {{"B", "", "bytes"}, 1},      {{"KiB", "kB", "k"}, GB_KIB},        {{"MiB", "MB", "M"}, GB_MIB},
    {{"GiB", "GB", "G"}, GB_GIB}, {{"TiB", "TB", "T"}, 1024 * GB_GIB},
};

static const GbUnit time_units[] = {
    {{"ms"}, GB_MILLISECOND},
    {{"s", "sec", "second", "seconds"}, GB_SECOND},
    {{"m", "min", "minute", "minutes"}, GB_MINUTE},
    {{"h", "hour", "hours"}, GB_HOUR},
    {{"d", "day", "days"}, GB_DAY},
    {{"w", "week", "weeks"}, 7 * GB_DAY},
    {{"y", "year", "years"}, 365 * GB_DAY},
};

static bool parse_with_unit(const char *text, const GbUnit *units, size_t unit_count,
                            uint64_t *amount)
{
    char *unit;
    double number = strtod(text, &unit);
    if (!isdigit((unsigned char)text[0]) || unit != text + strspn(text, "0123456789."))
        return false;
    unit += strspn(unit, " ");

    for (size_t i = 0; i < unit_count; i++) {
        double product = number * (double)units[i].factor;
        for (const char *const *name = units[i].names; *name; name++) {
            if (strcasecmp(unit, *name) == 0 && product < 0x1p62) {
                *amount = (uint64_t)product;
                return true;
            }
        }
    }
    return false;
}

bool quantity_parse_count(const char *text, uint64_t *count, GbError *error)
{
    bool valid = isdigit((unsigned char)text[0]);
    *count = 0;

    for (const char *next = text; valid && *next; next++) {
        bool separates_thousands = strchr("_,", *next) && strspn(next + 1, "0123456789") == 3;
        if (separates_thousands)
            continue;
        valid = isdigit((unsigned char)*next) && *count < INT64_MAX / 10;
        *count = (*count * 10) + (uint64_t)(*next - '0');
    }
    return valid || error_set(error, GB_ERROR_USAGE, "\"%s\" is not a whole number", text);
}

bool quantity_parse_size(const char *text, uint64_t *bytes, GbError *error)
{
    if (parse_with_unit(text, size_units, COUNT_OF(size_units), bytes))
        return true;

    error_set(error, GB_ERROR_USAGE, "\"%s\" is not a size", text);
    return error_hint(error, "Write it like 4096, 512KiB, 64MiB or 2GiB.");
}

bool quantity_parse_duration(const char *text, int64_t *duration, GbError *error)
{
    uint64_t amount = 0;
    if (strcmp(text, "0") == 0 ||
        parse_with_unit(text, time_units, COUNT_OF(time_units), &amount)) {
        *duration = (int64_t)amount;
        return true;
    }

    error_set(error, GB_ERROR_USAGE, "\"%s\" is not a duration", text);
    return error_hint(error, "Write it like 500ms, 30s, 10m, 2h, 7d, 4w or 1y.");
}

const char *quantity_format_size(GbArena *arena, uint64_t bytes)
{
    size_t unit = COUNT_OF(size_units) - 1;
    while (unit > 0 && bytes < size_units[unit].factor)
        unit--;

    double amount = (double)bytes / (double)size_units[unit].factor;
    return arena_printf(arena, "%.*f %s", unit ? 1 : 0, amount, size_units[unit].names[0]);
}

const char *quantity_format_count(GbArena *arena, uint64_t count, const char *noun)
{
    return arena_printf(arena, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}
