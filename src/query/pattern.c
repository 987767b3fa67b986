#include "query/pattern.h"

#include <unicode/utf8.h>

#include "common/buffer.h"
#include "common/text.h"

enum {
    LAST_CODE_POINT = 0x10ffff,
    ASCII_END = 0x80,
};

/* The items between two any-runs: a fixed number of characters. */
typedef struct {
    size_t item_count;
    const GbPatternItem *items;
    GbBytes literal; /* the leading items that allow just one character, as UTF-8 */
    bool is_literal; /* they are all of it */
    bool can_start[256];
} Piece;

/* The first piece sits at the start of the text and the last at its end; either may be empty. */
struct GbMatcher {
    GB_ARRAY(Piece) pieces;
};

void pattern_add_any_run(GbArena *arena, GbPattern *pattern)
{
    bool follows_run = pattern->count > 0 && pattern->items[pattern->count - 1].range_count == 0;
    if (!follows_run)
        ARRAY_PUSH(arena, pattern, (GbPatternItem){0});
}

void pattern_add_any_character(GbArena *arena, GbPattern *pattern)
{
    pattern_add_one_of(arena, pattern, &(GbCodeRange){1, LAST_CODE_POINT}, 1);
}

void pattern_add_one_of(GbArena *arena, GbPattern *pattern, const GbCodeRange *ranges, size_t count)
{
    GbCodeRange *copy = ARENA_UNSET_ARRAY(arena, GbCodeRange, count);
    memcpy(copy, ranges, count * sizeof(*copy));
    ARRAY_PUSH(arena, pattern, (GbPatternItem){count, copy});
}

static bool item_allows(const GbPatternItem *item, uint32_t character)
{
    for (size_t i = 0; i < item->range_count; i++) {
        if (character >= item->ranges[i].first && character <= item->ranges[i].last)
            return true;
    }
    return false;
}

static bool item_is_literal(const GbPatternItem *item)
{
    return item->range_count == 1 && item->ranges[0].first == item->ranges[0].last;
}

static Piece make_piece(GbArena *arena, const GbPatternItem *items, size_t count)
{
    GbBuffer literal = {.arena = arena};
    size_t literal_count = 0;
    for (; literal_count < count && item_is_literal(&items[literal_count]); literal_count++) {
        buffer_reserve(&literal, U8_MAX_LENGTH);
        U8_APPEND_UNSAFE(literal.data, literal.length, items[literal_count].ranges[0].first);
    }

    Piece piece = {
        .item_count = count,
        .items = items,
        .literal = {buffer_string(&literal), literal.length},
        .is_literal = literal_count == count,
    };
    for (uint32_t byte = 0; count > 0 && byte < COUNT_OF(piece.can_start); byte++)
        piece.can_start[byte] = byte < ASCII_END ? item_allows(items, byte) : U8_IS_LEAD(byte);
    return piece;
}

GbMatcher *matcher_create(GbArena *arena, const GbPattern *pattern)
{
    GbMatcher *matcher = ARENA_NEW(arena, GbMatcher);
    size_t start = 0;
    for (size_t i = 0; i <= pattern->count; i++) {
        if (i < pattern->count && pattern->items[i].range_count > 0)
            continue;

        const GbPatternItem *items = i > start ? &pattern->items[start] : NULL;
        ARRAY_PUSH(arena, &matcher->pieces, make_piece(arena, items, i - start));
        start = i + 1;
    }
    return matcher;
}

/* If the piece matches at *position, moves that past it. */
static bool piece_matches_at(const Piece *piece, GbBytes text, size_t *position)
{
    const uint8_t *bytes = (const uint8_t *)text.data;
    size_t at = *position;
    for (size_t i = 0; i < piece->item_count; i++) {
        if (at == text.length)
            return false;

        UChar32 character = 0;
        /* NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): inside ICU's macro */
        U8_NEXT_OR_FFFD(bytes, at, text.length, character);
        if (!item_allows(&piece->items[i], (uint32_t)character))
            return false;
    }
    *position = at;
    return true;
}

/* Moves *position past the leftmost match at or after it, which leaves most for later pieces. */
static bool piece_find(const Piece *piece, GbBytes text, size_t *position)
{
    if (text.length - *position < piece->item_count)
        return false;

    if (piece->is_literal) {
        GbBytes rest = {text.data + *position, text.length - *position};
        const char *found = text_find(rest, piece->literal);
        if (found)
            *position = (size_t)(found - text.data) + piece->literal.length;
        return found != NULL;
    }

    for (size_t start = *position; start < text.length; start++) {
        size_t end = start;
        if (piece->can_start[(uint8_t)text.data[start]] && piece_matches_at(piece, text, &end)) {
            *position = end;
            return true;
        }
    }
    return false;
}

/* Whether the piece matches the end of the text, starting no earlier than `earliest`. */
static bool piece_matches_end(const Piece *piece, GbBytes text, size_t earliest)
{
    size_t start = text.length;
    for (size_t i = 0; i < piece->item_count; i++) {
        if (start == earliest)
            return false;
        start--;
        while (start > earliest && U8_IS_TRAIL(text.data[start]))
            start--;
    }
    return piece_matches_at(piece, text, &start);
}

bool matcher_matches(const GbMatcher *matcher, GbBytes text)
{
    const Piece *pieces = matcher->pieces.items;
    size_t last = matcher->pieces.count - 1;

    size_t position = 0;
    if (!piece_matches_at(&pieces[0], text, &position))
        return false;
    if (last == 0)
        return position == text.length;

    for (size_t i = 1; i < last; i++) {
        if (!piece_find(&pieces[i], text, &position))
            return false;
    }
    return piece_matches_end(&pieces[last], text, position);
}

GbBytes matcher_prefix(const GbMatcher *matcher)
{
    return matcher->pieces.items[0].literal;
}
