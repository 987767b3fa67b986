#include "segment/parquet/delta.h"

#include "segment/parquet/bits.h"

/* The smallest sizes that the format allows, so that an outlier widens few neighbours. */
enum {
    MINIBLOCK_SIZE = 32,
    MINIBLOCKS = 4,
    BLOCK_SIZE = MINIBLOCKS * MINIBLOCK_SIZE,
    /* An estimate measures one block in this many. */
    SAMPLE_STEP = 4,
};

typedef struct {
    int64_t least;               /* difference */
    uint64_t excess[BLOCK_SIZE]; /* of each difference over the least */
    uint8_t widths[MINIBLOCKS];
} Block;

static int64_t difference(const int64_t *numbers, size_t index)
{
    return (int64_t)((uint64_t)numbers[index + 1] - (uint64_t)numbers[index]);
}

/* Takes the `count` differences that follow numbers[0]. */
GB_VECTORISED static void measure_block(Block *block, const int64_t *numbers, size_t count)
{
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < count; i++)
        least = GB_MIN(least, difference(numbers, i));
    block->least = least;

    for (size_t i = 0; i < count; i++)
        block->excess[i] = (uint64_t)difference(numbers, i) - (uint64_t)least;
    for (size_t i = count; i < BLOCK_SIZE; i++)
        block->excess[i] = 0;

    for (size_t mini = 0; mini < MINIBLOCKS; mini++) {
        uint64_t bits = 0;
        for (size_t i = 0; i < MINIBLOCK_SIZE; i++)
            bits |= block->excess[(mini * MINIBLOCK_SIZE) + i];
        block->widths[mini] = (uint8_t)bits_width(bits);
    }
}

void delta_encode(GbBuffer *out, const int64_t *numbers, size_t count)
{
    buffer_put_varint(out, BLOCK_SIZE);
    buffer_put_varint(out, MINIBLOCKS);
    buffer_put_varint(out, count);
    buffer_put_signed(out, count ? numbers[0] : 0);

    for (size_t start = 0; start + 1 < count; start += BLOCK_SIZE) {
        Block block;
        measure_block(&block, numbers + start, GB_MIN(count - start - 1, BLOCK_SIZE));

        buffer_put_signed(out, block.least);
        buffer_append(out, block.widths, MINIBLOCKS);
        for (size_t mini = 0; mini < MINIBLOCKS; mini++) {
            const uint64_t *excess = block.excess + (mini * MINIBLOCK_SIZE);
            if (block.widths[mini] > 0)
                bits_pack64(out, excess, MINIBLOCK_SIZE, block.widths[mini]);
        }
    }
}

size_t delta_estimate(const int64_t *numbers, size_t count)
{
    size_t bytes = 0;
    size_t sampled = 1;

    for (size_t start = 0; start + 1 < count; start += (size_t)SAMPLE_STEP * BLOCK_SIZE) {
        Block block;
        size_t size = GB_MIN(count - start - 1, BLOCK_SIZE);
        measure_block(&block, numbers + start, size);

        sampled += size;
        bytes += 1 + MINIBLOCKS;
        for (size_t mini = 0; mini < MINIBLOCKS; mini++)
            bytes += (size_t)block.widths[mini] * MINIBLOCK_SIZE / 8;
    }
    return bytes * count / sampled;
}

/* Fills the `count` numbers that follow numbers[0]. */
static void decode_block(GbCursor *cursor, int64_t *numbers, size_t count)
{
    uint64_t least = (uint64_t)cursor_signed(cursor);
    GbBytes widths = cursor_take(cursor, MINIBLOCKS);

    uint64_t excess[BLOCK_SIZE];
    for (size_t start = 0; start < count && !cursor->failed; start += MINIBLOCK_SIZE) {
        uint8_t width = (uint8_t)widths.data[start / MINIBLOCK_SIZE];
        bits_unpack64(cursor, excess + start, MINIBLOCK_SIZE, width);
    }
    if (cursor->failed)
        return;

    uint64_t number = (uint64_t)numbers[0];
    for (size_t i = 0; i < count; i++) {
        number += least + excess[i];
        numbers[i + 1] = (int64_t)number;
    }
}

void delta_decode(GbCursor *cursor, int64_t *numbers, size_t count)
{
    uint64_t block_size = cursor_varint(cursor);
    uint64_t miniblocks = cursor_varint(cursor);
    if (block_size != BLOCK_SIZE || miniblocks != MINIBLOCKS || cursor_varint(cursor) != count)
        cursor_fail(cursor);

    int64_t first = cursor_signed(cursor);
    if (count > 0)
        numbers[0] = first;

    for (size_t start = 0; start + 1 < count && !cursor->failed; start += BLOCK_SIZE)
        decode_block(cursor, numbers + start, GB_MIN(count - start - 1, BLOCK_SIZE));
}
