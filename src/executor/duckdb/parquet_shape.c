#include "executor/duckdb/parquet_shape.h"

#include <openssl/evp.h>

#include "common/json_text.h"

#define UTC_OFFSET "+00"

static GbShapeKind kind_of_type(duckdb_logical_type type)
{
    switch (duckdb_get_type_id(type)) {
    case DUCKDB_TYPE_BOOLEAN:
    case DUCKDB_TYPE_TINYINT:
    case DUCKDB_TYPE_SMALLINT:
    case DUCKDB_TYPE_INTEGER:
    case DUCKDB_TYPE_BIGINT:
    case DUCKDB_TYPE_UTINYINT:
    case DUCKDB_TYPE_USMALLINT:
    case DUCKDB_TYPE_UINTEGER:
    case DUCKDB_TYPE_UBIGINT:
        return GB_SHAPE_JSON;
    case DUCKDB_TYPE_FLOAT:
    case DUCKDB_TYPE_DOUBLE:
    case DUCKDB_TYPE_DECIMAL:
        return GB_SHAPE_NUMBER;
    case DUCKDB_TYPE_TIMESTAMP:
    case DUCKDB_TYPE_TIMESTAMP_NS:
    case DUCKDB_TYPE_TIMESTAMP_TZ:
        return GB_SHAPE_TIMESTAMP;
    case DUCKDB_TYPE_BLOB:
        return GB_SHAPE_BINARY;
    case DUCKDB_TYPE_LIST:
        return GB_SHAPE_LIST;
    case DUCKDB_TYPE_MAP:
        return GB_SHAPE_MAP;
    case DUCKDB_TYPE_STRUCT:
        return GB_SHAPE_OBJECT;
    default:
        break;
    }

    char *alias = duckdb_logical_type_get_alias(type);
    bool is_json = alias && strcmp(alias, "JSON") == 0;
    duckdb_free(alias);
    return is_json ? GB_SHAPE_JSON : GB_SHAPE_STRING;
}

/* Takes over the type. */
static duckdb_logical_type shape_of_member(GbArena *arena, duckdb_logical_type type, GbShape *shape)
{
    duckdb_logical_type cast = shape_of_type(arena, type, shape);
    duckdb_destroy_logical_type(&type);
    return cast;
}

static duckdb_logical_type shape_of_object(GbArena *arena, duckdb_logical_type type, GbShape *shape)
{
    size_t count = duckdb_struct_type_child_count(type);
    const char **names = ARENA_ARRAY(arena, const char *, count);
    duckdb_logical_type *casts = ARENA_ARRAY(arena, duckdb_logical_type, count);
    shape->members = ARENA_ARRAY(arena, GbShape, count);
    shape->member_count = count;

    for (size_t i = 0; i < count; i++) {
        char *name = duckdb_struct_type_child_name(type, i);
        names[i] = arena_strdup(arena, name);
        duckdb_free(name);

        shape->members[i].name = bytes_of(names[i]);
        casts[i] =
            shape_of_member(arena, duckdb_struct_type_child_type(type, i), &shape->members[i]);
    }

    duckdb_logical_type cast = duckdb_create_struct_type(casts, names, count);
    for (size_t i = 0; i < count; i++)
        duckdb_destroy_logical_type(&casts[i]);
    return cast;
}

static duckdb_logical_type shape_of_collection(GbArena *arena, duckdb_logical_type type,
                                               GbShape *shape)
{
    bool is_map = shape->kind == GB_SHAPE_MAP;
    shape->members = ARENA_NEW(arena, GbShape);
    shape->member_count = 1;

    duckdb_logical_type key = duckdb_create_logical_type(DUCKDB_TYPE_VARCHAR);
    duckdb_logical_type value = shape_of_member(
        arena, is_map ? duckdb_map_type_value_type(type) : duckdb_list_type_child_type(type),
        shape->members);
    duckdb_logical_type cast =
        is_map ? duckdb_create_map_type(key, value) : duckdb_create_list_type(value);

    duckdb_destroy_logical_type(&key);
    duckdb_destroy_logical_type(&value);
    return cast;
}

duckdb_logical_type shape_of_type(GbArena *arena, duckdb_logical_type type, GbShape *shape)
{
    shape->kind = kind_of_type(type);
    if (shape->kind == GB_SHAPE_OBJECT)
        return shape_of_object(arena, type, shape);
    if (shape->kind == GB_SHAPE_LIST || shape->kind == GB_SHAPE_MAP)
        return shape_of_collection(arena, type, shape);
    return duckdb_create_logical_type(shape->kind == GB_SHAPE_BINARY ? DUCKDB_TYPE_BLOB
                                                                     : DUCKDB_TYPE_VARCHAR);
}

static void append_on_one_line(GbBuffer *out, GbBytes json)
{
    for (size_t i = 0; i < json.length; i++)
        buffer_put_u8(out, json.data[i] == '\n' ? ' ' : (uint8_t)json.data[i]);
}

/* What is not finite is spelt as Python spells it, which the parser keeps and warns of. */
static void append_number(GbBuffer *out, GbBytes text)
{
    bool is_negative = bytes_start_with(text, bytes_of("-"));
    GbBytes digits = {text.data + is_negative, text.length - is_negative};
    if (bytes_equal(digits, bytes_of("nan"))) {
        buffer_append_string(out, "NaN");
        return;
    }

    buffer_append(out, "-", is_negative);
    buffer_append(out, "0", bytes_start_with(digits, bytes_of(".")));
    buffer_append_bytes(out, bytes_equal(digits, bytes_of("inf")) ? bytes_of("Infinity") : digits);
}

/* From "2026-01-01 00:00:00+00" to RFC 3339. */
static void append_timestamp(GbBuffer *out, GbBytes text)
{
    const char *offset = memmem(text.data, text.length, UTC_OFFSET, strlen(UTC_OFFSET));
    size_t length = offset ? (size_t)(offset - text.data) : text.length;

    buffer_put_u8(out, '"');
    for (size_t i = 0; i < length; i++)
        buffer_put_u8(out, i == strlen("2026-01-01") ? 'T' : (uint8_t)text.data[i]);
    buffer_append_string(out, offset ? "Z\"" : "\"");
}

static void append_base64(GbBuffer *out, GbBytes bytes)
{
    buffer_put_u8(out, '"');
    unsigned char *room = (unsigned char *)buffer_reserve(out, (bytes.length / 3 * 4) + 5);
    out->length += (size_t)EVP_EncodeBlock(room, (const uint8_t *)bytes.data, (int)bytes.length);
    buffer_put_u8(out, '"');
}

static void append_scalar(GbBuffer *out, GbShapeKind kind, GbBytes text)
{
    switch (kind) {
    case GB_SHAPE_JSON:
        append_on_one_line(out, text);
        break;
    case GB_SHAPE_NUMBER:
        append_number(out, text);
        break;
    case GB_SHAPE_TIMESTAMP:
        append_timestamp(out, text);
        break;
    case GB_SHAPE_BINARY:
        append_base64(out, text);
        break;
    default:
        json_append_string(out, text);
    }
}

void shape_append_key(GbBuffer *out, size_t place, GbBytes name)
{
    buffer_append(out, ",", place > 0);
    json_append_string(out, name);
    buffer_put_u8(out, ':');
}

static void append_object(GbBuffer *out, const GbShape *shape, duckdb_vector vector, idx_t row,
                          size_t limit)
{
    buffer_put_u8(out, '{');
    for (size_t i = 0; i < shape->member_count; i++) {
        shape_append_key(out, i, shape->members[i].name);
        shape_append_value(out, &shape->members[i], duckdb_struct_vector_get_child(vector, i), row,
                           limit);
    }
    buffer_put_u8(out, '}');
}

/* DuckDB holds a map as a list of pairs. */
static void append_collection(GbBuffer *out, const GbShape *shape, duckdb_vector vector, idx_t row,
                              size_t limit)
{
    bool is_map = shape->kind == GB_SHAPE_MAP;
    duckdb_list_entry entry = ((duckdb_list_entry *)duckdb_vector_get_data(vector))[row];
    duckdb_vector items = duckdb_list_vector_get_child(vector);
    duckdb_vector keys = is_map ? duckdb_struct_vector_get_child(items, 0) : NULL;
    duckdb_vector values = is_map ? duckdb_struct_vector_get_child(items, 1) : items;

    buffer_put_u8(out, is_map ? '{' : '[');
    for (size_t i = 0; i < entry.length && out->length <= limit; i++) {
        if (is_map)
            shape_append_key(out, i, database_bytes(keys, entry.offset + i));
        else
            buffer_append(out, ",", i > 0);
        shape_append_value(out, shape->members, values, entry.offset + i, limit);
    }
    buffer_put_u8(out, is_map ? '}' : ']');
}

void shape_append_value(GbBuffer *out, const GbShape *shape, duckdb_vector vector, idx_t row,
                        size_t limit)
{
    if (out->length > limit || database_is_null(vector, row)) {
        buffer_append_string(out, "null");
    } else if (shape->kind == GB_SHAPE_OBJECT) {
        append_object(out, shape, vector, row, limit);
    } else if (shape->kind == GB_SHAPE_LIST || shape->kind == GB_SHAPE_MAP) {
        append_collection(out, shape, vector, row, limit);
    } else {
        GbBytes text = database_bytes(vector, row);
        text.length = GB_MIN(text.length, limit - out->length + 1);
        append_scalar(out, shape->kind, text);
    }
}
