#include "ingest/formats/csv/split.h"

#include "event/unescape.h"

typedef struct {
    GbRecord *records;
    size_t count;
    size_t width;
    GbBytes *cells;
    GbCellTaker *take;
    void *context;
} Split;

static GbBytes without_spaces(GbBytes text)
{
    while (text.length > 0 && text.data[0] == ' ')
        text = (GbBytes){text.data + 1, text.length - 1};
    while (text.length > 0 && text.data[text.length - 1] == ' ')
        text.length--;
    return text;
}

/* Each row starts with its record's number, as DuckDB may leave some out. */
static void write_row(GbBuffer *out, const GbCsvDialect *dialect, GbRecord *record, size_t number)
{
    GbCsvRow row;
    csv_row_find(record->text, true, dialect, &row);
    GbBytes filled = {record->text.data, row.filled_length};

    buffer_printf(out, "%zu%c", number, dialect->separator);
    size_t start = out->length;
    utf8_append_mended(out, filled);
    if (!bytes_equal((GbBytes){out->data + start, out->length - start}, filled))
        record->warnings |= 1U << GB_WARNING_BAD_CHARACTER;

    for (size_t i = GB_MAX(row.filled_width, 1); i < dialect->max_width; i++)
        buffer_put_u8(out, (uint8_t)dialect->separator);
    buffer_put_u8(out, '\n');
}

static void take_row(void *context, const GbBytes *cells)
{
    Split *split = context;
    size_t number = 0;
    for (size_t i = 0; i < cells[0].length; i++)
        number = (number * 10) + (size_t)(cells[0].data[i] - '0');
    if (number >= split->count)
        return;

    for (size_t i = 0; i < split->width; i++)
        split->cells[i] = without_spaces(cells[i + 1]);
    split->records[number].fault = NULL;
    split->take(split->context, &split->records[number], split->cells);
}

bool csv_split(GbCsvReader *reader, const GbCsvDialect *dialect, GbRecord *records, size_t count,
               GbCellTaker *take, void *context, GbError *error)
{
    GbArena *arena = arena_create();
    GbBuffer text = {.arena = arena};
    for (size_t i = 0; i < count; i++) {
        if (!records[i].fault) {
            write_row(&text, dialect, &records[i], i);
            records[i].fault = "the row is not valid CSV";
        }
    }

    size_t width = dialect->max_width;
    Split split = {records, count, width, ARENA_ARRAY(arena, GbBytes, width), take, context};
    bool was_read =
        csv_reader_read(reader, (GbCsvText){buffer_bytes(&text), dialect->separator, width + 1},
                        take_row, &split, error);
    arena_destroy(arena);
    return was_read;
}
