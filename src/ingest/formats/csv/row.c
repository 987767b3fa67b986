#include "ingest/formats/csv/row.h"

typedef struct {
    GbBytes text;
    char separator;
    size_t position;
} Scan;

static bool is_at(const Scan *scan, size_t ahead, char byte)
{
    return scan->position + ahead < scan->text.length &&
           scan->text.data[scan->position + ahead] == byte;
}

static bool is_line_end(char byte)
{
    return byte == '\n' || byte == '\r';
}

/* Goes to the next separator or line end, and says whether there was more than spaces. */
static bool pass_plain_text(Scan *scan)
{
    bool is_filled = false;
    for (; scan->position < scan->text.length; scan->position++) {
        char byte = scan->text.data[scan->position];
        if (byte == scan->separator || is_line_end(byte))
            break;
        is_filled |= byte != ' ';
    }
    return is_filled;
}

/* From after the opening quote to after the closing one; false if there is none. */
static bool pass_quoted_text(Scan *scan, GbCsvRow *row, bool *is_filled)
{
    while (scan->position < scan->text.length) {
        char byte = scan->text.data[scan->position++];
        if (byte == '"' && !is_at(scan, 0, '"'))
            return true;

        scan->position += byte == '"';
        row->line_count += byte == '\n' || (byte == '\r' && !is_at(scan, 0, '\n'));
        *is_filled |= byte != ' ';
    }
    return false;
}

/* As for DuckDB, one space may come before the opening quote, and any number after the closing. */
static void pass_cell(Scan *scan, GbCsvRow *row)
{
    bool is_filled = false;
    size_t indent = is_at(scan, 0, ' ');
    if (is_at(scan, indent, '"')) {
        scan->position += indent + 1;
        if (!pass_quoted_text(scan, row, &is_filled) || pass_plain_text(scan))
            row->fault = GB_ROW_BAD_QUOTE;
    } else {
        is_filled = pass_plain_text(scan);
    }

    row->cell_count++;
    if (is_filled) {
        row->filled_count++;
        row->filled_width = row->cell_count;
        row->filled_length = scan->position;
    }
}

static void pass_cells(Scan *scan, size_t max_width, GbCsvRow *row)
{
    for (;; scan->position++) {
        pass_cell(scan, row);
        if (!row->fault && row->filled_width > max_width)
            row->fault = GB_ROW_TOO_WIDE;
        if (row->fault || !is_at(scan, 0, scan->separator))
            return;
    }
}

bool csv_row_find(GbBytes text, bool is_last, const GbCsvDialect *dialect, GbCsvRow *row)
{
    Scan scan = {{text.data, GB_MIN(text.length, dialect->max_bytes + 1)}, dialect->separator, 0};
    *row = (GbCsvRow){.line_count = 1};
    pass_cells(&scan, dialect->max_width, row);

    bool is_too_long = scan.position > dialect->max_bytes;
    if (text.length == 0 || (scan.position == text.length && !is_last && !is_too_long))
        return false;

    /* The quote that seems to join lines may be the fault, so the next line gets its own chance. */
    if (row->fault || is_too_long) {
        scan.position = 0;
        while (scan.position < scan.text.length && !is_line_end(text.data[scan.position]))
            scan.position++;

        bool is_one_line = row->line_count == 1;
        row->fault = is_too_long && is_one_line ? GB_ROW_TOO_LONG : row->fault;
        row->fault = is_one_line ? row->fault : GB_ROW_BAD_QUOTE;
        row->line_count = 1;
    }

    row->text = (GbBytes){text.data, scan.position};
    row->length = scan.position;
    if (scan.position > dialect->max_bytes) {
        row->fault = GB_ROW_TOO_LONG;
        return true;
    }

    scan.text = text;
    scan.position += is_at(&scan, 0, '\r');
    if (scan.position == text.length && !is_last)
        return false;
    row->length = scan.position + is_at(&scan, 0, '\n');
    return true;
}
