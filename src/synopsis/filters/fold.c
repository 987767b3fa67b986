#include "synopsis/filters/fold.h"

#include <unicode/utf8.h>

enum {
    /* In place of a distance: capitals and small letters alternate, starting with a capital. */
    PAIRS = 0,
};

/* In rising order. */
static const struct {
    uint32_t first;
    uint32_t last;
    int32_t distance;
} capitals[] = {
    /* Latin */
    {'A', 'Z', 32},
    {0x00c0, 0x00d6, 32},
    {0x00d8, 0x00de, 32},
    {0x0100, 0x012f, PAIRS},
    {0x0130, 0x0130, 'i' - 0x0130},
    {0x0131, 0x0131, 'i' - 0x0131},
    {0x0132, 0x0137, PAIRS},
    {0x0139, 0x0148, PAIRS},
    {0x014a, 0x0177, PAIRS},
    {0x0178, 0x0178, 0x00ff - 0x0178},
    {0x0179, 0x017e, PAIRS},
    {0x017f, 0x017f, 's' - 0x017f},
    {0x01a0, 0x01a5, PAIRS},
    {0x01af, 0x01b0, PAIRS},
    {0x01cd, 0x01dc, PAIRS},
    {0x01de, 0x01ef, PAIRS},
    {0x01f8, 0x021f, PAIRS},
    {0x0222, 0x0233, PAIRS},
    /* Greek */
    {0x0386, 0x0386, 38},
    {0x0388, 0x038a, 37},
    {0x038c, 0x038c, 64},
    {0x038e, 0x038f, 63},
    {0x0391, 0x03ab, 32},
    {0x03c2, 0x03c2, 1},
    {0x03d8, 0x03ef, PAIRS},
    {0x03f4, 0x03f4, 0x03b8 - 0x03f4},
    /* Cyrillic, Armenian and Georgian */
    {0x0400, 0x040f, 80},
    {0x0410, 0x042f, 32},
    {0x0460, 0x0481, PAIRS},
    {0x048a, 0x04bf, PAIRS},
    {0x04c1, 0x04ce, PAIRS},
    {0x04d0, 0x052f, PAIRS},
    {0x0531, 0x0556, 48},
    {0x1c90, 0x1cbf, 0x10d0 - 0x1c90},
    /* More Latin, then the signs for ohm, kelvin and angstrom, and full-width letters */
    {0x1e00, 0x1e95, PAIRS},
    {0x1e9e, 0x1e9e, 0x00df - 0x1e9e},
    {0x1ea0, 0x1eff, PAIRS},
    {0x2126, 0x2126, 0x03c9 - 0x2126},
    {0x212a, 0x212a, 'k' - 0x212a},
    {0x212b, 0x212b, 0x00e5 - 0x212b},
    {0xff21, 0xff3a, 32},
};

uint32_t fold_character(uint32_t character)
{
    for (size_t i = 0; i < COUNT_OF(capitals) && character >= capitals[i].first; i++) {
        if (character > capitals[i].last)
            continue;
        if (capitals[i].distance == PAIRS)
            return capitals[i].first + ((character - capitals[i].first) | 1);
        return (uint32_t)((int32_t)character + capitals[i].distance);
    }
    return character;
}

void fold_append_character(GbBuffer *out, uint32_t character)
{
    uint32_t folded = fold_character(character);
    buffer_reserve(out, U8_MAX_LENGTH);
    U8_APPEND_UNSAFE(out->data, out->length, folded);
}

/* Eight bytes at a time. False, with nothing appended, unless the text is all ASCII. */
static bool append_ascii(GbBuffer *out, GbBytes text)
{
    const uint64_t ones = UINT64_C(0x0101010101010101);
    const uint64_t high_bits = ones * 0x80;
    if (text.length < sizeof(uint64_t))
        return false;

    char *folded = buffer_reserve(out, text.length);
    uint64_t seen = 0;
    for (size_t next = 0; next < text.length; next += sizeof(uint64_t)) {
        size_t start = GB_MIN(next, text.length - sizeof(uint64_t));
        uint64_t word = 0;
        memcpy(&word, text.data + start, sizeof(word));
        seen |= word;

        uint64_t from_a = word + (ones * (0x80 - 'A'));
        uint64_t past_z = word + (ones * (0x80 - 'Z' - 1));
        word |= (from_a & ~past_z & high_bits) >> 2;
        memcpy(folded + start, &word, sizeof(word));
    }
    if (seen & high_bits)
        return false;

    out->length += text.length;
    return true;
}

void fold_append_text(GbBuffer *out, GbBytes text)
{
    if (append_ascii(out, text))
        return;

    const uint8_t *bytes = (const uint8_t *)text.data;
    for (size_t at = 0; at < text.length;) {
        UChar32 character = 0;
        /* NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): inside ICU's macro */
        U8_NEXT_OR_FFFD(bytes, at, text.length, character);
        fold_append_character(out, (uint32_t)character);
    }
}
