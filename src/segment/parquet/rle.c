#include "segment/parquet/rle.h"

#include "segment/parquet/bits.h"

enum {
    /* Packed runs hold whole groups, so the encoder works a group at a time. */
    GROUP = 8,
    /* Shorter repeats stay packed: zstd takes them more cheaply than two more run headers. */
    MIN_REPEAT_BITS = 256,
};

static size_t bytes_for(unsigned width)
{
    return (width + 7) / 8;
}

static void put_packed(GbBuffer *out, const uint32_t *numbers, size_t count, unsigned width)
{
    if (count == 0)
        return;
    buffer_put_varint(out, (count + GROUP - 1) / GROUP << 1 | 1);
    bits_pack32(out, numbers, count, width);
}

static void put_repeat(GbBuffer *out, uint32_t number, size_t count, unsigned width)
{
    buffer_put_varint(out, count << 1);
    buffer_append(out, &number, bytes_for(width));
}

/* How often the first number repeats, in whole groups unless it does so to the end. */
static size_t repeat_length(const uint32_t *numbers, size_t count)
{
    size_t length = 0;
    while (length < count) {
        size_t end = GB_MIN(length + GROUP, count);
        uint32_t difference = 0;
        for (size_t i = length; i < end; i++)
            difference |= numbers[i] ^ numbers[0];
        if (difference)
            break;
        length = end;
    }
    return length;
}

void rle_encode(GbBuffer *out, const uint32_t *numbers, size_t count, unsigned width)
{
    size_t written = 0;
    for (size_t next = 0; next < count;) {
        size_t length = repeat_length(numbers + next, count - next);
        if (length == count || length * width >= MIN_REPEAT_BITS) {
            put_packed(out, numbers + written, next - written, width);
            put_repeat(out, numbers[next], length, width);
            written = next + length;
        }
        next += GB_MAX(length, GROUP);
    }
    put_packed(out, numbers + written, count - written, width);
}

GB_VECTORISED static void fill(uint32_t *numbers, size_t count, uint32_t number)
{
    for (size_t i = 0; i < count; i++)
        numbers[i] = number;
}

static void take_repeat(GbCursor *cursor, uint32_t *numbers, size_t count, unsigned width)
{
    uint64_t number = 0;
    GbBytes bytes = cursor_take(cursor, bytes_for(width));
    memcpy(&number, bytes.data, bytes.length);

    if (number >> width)
        cursor_fail(cursor);
    fill(numbers, count, (uint32_t)number);
}

void rle_decode(GbCursor *cursor, uint32_t *numbers, size_t count, unsigned width)
{
    if (width > 32)
        cursor_fail(cursor);

    while (count > 0 && !cursor->failed) {
        uint64_t header = cursor_below(cursor, UINT32_MAX);
        bool is_packed = header & 1;
        size_t length = GB_MIN(count, (header >> 1) * (is_packed ? GROUP : 1));

        if (is_packed)
            bits_unpack32(cursor, numbers, length, width);
        else
            take_repeat(cursor, numbers, length, width);

        numbers += length;
        count -= length;
    }
}
