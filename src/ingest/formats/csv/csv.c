#include "ingest/formats/csv/csv.h"

#include "common/plain_text.h"
#include "ingest/formats/csv/columns.h"
#include "ingest/formats/csv/time.h"

/* Every event repeats the names, so a chunk has only as many rows as keep them below this. */
#define MAX_CHUNK_KEY_BYTES (16 * GB_MIB)

enum {
    MAX_SAMPLE_ROWS = 10000,
};

/* Cutting changes only the last two members, and converting reads only the others. */
struct GbCsvTable {
    GbCsvReader *reader;
    GbCsvLayout layout;
    const char *faults[GB_ROW_TOO_LONG + 1];
    const char *too_narrow;

    size_t bytes_above;    /* the body, and not yet passed */
    bool is_skipping_line; /* that was too long */
};

typedef struct {
    const GbCsvLayout *layout;
    GbArena *arena;
    GbBuffer json;
} Conversion;

static bool pass_top(GbCutter *cutter, GbCsvTable *table)
{
    if (table->bytes_above > 0) {
        size_t length = GB_MIN(table->bytes_above, cutter->rest.left);
        table->bytes_above -= cursor_take(&cutter->rest, length).length;
        cutter->line = table->layout.body_line;
    }
    return table->bytes_above == 0;
}

static bool pass_long_line(GbCutter *cutter, GbCsvTable *table)
{
    GbCursor *rest = &cutter->rest;
    while (table->is_skipping_line && rest->left > 0) {
        table->is_skipping_line = *rest->next != '\n' && *rest->next != '\r';
        cursor_take(rest, table->is_skipping_line);
    }
    return !table->is_skipping_line;
}

/* Files that were joined repeat their header, and its byte-order mark. */
static bool is_header(const GbCsvLayout *layout, GbBytes text)
{
    size_t mark =
        bytes_start_with(text, bytes_of(GB_BYTE_ORDER_MARK)) ? strlen(GB_BYTE_ORDER_MARK) : 0;
    return layout->min_width > 1 &&
           bytes_equal((GbBytes){text.data + mark, text.length - mark}, layout->header);
}

static bool cut(GbCutter *cutter, GbRecord *record)
{
    GbCsvTable *table = cutter->state;
    const GbCsvLayout *layout = &table->layout;
    GbCursor *rest = &cutter->rest;
    if (!pass_top(cutter, table) || !pass_long_line(cutter, table))
        return false;

    GbCsvRow row;
    while (
        csv_row_find((GbBytes){rest->next, rest->left}, cutter->is_last, &layout->dialect, &row)) {
        *record =
            (GbRecord){.text = row.text, .line = cutter->line, .fault = table->faults[row.fault]};
        cursor_take(rest, row.length);
        table->is_skipping_line = row.fault == GB_ROW_TOO_LONG;
        cutter->line += table->is_skipping_line ? 0 : row.line_count;

        if (row.fault || (row.filled_count > 0 && !is_header(layout, row.text))) {
            if (!row.fault && row.cell_count < layout->min_width)
                record->fault = table->too_narrow;
            return true;
        }
    }
    return false;
}

static void convert_row(void *context, GbRecord *record, const GbBytes *cells)
{
    Conversion *conversion = context;
    GbBuffer *json = &conversion->json;
    json->length = 0;
    buffer_put_u8(json, '{');

    for (size_t i = 0; i < conversion->layout->dialect.max_width; i++) {
        const GbCsvColumn *column = &conversion->layout->columns[i];
        bool is_text = column->is_text && cells[i].length > 0;
        GbCsvKind kind = is_text ? GB_CSV_TEXT : csv_cell_kind(cells[i]);
        if (kind == GB_CSV_EMPTY && !column->is_named)
            continue;

        bool is_ambiguous = kind == GB_CSV_AMBIGUOUS_NUMBER;
        GbDecimalMark mark =
            is_ambiguous ? csv_columns_mark(conversion->layout, column, cells[i]) : column->mark;
        if (is_ambiguous && !mark) {
            record->fault = csv_columns_ambiguity(conversion->arena, column, cells[i]);
            return;
        }

        buffer_append(json, ",", json->length > 1);
        buffer_append_bytes(json, column->key);
        buffer_put_u8(json, ':');
        csv_cell_append(json, cells[i], kind, mark);
    }

    buffer_put_u8(json, '}');
    record->text = arena_copy(conversion->arena, buffer_bytes(json));
}

static bool convert(const void *state, GbArena *arena, GbRecord *records, size_t count,
                    GbError *error)
{
    const GbCsvTable *table = state;
    Conversion conversion = {&table->layout, arena, {.arena = arena}};
    return csv_split(table->reader, &table->layout.dialect, records, count, convert_row,
                     &conversion, error);
}

static const GbInputFormat csv_format = {
    .name = "csv",
    .cut = cut,
    .convert = convert,
    .parse = parser_add,
};

static void write_faults(GbArena *arena, GbCsvTable *table)
{
    const GbCsvLayout *layout = &table->layout;
    table->faults[GB_ROW_TOO_WIDE] = arena_printf(
        arena, "the row has more cells than the table's %zu columns", layout->dialect.max_width);
    table->too_narrow = arena_printf(arena, "the row has fewer cells than the table's %zu columns",
                                     layout->min_width);
    table->faults[GB_ROW_BAD_QUOTE] = "a quoted cell is not closed, or has text after its end";
    table->faults[GB_ROW_TOO_LONG] = arena_printf(
        arena, "the row is larger than the limit of %zu bytes", layout->dialect.max_bytes);
}

static bool judge_columns(GbCsvTable *table, GbCsvSample sample, GbParseOptions *parsing,
                          GbError *error)
{
    GbCsvTable trial = *table;
    GbCutter cutter = {
        .rest = cursor_over(sample.text), .is_last = sample.is_whole, .line = 1, .state = &trial};

    GbArena *arena = arena_create();
    GB_ARRAY(GbRecord) rows = {0};
    for (GbRecord row; rows.count < MAX_SAMPLE_ROWS && cut(&cutter, &row);)
        ARRAY_PUSH(arena, &rows, row);

    bool was_judged =
        csv_columns_judge(table->reader, &table->layout, rows.items, rows.count, sample.mark,
                          error) &&
        csv_time_judge(table->reader, &table->layout, rows.items, rows.count, parsing, error);
    arena_destroy(arena);
    return was_judged;
}

GbCsvTable *csv_open(GbArena *arena, GbCsvReader *reader, GbCsvSample sample,
                     GbLoadOptions *options, GbNotes *notes, GbError *error)
{
    GbCsvTable *table = ARENA_NEW(arena, GbCsvTable);
    table->reader = reader;
    GbCsvLayout *layout = &table->layout;
    if (!csv_layout_find(arena, table->reader, sample, layout, notes, error))
        return NULL;

    layout->dialect.max_bytes = options->parsing.limits.event_bytes;
    table->bytes_above = layout->body_offset;
    write_faults(arena, table);

    size_t key_bytes = 1;
    for (size_t i = 0; i < layout->dialect.max_width; i++)
        key_bytes += layout->columns[i].key.length;
    options->format = &csv_format;
    options->state = table;
    options->chunk_records = (MAX_CHUNK_KEY_BYTES / key_bytes) + 1;
    return judge_columns(table, sample, &options->parsing, error) ? table : NULL;
}

const GbExpectedColumn *csv_expected_columns(GbArena *arena, const GbCsvTable *table)
{
    const GbCsvLayout *layout = &table->layout;
    GbExpectedColumn *expected =
        ARENA_ARRAY(arena, GbExpectedColumn, layout->dialect.max_width + 1);
    for (size_t i = 0, count = 0; i < layout->dialect.max_width; i++) {
        const GbCsvColumn *column = &layout->columns[i];
        if (column->number_kind != GB_KIND_NULL)
            expected[count++] = (GbExpectedColumn){column->path, column->number_kind};
    }
    return expected;
}
