#include "postgres/translate/regex_class.h"

#include <ctype.h>

enum {
    LAST_CHARACTER = 0x10ffff,
    LAST_ASCII = 0x7f,
    /* A wider range is not worth spelling out in both cases. */
    MAX_CASED_RANGE = 128,
    /* An escape such as \w, whose members depend on the locale's tables. */
    SOME_CLASS = 0,
};

uint32 regex_peek(const GbRegexReader *reader, size_t ahead)
{
    size_t position = reader->position + ahead;
    return position < reader->source.count ? reader->source.items[position] : 0;
}

uint32 regex_next(GbRegexReader *reader)
{
    uint32 character = regex_peek(reader, 0);
    reader->position++;
    reader->gave_up |= character == 0;
    return character;
}

bool regex_take(GbRegexReader *reader, const char *text)
{
    size_t length = strlen(text);
    for (size_t i = 0; i < length; i++) {
        if (regex_peek(reader, i) != (uint32)text[i])
            return false;
    }
    reader->position += length;
    return true;
}

static GbRanges any_character(GbArena *arena)
{
    GbRanges ranges = {0};
    ARRAY_PUSH(arena, &ranges, (GbCodeRange){1, LAST_CHARACTER});
    return ranges;
}

/* Unlike ILIKE, it takes just the two cases of what is written: k does not match a Kelvin sign. */
static bool add_range(GbRegexReader *reader, GbRanges *ranges, GbCodeRange range)
{
    ARRAY_PUSH(reader->arena, ranges, range);
    if (!reader->ignores_case)
        return true;
    if (range.last - range.first > MAX_CASED_RANGE)
        return false;

    for (uint32 character = range.first; character <= range.last; character++) {
        uint32 lower = case_change(reader->collation, GB_CASE_LOWER, character);
        uint32 upper = case_change(reader->collation, GB_CASE_UPPER, character);
        if (lower != character && upper != character)
            return false;

        uint32 other = lower == character ? upper : lower;
        if (other != character)
            ARRAY_PUSH(reader->arena, ranges, (GbCodeRange){other, other});
    }
    return true;
}

/* What follows a backslash. */
static GbCodeRange read_escape(GbRegexReader *reader)
{
    uint32 character = regex_next(reader);
    switch (character) {
    case 'n':
        return (GbCodeRange){'\n', '\n'};
    case 'r':
        return (GbCodeRange){'\r', '\r'};
    case 't':
        return (GbCodeRange){'\t', '\t'};
    case 'd':
        /* The other collations have the digits of every script. */
        if (collation_suits(reader->collation, GB_COLLATE_CASE))
            return (GbCodeRange){'0', '9'};
        return (GbCodeRange){SOME_CLASS, SOME_CLASS};
    case 'D':
    case 's':
    case 'S':
    case 'w':
    case 'W':
        return (GbCodeRange){SOME_CLASS, SOME_CLASS};
    default:
        reader->gave_up |= character > LAST_ASCII || isalnum((int)character);
        return (GbCodeRange){character, character};
    }
}

static GbCodeRange read_single(GbRegexReader *reader)
{
    uint32 character = regex_next(reader);
    return character == '\\' ? read_escape(reader) : (GbCodeRange){character, character};
}

static GbCodeRange read_bracket_member(GbRegexReader *reader)
{
    if (regex_take(reader, "[.") || regex_take(reader, "[=") || regex_take(reader, "[:<") ||
        regex_take(reader, "[:>"))
        reader->gave_up = true;
    if (!regex_take(reader, "[:"))
        return read_single(reader);

    while (!reader->gave_up && !regex_take(reader, ":]"))
        regex_next(reader);
    return (GbCodeRange){SOME_CLASS, SOME_CLASS};
}

static int compare_ranges(const void *a, const void *b)
{
    return GB_COMPARE(((const GbCodeRange *)a)->first, ((const GbCodeRange *)b)->first);
}

static GbRanges complement(GbArena *arena, GbRanges ranges)
{
    qsort(ranges.items, ranges.count, sizeof(*ranges.items), compare_ranges);

    /* Starting with NUL, which no text holds, leaves at least one range. */
    GbRanges others = {0};
    uint32 next = 0;
    for (size_t i = 0; i < ranges.count; i++) {
        if (ranges.items[i].first > next)
            ARRAY_PUSH(arena, &others, (GbCodeRange){next, ranges.items[i].first - 1});
        next = Max(next, ranges.items[i].last + 1);
    }
    if (next <= LAST_CHARACTER)
        ARRAY_PUSH(arena, &others, (GbCodeRange){next, LAST_CHARACTER});
    return others;
}

/* False if its members are not all known. */
static bool read_bracket(GbRegexReader *reader, GbRanges *ranges)
{
    bool negated = regex_take(reader, "^");
    bool is_known = true;
    do {
        GbCodeRange range = read_bracket_member(reader);
        if (regex_peek(reader, 0) == '-' && regex_peek(reader, 1) != ']') {
            regex_next(reader);
            range.last = read_bracket_member(reader).last;
        }
        is_known &= range.first != SOME_CLASS && range.last >= range.first &&
                    add_range(reader, ranges, range);
    } while (!reader->gave_up && !regex_take(reader, "]"));

    if (negated && is_known)
        *ranges = complement(reader->arena, *ranges);
    return is_known;
}

GbRanges regex_read_class(GbRegexReader *reader)
{
    if (regex_take(reader, "."))
        return any_character(reader->arena);

    GbRanges ranges = {0};
    bool is_known = false;
    if (regex_take(reader, "[")) {
        is_known = read_bracket(reader, &ranges);
    } else {
        GbCodeRange range = read_single(reader);
        is_known = range.first != SOME_CLASS && add_range(reader, &ranges, range);
    }

    reader->is_exact &= is_known;
    return is_known ? ranges : any_character(reader->arena);
}
