/* CSV with a heading. Events are anyone's text, and field names too, so none may be a formula. */
#include "cli/commands/export/format.h"
#include "cli/report.h"

/* Where a spreadsheet whose separator is not the comma starts a cell, heedless of our quotes. */
#define CELL_BREAKS ";\t\r\n"

/* OWASP's signs, with the full-width ones that some locales take for them. */
static bool starts_formula(const char *text)
{
    static const char *const signs[] = {"=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20"};
    const char *start = text + strspn(text, " \"");
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (strncmp(start, signs[i], strlen(signs[i])) == 0)
            return true;
    }
    return false;
}

static void append_text(GbExport *export, const char *text)
{
    GbBuffer *guarded = export->state;
    guarded->length = 0;
    if (strspn(text + strspn(text, " "), "\t\r\n") > 0)
        buffer_put_u8(guarded, '\'');

    while (*text) {
        size_t length = strcspn(text, CELL_BREAKS);
        length += text[length] != '\0';
        if (starts_formula(text))
            buffer_put_u8(guarded, '\'');
        buffer_append_bytes(guarded, (GbBytes){text, length});
        text += length;
    }
    report_append_csv(&export->pending, buffer_string(guarded));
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
