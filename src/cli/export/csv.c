/* CSV with a heading. Events are anyone's text, and field names too, so none may be a formula. */
#include "cli/export/format.h"
#include "cli/report.h"

/* OWASP's list, with the full-width signs that some locales take for the others. */
static bool could_be_formula(const char *text)
{
    static const char *const starts[] = {
        "=", "+", "-", "@", "\t", "\r", "\n", "\uff1d", "\uff0b", "\uff0d", "\uff20",
    };
    GbBytes trimmed = bytes_of(text + strspn(text, " "));
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (bytes_start_with(trimmed, bytes_of(starts[i])))
            return true;
    }
    return false;
}

static void append_text(GbExport *export, const char *text)
{
    if (could_be_formula(text)) {
        GbBuffer *guarded = export->state;
        guarded->length = 0;
        buffer_printf(guarded, "'%s", text);
        text = buffer_string(guarded);
    }
    report_append_csv(&export->pending, text);
}

static void append_cell(GbExport *export, GbCellKind kind, const char *cell)
{
    if (kind == GB_CELL_TEXT)
        append_text(export, cell);
    else if (kind == GB_CELL_BOOLEAN)
        buffer_append_string(&export->pending, cell[0] == 't' ? "true" : "false");
    else
        report_append_csv(&export->pending, cell);
}

static void end_cell(GbExport *export, size_t column)
{
    buffer_put_u8(&export->pending, column + 1 < export->column_count ? ',' : '\n');
}

static void begin(GbExport *export)
{
    GbBuffer *guarded = ARENA_NEW(export->arena, GbBuffer);
    guarded->arena = export->arena;
    export->state = guarded;

    for (size_t i = 0; i < export->column_count; i++) {
        append_text(export, export->headings[i].name);
        end_cell(export, i);
    }
}

static bool add_row(GbExport *export, const char *const *cells, GbError *error)
{
    (void)error;
    for (size_t i = 0; i < export->column_count; i++) {
        if (cells[i])
            append_cell(export, export->headings[i].kind, cells[i]);
        end_cell(export, i);
    }
    return true;
}

const GbExportFormat csv_export = {.name = "csv", .begin = begin, .add_row = add_row};
