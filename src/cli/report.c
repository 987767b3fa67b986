#include "cli/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "common/quantity.h"

enum {
    /* A table's widths come from its first rows, so that the rest can stream. */
    MEASURED_ROWS = 1000,
};

struct GbReport {
    GbArena *arena;
    GbFormat format;
    const GbHeading *headings;
    size_t count;
    GbBuffer line;

    size_t *widths;
    GB_ARRAY(const char *) held_cells;
    bool measured;
};

bool report_parse_format(const char *name, GbFormat *format, GbError *error)
{
    static const char *const names[] = {"table", "csv", "json"};
    for (GbFormat i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(name, names[i]) == 0) {
            *format = i;
            return true;
        }
    }
    return error_set(error, GB_ERROR_USAGE, "--format is table, csv or json, not \"%s\"", name);
}

static void write_line(GbReport *report)
{
    fwrite(report->line.data, 1, report->line.length, stdout);
    report->line.length = 0;
}

void report_append_csv(GbBuffer *line, const char *text)
{
    /* In some locales a spreadsheet also splits at semicolons, or at tabs. */
    if (text[0] != '\0' && !strpbrk(text, ",;\t\"\r\n"))
        buffer_append_string(line, text);
    else
        buffer_append_quoted(line, text);
}

static void write_csv_row(GbReport *report, const char *const *cells)
{
    for (size_t i = 0; i < report->count; i++) {
        if (i > 0)
            buffer_put_u8(&report->line, ',');
        if (cells[i])
            report_append_csv(&report->line, cells[i]);
    }
    buffer_put_u8(&report->line, '\n');
    write_line(report);
}

static size_t character_width(UChar32 character)
{
    if (u_charType(character) == U_NON_SPACING_MARK)
        return 0;
    int width = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
    return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

/* Events are anyone's text, so control characters are spelled out. Returns the width shown. */
static size_t append_visibly(GbBuffer *out, const char *text)
{
    size_t width = 0;
    for (int32_t next = 0; text[next];) {
        int32_t start = next;
        UChar32 character;
        /* NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): within ICU's macro */
        U8_NEXT_OR_FFFD(text, next, -1, character);

        if (!u_isISOControl(character)) {
            buffer_append(out, text + start, (size_t)(next - start));
            width += character_width(character);
            continue;
        }

        size_t before = out->length;
        if (character == '\n' || character == '\t')
            buffer_append_string(out, character == '\n' ? "\\n" : "\\t");
        else
            buffer_printf(out, "\\x%02x", (unsigned)character);
        width += out->length - before;
    }
    return width;
}

static size_t measure(GbReport *report, const char *text)
{
    size_t length = report->line.length;
    size_t width = append_visibly(&report->line, text);
    report->line.length = length;
    return width;
}

static void append_repeated(GbBuffer *out, char character, size_t count)
{
    memset(buffer_reserve(out, count), character, count);
    out->length += count;
}

static bool is_to_the_right(const GbHeading *heading)
{
    return heading->kind == GB_CELL_NUMBER || heading->kind == GB_CELL_SIZE;
}

static void write_table_row(GbReport *report, const char *const *cells)
{
    GbBuffer *line = &report->line;
    size_t pending_spaces = 0;

    for (size_t i = 0; i < report->count; i++) {
        bool to_the_right = is_to_the_right(&report->headings[i]);
        const char *text = cells[i] ? cells[i] : "";
        size_t width = measure(report, text);
        size_t padding = GB_MAX(report->widths[i], width) - width;

        if (text[0]) {
            append_repeated(line, ' ', pending_spaces + (to_the_right ? padding : 0));
            append_visibly(line, text);
            pending_spaces = to_the_right ? 0 : padding;
        } else {
            pending_spaces += padding;
        }
        pending_spaces += 2;
    }
    buffer_put_u8(line, '\n');
    write_line(report);
}

static void write_rule(GbReport *report)
{
    for (size_t i = 0; i < report->count; i++) {
        /* One long text at the end of a row must not make the rule wrap as well. */
        const GbHeading *heading = &report->headings[i];
        bool is_last = i + 1 == report->count;
        bool is_open_ended = is_last && !is_to_the_right(heading);
        size_t width = is_open_ended ? measure(report, heading->name) : report->widths[i];
        append_repeated(&report->line, '-', width);
        buffer_append_string(&report->line, is_last ? "\n" : "  ");
    }
    write_line(report);
}

static void write_held_rows(GbReport *report)
{
    for (size_t start = 0; start < report->held_cells.count; start += report->count) {
        write_table_row(report, report->held_cells.items + start);
        if (start == 0)
            write_rule(report);
    }
    report->held_cells.count = 0;
    report->measured = true;
}

static void hold_row(GbReport *report, const char *const *cells)
{
    for (size_t i = 0; i < report->count; i++) {
        const char *text = arena_strdup(report->arena, cells[i] ? cells[i] : "");
        size_t width = measure(report, text);
        report->widths[i] = GB_MAX(report->widths[i], width);
        ARRAY_PUSH(report->arena, &report->held_cells, text);
    }
    if (report->held_cells.count > MEASURED_ROWS * report->count)
        write_held_rows(report);
}

static void add_table_row(GbReport *report, const char *const *cells)
{
    GbArena *scratch = arena_create();
    const char **shown = ARENA_ARRAY(scratch, const char *, report->count);
    for (size_t i = 0; i < report->count; i++) {
        bool is_size = cells[i] && report->headings[i].kind == GB_CELL_SIZE;
        shown[i] = is_size ? quantity_format_size(scratch, strtoull(cells[i], NULL, 10)) : cells[i];
    }

    if (report->measured)
        write_table_row(report, shown);
    else
        hold_row(report, shown);
    arena_destroy(scratch);
}

GbReport *report_start(GbArena *arena, GbFormat format, const GbHeading *headings, size_t count)
{
    GbReport *report = ARENA_NEW(arena, GbReport);
    *report = (GbReport){
        .arena = arena,
        .format = format,
        .headings = headings,
        .count = count,
        .line = {.arena = arena},
        .widths = ARENA_ARRAY(arena, size_t, count),
    };

    const char **names = ARENA_ARRAY(arena, const char *, count);
    for (size_t i = 0; i < count; i++)
        names[i] = headings[i].name;

    if (format == GB_FORMAT_CSV)
        write_csv_row(report, names);
    else if (format == GB_FORMAT_TABLE)
        hold_row(report, names);
    return report;
}

void report_row(GbReport *report, const char *const *cells)
{
    switch (report->format) {
    case GB_FORMAT_TABLE:
        add_table_row(report, cells);
        break;
    case GB_FORMAT_CSV:
        write_csv_row(report, cells);
        break;
    case GB_FORMAT_JSON:
        row_append_json(&report->line, report->headings, cells, report->count);
        write_line(report);
        break;
    }
}

void report_finish(GbReport *report)
{
    write_held_rows(report);
}

void report_result(GbReport *report, const GbResult *result)
{
    GbArena *arena = arena_create();
    const char **cells = ARENA_ARRAY(arena, const char *, result->column_count);
    for (size_t row = 0; row < result->row_count; row++) {
        for (size_t column = 0; column < result->column_count; column++)
            cells[column] = result_string(result, row, column);
        report_row(report, cells);
    }
    arena_destroy(arena);
}
