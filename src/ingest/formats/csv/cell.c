#include "ingest/formats/csv/cell.h"

#include <strings.h>

#include "common/cursor.h"
#include "common/json_text.h"

enum {
    GROUP_DIGITS = 3,
    /* 10.100.100.100 is likelier an address than ten thousand million. */
    ADDRESS_GROUPS = 4,
};

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static bool take_text(GbCursor *cursor, const char *text)
{
    bool is_next = bytes_start_with((GbBytes){cursor->next, cursor->left}, bytes_of(text));
    if (is_next)
        cursor_take(cursor, strlen(text));
    return is_next;
}

static size_t take_digits(GbCursor *cursor)
{
    size_t count = 0;
    while (count < cursor->left && is_digit(cursor->next[count]))
        count++;
    return cursor_take(cursor, count).length;
}

/* A hyphen, or the typographic sign. */
static bool take_minus(GbCursor *cursor)
{
    return take_text(cursor, "-") || take_text(cursor, "\u2212");
}

/* The mark that is not the decimal one, or a space that does not break. */
static bool take_group_mark(GbCursor *cursor, GbDecimalMark mark)
{
    return take_text(cursor, mark == GB_MARK_POINT ? "," : ".") || take_text(cursor, "\u00a0") ||
           take_text(cursor, "\u202f");
}

/* A whole number's exponent needs its sign, so that a hexadecimal id such as 12e45 stays text. */
static bool take_exponent(GbCursor *cursor, bool has_fraction)
{
    if (!take_text(cursor, "E") && !take_text(cursor, "e"))
        return true;

    bool has_sign = take_text(cursor, "+") || take_text(cursor, "-");
    return (has_sign || has_fraction) && take_digits(cursor) > 0;
}

static bool is_number_with(GbBytes cell, GbDecimalMark mark)
{
    GbCursor cursor = cursor_over(cell);
    take_minus(&cursor);
    bool starts_with_zero = cursor.left > 0 && *cursor.next == '0';
    size_t first_digits = take_digits(&cursor);
    if (first_digits == 0 || (starts_with_zero && first_digits > 1))
        return false;

    size_t groups = 1;
    for (; take_group_mark(&cursor, mark); groups++) {
        if (starts_with_zero || first_digits > GROUP_DIGITS || take_digits(&cursor) != GROUP_DIGITS)
            return false;
    }

    bool has_fraction = take_text(&cursor, mark == GB_MARK_POINT ? "." : ",");
    if (has_fraction && take_digits(&cursor) == 0)
        return false;
    if (!has_fraction && groups == ADDRESS_GROUPS && memchr(cell.data, '.', cell.length))
        return false;
    return (groups > 1 || take_exponent(&cursor, has_fraction)) && cursor_finished(&cursor);
}

static bool is_word(GbBytes cell, const char *word)
{
    return cell.length == strlen(word) && strncasecmp(cell.data, word, cell.length) == 0;
}

GbCsvKind csv_cell_kind(GbBytes cell)
{
    if (cell.length == 0)
        return GB_CSV_EMPTY;

    GbCursor cursor = cursor_over(cell);
    if (take_digits(&cursor) == cell.length)
        return cell.length > 1 && cell.data[0] == '0' ? GB_CSV_CODE : GB_CSV_INTEGER;
    if (is_word(cell, "true") || is_word(cell, "false"))
        return GB_CSV_BOOLEAN;

    bool fits_point = is_number_with(cell, GB_MARK_POINT);
    bool fits_comma = is_number_with(cell, GB_MARK_COMMA);
    if (fits_point != fits_comma)
        return fits_point ? GB_CSV_POINT_NUMBER : GB_CSV_COMMA_NUMBER;
    if (!fits_point)
        return GB_CSV_TEXT;

    bool has_mark = memchr(cell.data, '.', cell.length) || memchr(cell.data, ',', cell.length);
    return has_mark ? GB_CSV_AMBIGUOUS_NUMBER : GB_CSV_INTEGER;
}

bool csv_cell_is_number(GbCsvKind kind)
{
    return kind >= GB_CSV_INTEGER;
}

static void append_number(GbBuffer *out, GbBytes cell, GbDecimalMark mark)
{
    GbCursor cursor = cursor_over(cell);
    buffer_append(out, "-", take_minus(&cursor));
    while (cursor.left > 0) {
        if (is_digit(*cursor.next) || !take_group_mark(&cursor, mark)) {
            uint8_t byte = cursor_u8(&cursor);
            buffer_put_u8(out, byte == ',' ? '.' : byte);
        }
    }
}

void csv_cell_append(GbBuffer *out, GbBytes cell, GbCsvKind kind, GbDecimalMark mark)
{
    switch (kind) {
    case GB_CSV_EMPTY:
        buffer_append_string(out, "null");
        break;
    case GB_CSV_BOOLEAN:
        buffer_append_string(out, is_word(cell, "true") ? "true" : "false");
        break;
    case GB_CSV_INTEGER:
    case GB_CSV_POINT_NUMBER:
        append_number(out, cell, GB_MARK_POINT);
        break;
    case GB_CSV_COMMA_NUMBER:
        append_number(out, cell, GB_MARK_COMMA);
        break;
    case GB_CSV_AMBIGUOUS_NUMBER:
        append_number(out, cell, mark);
        break;
    default:
        json_append_string(out, cell);
    }
}
