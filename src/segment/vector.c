#include "segment/vector.h"

GbValueVector values_constant(GbArena *arena, GbValue value, size_t row_count)
{
    GbValue *entry = ARENA_NEW(arena, GbValue);
    *entry = value;
    return (GbValueVector){1, ARENA_ARRAY(arena, uint32_t, row_count), entry};
}

GbVector values_read(GbArena *arena, GbValueVector values, GbReading reading)
{
    GbType type = reading_type(reading);
    size_t count = values.entry_count;
    bool is_text = type == GB_TYPE_TEXT || type == GB_TYPE_JSON;
    void *entries = arena_alloc(arena, count, is_text ? sizeof(GbBytes) : sizeof(int64_t));
    bool *nulls = ARENA_UNSET_ARRAY(arena, bool, count);
    bool has_nulls = false;

    for (size_t i = 0; i < count; i++) {
        GbDatum datum = value_read(arena, values.entries[i], reading);
        nulls[i] = datum.is_null;
        has_nulls |= datum.is_null;

        if (is_text)
            ((GbBytes *)entries)[i] = datum.is_null ? bytes_of("") : datum.text;
        else if (type == GB_TYPE_DOUBLE)
            ((double *)entries)[i] = datum.is_null ? 0 : datum.real;
        else
            ((int64_t *)entries)[i] = datum.is_null ? 0 : datum.integer;
    }
    return (GbVector){count, values.codes, has_nulls ? nulls : NULL, .integers = entries};
}

GbVector integers_read(GbArena *arena, GbVector integers, GbReading reading)
{
    if (reading == GB_READ_BIGINT || reading == GB_READ_TIME)
        return integers;

    GbValue *entries = ARENA_UNSET_ARRAY(arena, GbValue, integers.entry_count);
    for (size_t i = 0; i < integers.entry_count; i++)
        entries[i] = (GbValue){.type = GB_VALUE_INTEGER, .integer = integers.integers[i]};
    return values_read(arena, (GbValueVector){integers.entry_count, integers.codes, entries},
                       reading);
}

bool reading_sees_nulls(GbReading reading)
{
    return reading == GB_READ_PATH_JSON || reading == GB_READ_EXISTS || reading == GB_READ_SCALAR;
}

bool reading_sees_objects(GbReading reading)
{
    return reading == GB_READ_JSONB || reading == GB_READ_PATH_JSON ||
           reading == GB_READ_PATH_TEXT || reading == GB_READ_EXISTS;
}
