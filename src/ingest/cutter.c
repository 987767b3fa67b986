#include "ingest/cutter.h"

#include "common/plain_text.h"

GbBytes cutter_take(GbCutter *cutter, size_t length)
{
    GbBytes text = cursor_take(&cutter->rest, length);
    for (size_t i = 0; i < text.length; i++)
        cutter->line += text.data[i] == '\n';
    return text;
}

void cutter_skip_space(GbCutter *cutter)
{
    GbCursor *rest = &cutter->rest;
    while (rest->left > 0) {
        char next = *rest->next;
        if (next == ' ' || next == '\t' || next == '\r' || next == '\n')
            cutter->line += cursor_u8(rest) == '\n';
        else if (bytes_start_with((GbBytes){rest->next, rest->left}, bytes_of(GB_BYTE_ORDER_MARK)))
            cursor_take(rest, strlen(GB_BYTE_ORDER_MARK));
        else
            break;
    }
}

bool cutter_take_line(GbCutter *cutter, GbRecord *record, bool *is_skipping)
{
    GbCursor *rest = &cutter->rest;
    const char *end = memchr(rest->next, '\n', rest->left);
    if (!end && !cutter->is_last && !*is_skipping && rest->left <= cutter->event_bytes + 1)
        return false;

    GbBytes text = cursor_take(rest, end ? (size_t)(end - rest->next) : rest->left);
    if (text.length > 0 && text.data[text.length - 1] == '\r')
        text.length--;
    *record = (GbRecord){.text = text, .line = cutter->line};

    bool was_skipping = *is_skipping;
    *is_skipping = !end;
    return !was_skipping;
}

bool cutter_take_next_line(GbCutter *cutter, GbRecord *record, bool *is_skipping)
{
    if (*is_skipping)
        cutter_take_line(cutter, record, is_skipping);

    cutter_skip_space(cutter);
    return cutter->rest.left > 0 && cutter_take_line(cutter, record, is_skipping);
}

GbBytes line_take(GbCursor *text)
{
    const char *end = text->left > 0 ? memchr(text->next, '\n', text->left) : NULL;
    GbBytes line = cursor_take(text, end ? (size_t)(end - text->next) : text->left);
    cursor_take(text, end != NULL);

    line.length -= line.length > 0 && line.data[line.length - 1] == '\r';
    return line;
}
