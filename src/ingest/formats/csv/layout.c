#include "ingest/formats/csv/layout.h"

#include <ctype.h>
#include <inttypes.h>

#include "common/clock.h"
#include "common/intern.h"
#include "common/json_text.h"
#include "event/path.h"
#include "event/timestamp.h"

#define SEPARATORS ",;\t|"
#define SEPARATOR_HINT "sep="

enum {
    /* The header is looked for among so many rows that are not empty. */
    TOP_ROWS = 64,
};

typedef struct {
    GbCsvRow row;
    uint64_t line;
    const GbBytes *cells;
    bool is_data; /* it holds a number or a time, as no header does */
} TopRow;

/* The first rows, as one separator shows them. */
typedef struct {
    GbArena *arena;
    GbCsvDialect dialect;
    TopRow rows[TOP_ROWS];
    GbRecord records[TOP_ROWS]; /* the same rows */
    size_t count;
    size_t usual_width;
    size_t usual_count; /* of the rows that are so wide */
} Top;

static size_t row_width(const GbCsvRow *row, bool counts_empty_cells)
{
    return counts_empty_cells ? row->cell_count : row->filled_width;
}

static void find_usual_width(Top *top, bool counts_empty_cells)
{
    top->usual_width = 0;
    top->usual_count = 0;
    for (size_t i = 0; i < top->count; i++) {
        size_t width = row_width(&top->rows[i].row, counts_empty_cells);
        size_t count = 0;
        for (size_t j = 0; j < top->count; j++)
            count += !top->rows[j].row.fault &&
                     row_width(&top->rows[j].row, counts_empty_cells) == width;

        if (count > top->usual_count || (count == top->usual_count && width > top->usual_width)) {
            top->usual_width = width;
            top->usual_count = count;
        }
    }
}

static void read_top(GbCsvSample sample, char separator, Top *top)
{
    top->dialect = (GbCsvDialect){separator, GB_MAX_FILE_COLUMNS, GB_CSV_SAMPLE_BYTES};
    top->count = 0;

    GbCursor rest = cursor_over(sample.text);
    GbCsvRow row;
    for (uint64_t line = 1;
         top->count < TOP_ROWS &&
         csv_row_find((GbBytes){rest.next, rest.left}, sample.is_whole, &top->dialect, &row);
         line += row.line_count) {
        cursor_take(&rest, row.length);
        if (row.fault || row.filled_count > 0)
            top->rows[top->count++] = (TopRow){.row = row, .line = line};
    }
    find_usual_width(top, true);
}

/* Rows that agree on a width speak for a separator, and more so if the first of all is one. */
static size_t separator_score(const Top *top)
{
    size_t split_count = 0;
    for (size_t i = 0; i < top->count; i++)
        split_count += top->rows[i].row.cell_count > 1;

    bool has_usual_first = top->count > 0 && top->rows[0].row.cell_count == top->usual_width;
    size_t agreeing = top->usual_width > 1 ? top->usual_count + has_usual_first : 0;
    if (agreeing == 0 || 2 * split_count < top->count)
        return 0;
    return (agreeing * (GB_MAX_FILE_COLUMNS + 1)) + GB_MIN(top->usual_width, GB_MAX_FILE_COLUMNS);
}

static void read_best_top(GbCsvSample sample, Top *top)
{
    char best = sample.separator;
    read_top(sample, best, top);
    size_t best_score = separator_score(top);

    for (const char *separator = SEPARATORS; *separator; separator++) {
        read_top(sample, *separator, top);
        if (separator_score(top) > best_score) {
            best = *separator;
            best_score = separator_score(top);
        }
    }
    read_top(sample, best, top);
}

bool csv_layout_is_plain(GbCsvSample sample)
{
    GbBytes text = sample.text;
    if (text.length == 0 || text.data[0] == '{' || text.data[0] == '[')
        return false;

    Top top = {0};
    read_best_top(sample, &top);
    if (top.count < 2 || top.usual_width < 2 || 10 * top.usual_count < 9 * top.count)
        return false;

    /* The lines of a log may have as many commas each, but they hold times, and are sentences. */
    GbBytes names = top.rows[0].row.text;
    for (size_t i = 0; i < names.length; i++) {
        bool starts_word =
            i == 0 || !(isalnum((uint8_t)names.data[i - 1]) || names.data[i - 1] == '_');
        bool follows_comma = i > 0 && names.data[i - 1] == ',';
        if (strchr(":={[", names.data[i]) || (starts_word && isdigit((uint8_t)names.data[i])) ||
            (follows_comma && names.data[i] == ' '))
            return false;
    }
    return top.rows[0].row.cell_count == top.usual_width;
}

/* A year may well name a column. */
static bool is_data(GbBytes cell)
{
    GbCsvKind kind = csv_cell_kind(cell);
    if (kind == GB_CSV_INTEGER && cell.length == strlen("2026"))
        return !bytes_start_with(cell, bytes_of("19")) && !bytes_start_with(cell, bytes_of("20"));

    int64_t time = 0;
    GbTimeRules rules = {.now = clock_now()};
    return csv_cell_is_number(kind) || kind == GB_CSV_CODE ||
           timestamp_read(value_of_text(GB_VALUE_STRING, cell), &rules, &time) !=
               GB_TIME_UNREADABLE;
}

static void keep_cells(void *context, GbRecord *record, const GbBytes *cells)
{
    Top *top = context;
    TopRow *kept = &top->rows[record - top->records];
    GbBytes *copies = ARENA_ARRAY(top->arena, GbBytes, kept->row.filled_width);
    for (size_t i = 0; i < kept->row.filled_width; i++) {
        copies[i] = arena_copy(top->arena, cells[i]);
        kept->is_data |= is_data(cells[i]);
    }
    kept->cells = copies;
}

static bool split_top(GbCsvReader *reader, Top *top, GbError *error)
{
    GbCsvDialect dialect = top->dialect;
    dialect.max_width = 1;
    for (size_t i = 0; i < top->count; i++) {
        const GbCsvRow *row = &top->rows[i].row;
        top->records[i] = (GbRecord){.text = row->text, .fault = row->fault ? "" : NULL};
        dialect.max_width = GB_MAX(dialect.max_width, row->fault ? 0 : row->filled_width);
    }
    return csv_split(reader, &dialect, top->records, top->count, keep_cells, top, error);
}

/* Titles and remarks fill few cells. The table starts at the first row that fills most. */
static bool starts_table(const Top *top, const TopRow *candidate)
{
    const GbCsvRow *row = &candidate->row;
    return candidate->cells && row->cell_count >= top->usual_width &&
           2 * row->filled_count > top->usual_width &&
           !bytes_start_with(row->text, bytes_of("# ")) &&
           !bytes_start_with(row->text, bytes_of(SEPARATOR_HINT));
}

/* The header's place, or if there is none, that of the first row of data. */
static size_t find_first_row(const Top *top, bool *is_header)
{
    size_t first = 0;
    while (first < top->count && !starts_table(top, &top->rows[first]))
        first++;
    first = first < top->count ? first : 0;

    /* Just above data, even a row with few names is a header. */
    const TopRow *above = first > 0 ? &top->rows[first - 1] : NULL;
    if (top->rows[first].is_data && above && above->cells && !above->is_data &&
        above->row.cell_count >= top->usual_width)
        first--;

    *is_header = top->rows[first].cells && !top->rows[first].is_data;
    return first;
}

static void name_columns(GbArena *arena, const TopRow *header, GbCsvLayout *layout)
{
    size_t given_count = header ? header->row.filled_width : 0;
    GbInternTable given = {.arena = arena};
    for (size_t i = 0; i < given_count; i++)
        intern_add(&given, header->cells[i]);

    GbInternTable taken = {.arena = arena};
    layout->columns = ARENA_ARRAY(arena, GbCsvColumn, layout->dialect.max_width);
    for (size_t i = 0; i < layout->dialect.max_width; i++) {
        GbBytes name = i < given_count ? header->cells[i] : bytes_of("");
        GbCsvColumn *column = &layout->columns[i];
        column->is_named = name.length > 0;

        if (!column->is_named || intern_find(&taken, name) != GB_NOT_INTERNED) {
            const char *stem = column->is_named ? name.data : "column";
            name = bytes_of(arena_printf(arena, "%s_%zu", stem, i + 1));
            while (intern_find(&given, name) != GB_NOT_INTERNED ||
                   intern_find(&taken, name) != GB_NOT_INTERNED)
                name = bytes_of(arena_printf(arena, "%s_%zu", name.data, i + 1));
        }
        intern_add(&taken, name);

        GbBuffer key = {.arena = arena};
        json_append_string(&key, name);
        column->key = buffer_bytes(&key);

        GbBuffer path = {.arena = arena};
        path_append_key(&path, name);
        column->path = buffer_string(&path);
    }
}

static void write_notes(const Top *top, size_t first, bool is_header, GbNotes *notes)
{
    GbArena *arena = top->arena;
    uint64_t line = top->rows[first].line;
    if (first > 0)
        ARRAY_PUSH(arena, notes,
                   arena_printf(
                       arena, "the table starts at line %" PRIu64 "; what is above it was left out",
                       line));
    if (!is_header)
        ARRAY_PUSH(arena, notes,
                   arena_printf(arena,
                                "line %" PRIu64 " holds numbers or times, so it is no header: "
                                "the columns are column_1, column_2 and so on",
                                line));
    else if (top->records[first].warnings)
        ARRAY_PUSH(arena, notes, "the header is not UTF-8; --encoding names the file's encoding");
}

static bool check_top(GbCsvSample sample, const Top *top, GbError *error)
{
    if (top->count == 0 && sample.text.length >= GB_CSV_SAMPLE_BYTES)
        return error_set(error, GB_ERROR_LIMIT,
                         "no row ends within the limit of %zu bytes for a header",
                         GB_CSV_SAMPLE_BYTES);
    if (top->count == 0)
        return true;

    const GbCsvRow *row = &top->rows[0].row;
    if (row->fault == GB_ROW_TOO_WIDE)
        return error_set(error, GB_ERROR_LIMIT, "the table has more than the limit of %d columns",
                         GB_MAX_FILE_COLUMNS);
    if (memchr(row->text.data, '\0', row->text.length)) {
        error_set(error, GB_ERROR_INVALID,
                  "line %" PRIu64 " holds NUL bytes, so it is not UTF-8 text", top->rows[0].line);
        return error_hint(error, "Name its encoding with --encoding, or save it as CSV.");
    }
    return true;
}

bool csv_layout_find(GbArena *arena, GbCsvReader *reader, GbCsvSample sample, GbCsvLayout *layout,
                     GbNotes *notes, GbError *error)
{
    Top top = {.arena = arena};
    read_best_top(sample, &top);
    *layout = (GbCsvLayout){.dialect = {top.dialect.separator, 1, 0}, .body_line = 1};
    if (!check_top(sample, &top, error) || !split_top(reader, &top, error))
        return false;
    if (top.count == 0) {
        name_columns(arena, NULL, layout);
        return true;
    }

    bool is_header = false;
    find_usual_width(&top, false);
    size_t place = find_first_row(&top, &is_header);
    const TopRow *first = &top.rows[place];
    if (!first->cells)
        return error_set(error, GB_ERROR_INVALID, "line %" PRIu64 ": the header has a stray quote",
                         first->line);

    layout->dialect.max_width = GB_MIN(first->row.cell_count, GB_MAX_FILE_COLUMNS);
    layout->min_width = first->row.filled_width;
    layout->header = is_header ? first->row.text : bytes_of("");
    layout->body_offset =
        (size_t)(first->row.text.data - sample.text.data) + (is_header ? first->row.length : 0);
    layout->body_line = first->line + (is_header ? first->row.line_count : 0);

    name_columns(arena, is_header ? first : NULL, layout);
    write_notes(&top, place, is_header, notes);
    return true;
}
