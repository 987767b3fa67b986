#include "segment/parquet/values.h"

#include "segment/parquet/bits.h"
#include "segment/parquet/delta.h"

size_t parquet_values_size(GbParquetValues values)
{
    if (values.type == GB_PARQUET_BOOLEAN)
        return (values.count + 7) / 8;
    if (values.type != GB_PARQUET_BYTE_ARRAY)
        return values.count * sizeof(int64_t);

    size_t size = 0;
    for (size_t i = 0; i < values.count; i++)
        size += values.texts[i].length;
    return size;
}

static void encode_plain_texts(GbBuffer *out, GbParquetValues values)
{
    for (size_t i = 0; i < values.count; i++) {
        uint32_t length = (uint32_t)values.texts[i].length;
        buffer_append(out, &length, sizeof(length));
        buffer_append(out, values.texts[i].data, length);
    }
}

static void encode_lengths_then_texts(GbBuffer *head, GbBuffer *out, GbParquetValues values)
{
    int64_t *lengths = ARENA_UNSET_ARRAY(out->arena, int64_t, values.count);
    for (size_t i = 0; i < values.count; i++)
        lengths[i] = (int64_t)values.texts[i].length;
    delta_encode(head, lengths, values.count);

    for (size_t i = 0; i < values.count; i++)
        buffer_append(out, values.texts[i].data, values.texts[i].length);
}

void parquet_values_encode(GbBuffer *head, GbBuffer *out, GbParquetValues values,
                           GbParquetEncoding encoding)
{
    if (encoding == GB_PARQUET_DELTA_BINARY_PACKED)
        delta_encode(out, values.numbers, values.count);
    else if (encoding == GB_PARQUET_DELTA_LENGTH_BYTE_ARRAY)
        encode_lengths_then_texts(head, out, values);
    else if (values.type == GB_PARQUET_BYTE_ARRAY)
        encode_plain_texts(out, values);
    else if (values.type == GB_PARQUET_BOOLEAN)
        bits_pack64(out, (const uint64_t *)values.numbers, values.count, 1);
    else
        buffer_append(out, values.numbers, values.count * sizeof(int64_t));
}

/* The text decoders work on a copy of the cursor, which can then stay in registers. */
static void decode_plain_texts(GbCursor *cursor, GbParquetValues values)
{
    GbCursor local = *cursor;
    for (size_t i = 0; i < values.count; i++) {
        uint32_t length = 0;
        GbBytes prefix = cursor_take(&local, sizeof(length));
        if (local.failed)
            break;

        memcpy(&length, prefix.data, sizeof(length));
        values.texts[i] = cursor_take(&local, length);
    }
    *cursor = local;
}

static void decode_lengths_then_texts(GbArena *arena, GbCursor *cursor, GbParquetValues values)
{
    int64_t *lengths = ARENA_UNSET_ARRAY(arena, int64_t, values.count);
    delta_decode(cursor, lengths, values.count);

    GbCursor local = *cursor;
    for (size_t i = 0; i < values.count && !local.failed; i++)
        values.texts[i] = cursor_take(&local, (size_t)lengths[i]);
    *cursor = local;
}

static void decode_plain(GbCursor *cursor, GbParquetValues values)
{
    if (values.type == GB_PARQUET_BYTE_ARRAY) {
        decode_plain_texts(cursor, values);
    } else if (values.type == GB_PARQUET_BOOLEAN) {
        bits_unpack64(cursor, (uint64_t *)values.numbers, values.count, 1);
    } else {
        GbBytes bytes = cursor_take(cursor, values.count * sizeof(int64_t));
        memcpy(values.numbers, bytes.data, bytes.length);
    }
}

void parquet_values_decode(GbArena *arena, GbCursor *cursor, GbParquetValues values,
                           GbParquetEncoding encoding)
{
    if (encoding == GB_PARQUET_PLAIN)
        decode_plain(cursor, values);
    else if (encoding == GB_PARQUET_DELTA_BINARY_PACKED && values.type == GB_PARQUET_INT64)
        delta_decode(cursor, values.numbers, values.count);
    else if (encoding == GB_PARQUET_DELTA_LENGTH_BYTE_ARRAY && values.type == GB_PARQUET_BYTE_ARRAY)
        decode_lengths_then_texts(arena, cursor, values);
    else
        cursor_fail(cursor);
}
