#include "ingest/formats/csv/time.h"

#include <inttypes.h>
#include <stdlib.h>

#include "event/split_time.h"
#include "event/time_field.h"
#include "event/written_time.h"

enum {
    MONTHS = 12,
    /* Spreadsheets count days from 1900. These are 1954 and 2064; as epochs, both are 1970-01-01.
     */
    MIN_SERIAL = 20000,
    MAX_SERIAL = 60000,
};

typedef struct {
    size_t count;
    GbBytes first;
    uint64_t first_line;
} Sightings;

typedef struct {
    GbArena *arena;
    size_t column;
    size_t date_column; /* to which that one may only add the time of day; else the same */
    size_t filled_count;
    bool has_day_first;
    bool has_month_first;
    Sightings ambiguous;
    Sightings serials;
} Survey;

static void sight(Sightings *sightings, GbBytes cell, uint64_t line)
{
    if (sightings->count++ == 0) {
        sightings->first = cell;
        sightings->first_line = line;
    }
}

static void survey_row(void *context, GbRecord *record, const GbBytes *cells)
{
    Survey *survey = context;
    bool is_split = split_time_is_clock(cells[survey->column]);
    GbBytes cell =
        arena_copy(survey->arena, cells[is_split ? survey->date_column : survey->column]);
    long lead = strtol(cell.data, NULL, 10);
    survey->filled_count += cell.length > 0;

    GbWrittenTime time;
    if (csv_cell_is_number(csv_cell_kind(cell))) {
        if (lead >= MIN_SERIAL && lead <= MAX_SERIAL)
            sight(&survey->serials, cell, record->line);
    } else if (cell.length > 0 && written_time_read(cell, NULL, &time) == cell.length) {
        if (time.is_ambiguous) {
            sight(&survey->ambiguous, cell, record->line);
        } else if (time.date.day > MONTHS) {
            survey->has_day_first |= lead == time.date.day;
            survey->has_month_first |= lead == time.date.month;
        }
    }
}

/* The width if there is none. */
static size_t find_time_column(GbArena *arena, const GbCsvLayout *layout, const char *time_field)
{
    size_t best = layout->dialect.max_width;
    unsigned best_rank = GB_NOT_A_TIME_FIELD;
    for (size_t i = 0; i < layout->dialect.max_width; i++) {
        unsigned rank = time_field_rank(arena, bytes_of(layout->columns[i].path), time_field);
        best = rank < best_rank ? i : best;
        best_rank = GB_MIN(rank, best_rank);
    }
    return best;
}

static size_t find_date_column(const GbCsvLayout *layout, size_t time_column,
                               const char *time_field)
{
    size_t date_column = time_column;
    bool is_clock = false;
    for (size_t i = 0; i < layout->dialect.max_width; i++) {
        GbTimePart part = split_time_part(bytes_of(layout->columns[i].path), time_field);
        date_column = part == GB_PART_DATE ? i : date_column;
        is_clock |= part == GB_PART_CLOCK && i == time_column;
    }
    return is_clock ? date_column : time_column;
}

static bool refuse(const Sightings *sightings, const char *doubt, GbError *error)
{
    return error_set(error, GB_ERROR_INVALID, "line %" PRIu64 ": the time %s %s",
                     sightings->first_line, sightings->first.data, doubt);
}

static bool conclude(const Survey *survey, GbParseOptions *options, GbError *error)
{
    if (2 * survey->serials.count > survey->filled_count) {
        refuse(&survey->serials, "looks like a spreadsheet's count of days", error);
        return error_hint(error, "Format the column as a date before saving it. If it is seconds "
                                 "since 1970, use --time-format %%s.");
    }

    if (survey->has_day_first != survey->has_month_first) {
        options->date_order = survey->has_day_first ? GB_DAY_FIRST : GB_MONTH_FIRST;
    } else if (survey->ambiguous.count > 0) {
        refuse(&survey->ambiguous, "is ambiguous: its day or its month may come first", error);
        return error_hint(error, "Say which with --time-format, such as %%d/%%m/%%Y.");
    }
    return true;
}

bool csv_time_judge(GbCsvReader *reader, const GbCsvLayout *layout, GbRecord *rows, size_t count,
                    GbParseOptions *options, GbError *error)
{
    Survey survey = {.arena = arena_create()};
    survey.column = find_time_column(survey.arena, layout, options->time_field);
    survey.date_column = find_date_column(layout, survey.column, options->time_field);

    bool was_judged =
        options->time_format || survey.column == layout->dialect.max_width ||
        (csv_split(reader, &layout->dialect, rows, count, survey_row, &survey, error) &&
         conclude(&survey, options, error));
    arena_destroy(survey.arena);
    return was_judged;
}
