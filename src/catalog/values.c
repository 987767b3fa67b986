#include "catalog/values.h"

#include <endian.h>

#include "common/clock.h"

/* PostgreSQL counts time from 2000. */
#define POSTGRES_EPOCH (10957 * GB_DAY)

enum {
    /* Of the element count in an array's header, after the dimensions, flags and type. */
    ARRAY_COUNT_OFFSET = 12,
};

static GbParam number_param(GbSqlType type, int64_t value, size_t size)
{
    GbParam param = {.type = type, .bytes.length = size};
    uint64_t leading = htobe64((uint64_t)value << (64 - (8 * size)));
    memcpy(param.number, &leading, sizeof(leading));
    return param;
}

GbParam param_boolean(bool value)
{
    return number_param(GB_SQL_BOOLEAN, value, 1);
}

GbParam param_integer(int32_t value)
{
    return number_param(GB_SQL_INTEGER, value, sizeof(value));
}

GbParam param_bigint(int64_t value)
{
    return number_param(GB_SQL_BIGINT, value, sizeof(value));
}

GbParam param_time(int64_t time)
{
    return number_param(GB_SQL_TIMESTAMPTZ, time - POSTGRES_EPOCH, sizeof(time));
}

GbParam param_text(GbBytes text)
{
    return (GbParam){.type = GB_SQL_TEXT, .bytes = text.length ? text : bytes_of("")};
}

GbParam param_string(const char *string)
{
    return param_text(bytes_of(string));
}

GbParam param_optional_string(const char *string)
{
    return string ? param_string(string) : (GbParam){.type = GB_SQL_TEXT};
}

GbParam param_bytea(const void *data, size_t size)
{
    return (GbParam){.type = GB_SQL_BYTEA, .bytes = {size ? data : "", size}};
}

GbBytes param_bytes(const GbParam *param)
{
    bool is_number = !param->bytes.data && param->bytes.length > 0;
    return is_number ? (GbBytes){param->number, param->bytes.length} : param->bytes;
}

static void put_big_endian(GbBuffer *out, uint32_t value)
{
    uint32_t swapped = htobe32(value);
    buffer_append(out, &swapped, sizeof(swapped));
}

GbParamArray param_array_start(GbArena *arena, GbSqlType element_type)
{
    GbParamArray array = {.buffer.arena = arena};
    put_big_endian(&array.buffer, 1); /* dimensions */
    put_big_endian(&array.buffer, 0); /* no NULLs */
    put_big_endian(&array.buffer, element_type);
    put_big_endian(&array.buffer, 0); /* the count, filled in at the end */
    put_big_endian(&array.buffer, 1); /* the lower bound */
    return array;
}

void param_array_add(GbParamArray *array, GbParam element)
{
    GbBytes bytes = param_bytes(&element);
    put_big_endian(&array->buffer, (uint32_t)bytes.length);
    buffer_append_bytes(&array->buffer, bytes);
    array->count++;
}

GbParam param_array(GbParamArray *array)
{
    uint32_t count = htobe32(array->count);
    memcpy(array->buffer.data + ARRAY_COUNT_OFFSET, &count, sizeof(count));
    return (GbParam){.bytes = buffer_bytes(&array->buffer)};
}

GbParam param_bigints(GbArena *arena, const int64_t *values, size_t count)
{
    GbParamArray array = param_array_start(arena, GB_SQL_BIGINT);
    for (size_t i = 0; i < count; i++)
        param_array_add(&array, param_bigint(values[i]));
    return param_array(&array);
}

int64_t result_integer(const GbResult *result, size_t row, size_t column)
{
    GbBytes bytes = result_bytes(result, row, column);
    uint64_t value = bytes.length > 0 && (bytes.data[0] & 0x80) ? UINT64_MAX : 0;
    for (size_t i = 0; i < bytes.length; i++)
        value = (value << 8) | (uint8_t)bytes.data[i];
    return (int64_t)value;
}

double result_double(const GbResult *result, size_t row, size_t column)
{
    int64_t bits = result_integer(result, row, column);
    double value;
    memcpy(&value, &bits, sizeof(value));
    return value;
}

int64_t result_time(const GbResult *result, size_t row, size_t column)
{
    return result_integer(result, row, column) + POSTGRES_EPOCH;
}

GbSha256 result_sha256(const GbResult *result, size_t row, size_t column)
{
    GbSha256 hash = {0};
    GbBytes cell = result_bytes(result, row, column);
    if (cell.length == sizeof(hash))
        memcpy(&hash, cell.data, sizeof(hash));
    return hash;
}
