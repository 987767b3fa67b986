#include "common/suggest.h"

#include <ctype.h>
#include <stdint.h>
#include <strings.h>

#include "common/bytes.h"

enum {
    LONGEST_NAME = 100,
    MOST_SLIPS = 2,
    SHORTEST_PART = 3,
};

static bool is_alike(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* The optimal string alignment distance, keeping only the last three rows of its table. */
static size_t count_slips(GbBytes a, GbBytes b)
{
    size_t rows[3][LONGEST_NAME + 1] = {0};
    for (size_t j = 0; j <= b.length; j++)
        rows[0][j] = j;

    for (size_t i = 1; i <= a.length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];
        row[0] = i;

        for (size_t j = 1; j <= b.length; j++) {
            size_t replaced = above[j - 1] + !is_alike(a.data[i - 1], b.data[j - 1]);
            row[j] = GB_MIN(replaced, GB_MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && is_alike(a.data[i - 1], b.data[j - 2]) &&
                is_alike(a.data[i - 2], b.data[j - 1]))
                row[j] = GB_MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a.length % 3][b.length];
}

static bool is_either_end(GbBytes part, GbBytes whole)
{
    return part.length >= SHORTEST_PART && part.length < whole.length &&
           (strncasecmp(part.data, whole.data, part.length) == 0 ||
            strcasecmp(part.data, whole.data + whole.length - part.length) == 0);
}

static bool is_last_word(GbBytes word, GbBytes whole)
{
    const char *dash = strrchr(whole.data, '-');
    return dash && strcasecmp(dash + 1, word.data) == 0;
}

/* SIZE_MAX if they are not near. */
static size_t distance_between(GbBytes typed, GbBytes candidate)
{
    if (typed.length > LONGEST_NAME || candidate.length > LONGEST_NAME)
        return SIZE_MAX;

    size_t slips = count_slips(typed, candidate);
    if (slips <= GB_MIN((typed.length + 1) / 3, (size_t)MOST_SLIPS))
        return slips;
    if (is_last_word(typed, candidate))
        return MOST_SLIPS + 1;
    return is_either_end(typed, candidate) ? MOST_SLIPS + slips : SIZE_MAX;
}

void suggestion_offer(GbSuggestion *suggestion, const char *candidate)
{
    size_t distance = distance_between(bytes_of(suggestion->typed), bytes_of(candidate));
    if (distance < (suggestion->best ? suggestion->distance : SIZE_MAX)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
