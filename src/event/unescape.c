#include "event/unescape.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include "common/cursor.h"

#define REPLACEMENT_TEXT "\xef\xbf\xbd"

enum {
    REPLACEMENT_CHARACTER = 0xfffd,
};

static uint32_t take_code_unit(GbCursor *cursor)
{
    uint32_t unit = 0;
    for (int i = 0; i < 4; i++) {
        unsigned byte = cursor_u8(cursor);
        if (byte - '0' <= 9)
            unit = (unit * 16) + (byte - '0');
        else if ((byte | ' ') - 'a' < 6)
            unit = (unit * 16) + ((byte | ' ') - 'a' + 10);
        else
            cursor_fail(cursor);
    }
    return unit;
}

static uint32_t take_code_point(GbCursor *cursor, bool *was_mended)
{
    uint32_t unit = take_code_unit(cursor);

    GbCursor ahead = *cursor;
    if (U16_IS_LEAD(unit) && bytes_equal(cursor_take(&ahead, 2), bytes_of("\\u"))) {
        uint32_t trail = take_code_unit(&ahead);
        if (U16_IS_TRAIL(trail)) {
            *cursor = ahead;
            return (uint32_t)U16_GET_SUPPLEMENTARY(unit, trail);
        }
    }

    if (unit != 0 && !U_IS_SURROGATE(unit))
        return unit;
    *was_mended = true;
    return REPLACEMENT_CHARACTER;
}

/* What follows a backslash. */
static uint32_t take_escape(GbCursor *cursor, bool *was_mended)
{
    static const uint8_t meanings[UINT8_MAX + 1] = {
        ['b'] = '\b', ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r',
        ['t'] = '\t', ['"'] = '"',  ['\\'] = '\\', ['/'] = '/',
    };

    uint8_t letter = cursor_u8(cursor);
    if (letter == 'u')
        return take_code_point(cursor, was_mended);
    if (!meanings[letter])
        cursor_fail(cursor);
    return meanings[letter];
}

bool unescape_string(GbArena *arena, GbBytes *text, bool *was_mended)
{
    const char *escape = text->length ? memchr(text->data, '\\', text->length) : NULL;
    if (!escape)
        return true;

    /* No escape is shorter than what it stands for. */
    char *plain = arena_alloc(arena, text->length, 1);
    size_t length = 0;
    GbCursor cursor = cursor_over(*text);

    for (; escape; escape = memchr(cursor.next, '\\', cursor.left)) {
        GbBytes run = cursor_take(&cursor, (size_t)(escape - cursor.next));
        memcpy(plain + length, run.data, run.length);
        length += run.length;

        cursor_u8(&cursor);
        uint32_t character = take_escape(&cursor, was_mended);
        if (cursor.failed)
            return false;
        U8_APPEND_UNSAFE(plain, length, character);
    }

    memcpy(plain + length, cursor.next, cursor.left);
    *text = (GbBytes){plain, length + cursor.left};
    return true;
}

void utf8_append_mended(GbBuffer *out, GbBytes bytes)
{
    for (size_t position = 0; position < bytes.length;) {
        size_t start = position;
        UChar32 character = 0;
        /* NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): ICU's own macro */
        U8_NEXT(bytes.data, position, bytes.length, character);

        if (character < 0)
            buffer_append_string(out, REPLACEMENT_TEXT);
        else
            buffer_append(out, bytes.data + start, position - start);
    }
}
