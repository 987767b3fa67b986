#include "ingest/formats/csv/columns.h"

#include <inttypes.h>

typedef struct {
    size_t counts[GB_CSV_KIND_COUNT];
    GbBytes ambiguous; /* the first such cell */
    uint64_t ambiguous_line;
} Votes;

typedef struct {
    GbArena *arena;
    size_t width;
    Votes *columns;
} Poll;

static void count_cells(void *context, GbRecord *record, const GbBytes *cells)
{
    Poll *poll = context;
    for (size_t i = 0; i < poll->width; i++) {
        Votes *votes = &poll->columns[i];
        GbCsvKind kind = csv_cell_kind(cells[i]);
        if (votes->counts[kind]++ == 0 && kind == GB_CSV_AMBIGUOUS_NUMBER) {
            votes->ambiguous = arena_copy(poll->arena, cells[i]);
            votes->ambiguous_line = record->line;
        }
    }
}

/* A few words, such as n/a, leave a column numeric. One postal code such as 01234 does not. */
static bool is_text(const Votes *votes)
{
    size_t typed = votes->counts[GB_CSV_BOOLEAN];
    for (GbCsvKind kind = 0; kind < GB_CSV_KIND_COUNT; kind++)
        typed += csv_cell_is_number(kind) ? votes->counts[kind] : 0;
    return votes->counts[GB_CSV_CODE] > 0 || votes->counts[GB_CSV_TEXT] > typed;
}

static GbValueKind number_kind(const Votes *votes)
{
    const size_t *counts = votes->counts;
    if (is_text(votes) || counts[GB_CSV_TEXT] == 0)
        return GB_KIND_NULL;
    if (counts[GB_CSV_POINT_NUMBER] || counts[GB_CSV_COMMA_NUMBER] ||
        counts[GB_CSV_AMBIGUOUS_NUMBER])
        return GB_KIND_FRACTION;
    return counts[GB_CSV_INTEGER] ? GB_KIND_INTEGER : GB_KIND_NULL;
}

static GbDecimalMark shown_mark(const Votes *votes)
{
    size_t points = votes->counts[GB_CSV_POINT_NUMBER];
    size_t commas = votes->counts[GB_CSV_COMMA_NUMBER];
    if (points == commas)
        return GB_MARK_UNKNOWN;
    return points > commas ? GB_MARK_POINT : GB_MARK_COMMA;
}

/* Commas go with points, and semicolons with commas, yet programs write 1.234 between any. */
GbDecimalMark csv_columns_mark(const GbCsvLayout *layout, const GbCsvColumn *column,
                               GbBytes ambiguous)
{
    if (column->mark)
        return column->mark;

    char separator = layout->dialect.separator;
    bool has_comma = memchr(ambiguous.data, ',', ambiguous.length);
    if (separator == ';')
        return has_comma ? GB_MARK_COMMA : GB_MARK_UNKNOWN;
    return separator == ',' || !has_comma ? GB_MARK_POINT : GB_MARK_UNKNOWN;
}

const char *csv_columns_ambiguity(GbArena *arena, const GbCsvColumn *column, GbBytes cell)
{
    return arena_printf(arena,
                        "%.*s in the column %.*s may have a decimal or a thousands mark; "
                        "--decimal-mark point or comma settles it",
                        BYTES_ARGS(cell), BYTES_ARGS(column->key));
}

static bool choose_marks(const Poll *poll, GbCsvLayout *layout, GbDecimalMark given, GbError *error)
{
    Votes table = {0};
    for (size_t i = 0; i < poll->width; i++) {
        for (GbCsvKind kind = 0; !layout->columns[i].is_text && kind < GB_CSV_KIND_COUNT; kind++)
            table.counts[kind] += poll->columns[i].counts[kind];
    }

    for (size_t i = 0; i < poll->width; i++) {
        GbCsvColumn *column = &layout->columns[i];
        const Votes *votes = &poll->columns[i];
        const GbDecimalMark marks[] = {given, shown_mark(votes), shown_mark(&table)};
        for (size_t best = 0; !column->mark && best < COUNT_OF(marks); best++)
            column->mark = marks[best];

        if (column->is_text || votes->ambiguous.length == 0)
            continue;

        column->mark = csv_columns_mark(layout, column, votes->ambiguous);
        if (!column->mark)
            return error_set(error, GB_ERROR_INVALID, "line %" PRIu64 ": %s", votes->ambiguous_line,
                             csv_columns_ambiguity(poll->arena, column, votes->ambiguous));
    }
    return true;
}

bool csv_columns_judge(GbCsvReader *reader, GbCsvLayout *layout, GbRecord *rows, size_t count,
                       GbDecimalMark given_mark, GbError *error)
{
    Poll poll = {.arena = arena_create(), .width = layout->dialect.max_width};
    poll.columns = ARENA_ARRAY(poll.arena, Votes, poll.width);

    bool was_judged = csv_split(reader, &layout->dialect, rows, count, count_cells, &poll, error);
    for (size_t i = 0; i < poll.width; i++) {
        layout->columns[i].is_text = is_text(&poll.columns[i]);
        layout->columns[i].number_kind = number_kind(&poll.columns[i]);
    }

    was_judged = was_judged && choose_marks(&poll, layout, given_mark, error);
    arena_destroy(poll.arena);
    return was_judged;
}
