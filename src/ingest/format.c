#include "ingest/format.h"

#include <strings.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* The first is the default. */
static const GbInputFormat *const formats[] = {
    &json_format,
    &ndjson_format,
};

const GbInputFormat *input_format_find(const char *name, GbError *error)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (!name || strcasecmp(name, formats[i]->name) == 0)
            return formats[i];
    }

    error_set(error, GB_ERROR_USAGE, "the input format \"%s\" is not known", name);
    error_hint(error, "Use %s", formats[0]->name);
    for (size_t i = 1; i < COUNT_OF(formats); i++)
        error_hint(error, "%s or %s", error->hint, formats[i]->name);
    error_hint(error, "%s.", error->hint);
    return NULL;
}

void cutter_skip_space(GbCutter *cutter)
{
    GbCursor *rest = &cutter->rest;
    while (rest->left > 0) {
        char next = *rest->next;
        if (next == ' ' || next == '\t' || next == '\r' || next == '\n')
            cutter->line += cursor_u8(rest) == '\n';
        else if (bytes_start_with((GbBytes){rest->next, rest->left}, bytes_of(BYTE_ORDER_MARK)))
            cursor_take(rest, strlen(BYTE_ORDER_MARK));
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
