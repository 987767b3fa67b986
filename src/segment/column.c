#include "segment/column.h"

#include "event/timestamp.h"
#include "segment/decimal.h"
#include "segment/sources.h"

bool column_suits(const GbColumn *column, GbReading reading)
{
    static const bool suits[GB_COLUMN_KIND_COUNT][GB_READING_COUNT] = {
        [GB_COLUMN_INTEGER] = {[GB_READ_BIGINT] = true},
        [GB_COLUMN_DOUBLE] = {[GB_READ_DOUBLE] = true},
        [GB_COLUMN_BOOLEAN] = {[GB_READ_BOOLEAN] = true},
        [GB_COLUMN_STRING] = {[GB_READ_TEXT] = true, [GB_READ_PATH_TEXT] = true},
        [GB_COLUMN_JSON] = {[GB_READ_JSONB] = true,
                            [GB_READ_PATH_JSON] = true,
                            [GB_READ_PATH_TEXT] = true},
    };
    return suits[column->kind][reading];
}

static size_t entry_at(const GbVector *vector, size_t position)
{
    return vector->codes ? vector->codes[position] : position;
}

static bool is_null(const GbVector *vector, size_t entry)
{
    return vector->nulls && vector->nulls[entry];
}

static double real_at(const GbVector *vector, size_t entry)
{
    return parquet_double_from_bits(vector->integers[entry]);
}

/* An entry that needs no other chunk. Absent if it is damaged. */
static GbValue lone_value(GbArena *arena, const GbColumn *column, const GbVector *stored,
                          size_t entry)
{
    switch (column->kind) {
    case GB_COLUMN_INTEGER:
        return (GbValue){.type = GB_VALUE_INTEGER, .integer = stored->integers[entry]};
    case GB_COLUMN_DOUBLE:
        return decimal_implied(real_at(stored, entry), column->least_scale);
    case GB_COLUMN_BOOLEAN:
        return (GbValue){.type = GB_VALUE_BOOLEAN, .integer = stored->integers[entry]};
    case GB_COLUMN_STRING:
        return value_of_text(GB_VALUE_STRING, stored->texts[entry]);
    case GB_COLUMN_JSON:
        return value_from_json(arena, stored->texts[entry]);
    case GB_COLUMN_TIME_STYLE:
    case GB_COLUMN_KIND_COUNT:
        break;
    }
    return (GbValue){0};
}

static bool convert_entries(GbArena *arena, const GbColumn *column, const GbVector *stored,
                            GbValueVector *values)
{
    GbValue *entries = ARENA_ARRAY(arena, GbValue, stored->entry_count);
    *values = (GbValueVector){stored->entry_count, stored->codes, entries};

    for (size_t i = 0; i < stored->entry_count; i++) {
        if (is_null(stored, i))
            continue;
        entries[i] = lone_value(arena, column, stored, i);
        if (entries[i].type == GB_VALUE_ABSENT)
            return false;
    }
    return true;
}

/* For values that each depend on a second chunk too: of event times, or of scales. */
static bool convert_rows(GbArena *arena, const GbColumn *column, const GbVector *stored,
                         const GbVector *partners, size_t row_count, GbValueVector *values)
{
    GbValue *entries = ARENA_ARRAY(arena, GbValue, row_count);
    *values = (GbValueVector){row_count, NULL, entries};

    for (size_t i = 0; i < row_count; i++) {
        size_t entry = entry_at(stored, i);
        size_t partner = entry_at(partners, i);
        if (is_null(stored, entry))
            continue;

        if (column->kind == GB_COLUMN_TIME_STYLE)
            entries[i] =
                timestamp_spell(arena, partners->integers[partner], stored->integers[entry]);
        else if (is_null(partners, partner))
            entries[i] = lone_value(arena, column, stored, entry);
        else
            entries[i] = decimal_with_scale(real_at(stored, entry), partners->integers[partner]);

        if (entries[i].type == GB_VALUE_ABSENT)
            return false;
    }
    return true;
}

static bool find_partner(const GbRowGroup *group, const GbColumn *column, size_t *chunk)
{
    *chunk = column->has_scales ? column->chunk + 1 : GB_CHUNK_EVENT_TIME;
    if (column->has_scales)
        return chunk_has_values(group->entry, *chunk);
    return column->kind == GB_COLUMN_TIME_STYLE;
}

bool column_read_values(GbRowGroup *group, const GbColumn *column, GbRows rows,
                        GbValueVector *values, GbError *error)
{
    GbVector stored;
    if (!row_group_select(group, column->chunk, rows, &stored, error))
        return false;

    size_t chunk = 0;
    GbVector partners;
    bool has_partner = find_partner(group, column, &chunk);
    if (has_partner && !row_group_select(group, chunk, rows, &partners, error))
        return false;

    bool converted =
        has_partner ? convert_rows(group->results, column, &stored, &partners, rows.count, values)
                    : convert_entries(group->results, column, &stored, values);
    return converted || row_group_damaged(group, column->chunk, error);
}
