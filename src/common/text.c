#include "common/text.h"

#include <emmintrin.h>

enum {
    STEP = sizeof(__m128i),
    STRIDE = 4 * STEP,
    /* From here on, memmem's set-up pays, and its bound on the worst case matters. */
    LONG_TEXT = 256,
};

static __m128i load(const char *from)
{
    return _mm_loadu_si128((const __m128i *)from);
}

/* For at least STEP bytes. Steps that would pass the end overlap instead. */
static bool is_ascii(GbBytes text)
{
    size_t last = text.length - STEP;
    __m128i bits = _mm_setzero_si128();
    for (size_t at = 0; at < text.length; at += STRIDE) {
        for (size_t offset = 0; offset < STRIDE; offset += STEP)
            bits = _mm_or_si128(bits, load(text.data + GB_MIN(at + offset, last)));
    }
    return _mm_movemask_epi8(bits) == 0;
}

int64_t text_length(GbBytes text)
{
    if (text.length >= STEP && is_ascii(text))
        return (int64_t)text.length;

    /* Every byte starts a character, but for those of the form 10xxxxxx. */
    int64_t length = 0;
    for (size_t at = 0; at < text.length; at++)
        length += (text.data[at] & 0xc0) != 0x80;
    return length;
}

/* A bit for each of STEP places at which the needle's first and last bytes would both fit. */
static uint64_t likely_places(const char *from, GbBytes needle)
{
    size_t last = needle.length - 1;
    __m128i starts = _mm_cmpeq_epi8(load(from), _mm_set1_epi8(needle.data[0]));
    __m128i ends = _mm_cmpeq_epi8(load(from + last), _mm_set1_epi8(needle.data[last]));
    return (uint64_t)_mm_movemask_epi8(_mm_and_si128(starts, ends));
}

const char *text_find(GbBytes text, GbBytes needle)
{
    if (text.length + 1 < needle.length + STEP || text.length >= LONG_TEXT)
        return memmem(text.data, text.length, needle.data, needle.length);

    size_t last = text.length + 1 - needle.length - STEP;
    for (size_t at = 0;; at = GB_MIN(at + STRIDE, last)) {
        uint64_t places = 0;
        for (size_t offset = 0; offset < STRIDE; offset += STEP) {
            size_t from = GB_MIN(at + offset, last);
            places |= likely_places(text.data + from, needle) << (from - at);
        }

        for (; places != 0; places &= places - 1) {
            const char *place = text.data + at + __builtin_ctzll(places);
            if (memcmp(place, needle.data, needle.length) == 0)
                return place;
        }
        if (at + STRIDE - STEP >= last)
            return NULL;
    }
}
