#include "segment/parquet/bits.h"

/* Eight numbers fill whole bytes, as many as their width. */
enum {
    GROUP = 8,
};

typedef struct {
    char *next;
    uint64_t pending;
    unsigned pending_bits; /* below 8 */
} Packer;

static size_t packed_size(size_t count, unsigned width)
{
    return (count + GROUP - 1) / GROUP * width;
}

/* Counts the bytes as written, and leaves room to store a whole word at the last of them. */
static Packer begin_packing(GbBuffer *out, size_t count, unsigned width)
{
    size_t size = packed_size(count, width);
    char *start = memset(buffer_reserve(out, size + sizeof(uint64_t)), 0, size);
    out->length += size;
    return (Packer){.next = start};
}

static inline void pack(Packer *packer, uint64_t number, unsigned width)
{
    uint64_t word = packer->pending | number << packer->pending_bits;
    memcpy(packer->next, &word, sizeof(word));

    unsigned bits = packer->pending_bits + width;
    packer->next += bits / 8;
    packer->pending = bits == 64 ? 0 : word >> (bits & ~7U);
    packer->pending_bits = bits % 8;
}

void bits_pack32(GbBuffer *out, const uint32_t *numbers, size_t count, unsigned width)
{
    Packer packer = begin_packing(out, count, width);
    for (size_t i = 0; i < count; i++)
        pack(&packer, numbers[i], width);
}

void bits_pack64(GbBuffer *out, const uint64_t *numbers, size_t count, unsigned width)
{
    Packer packer = begin_packing(out, count, width);
    for (size_t i = 0; i < count; i++)
        pack(&packer, numbers[i], width);
}

/* Packed numbers, with the bytes after them that a word-sized load may run into. */
typedef struct {
    const uint8_t *bytes;
    size_t readable;
    size_t whole_words; /* how many numbers start at least a word before the end of those */
    uint64_t mask;
    unsigned width;
} Packed;

/* A width of zero takes no bytes, so then the numbers are loaded from a zero word. */
static inline bool take_packed(GbCursor *cursor, size_t count, unsigned width, Packed *packed)
{
    static const uint8_t zeros[sizeof(uint64_t)];
    size_t readable = width ? cursor->left : sizeof(zeros);
    size_t size = packed_size(count, width);
    GbBytes bytes = cursor_take(cursor, size);
    if (cursor->failed)
        return false;

    *packed = (Packed){
        .bytes = width ? (const uint8_t *)bytes.data : zeros,
        .readable = readable,
        .mask = width == 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1,
        .width = width,
    };
    if (width == 0 || readable - size >= sizeof(uint64_t))
        packed->whole_words = count;
    else if (readable >= sizeof(uint64_t))
        packed->whole_words = GB_MIN(count, (readable - sizeof(uint64_t)) * 8 / width);
    return true;
}

static inline uint64_t unpack(const Packed *packed, size_t index, size_t load_size)
{
    size_t bit = index * packed->width;
    uint64_t word = 0;
    memcpy(&word, packed->bytes + (bit / 8), load_size);
    return (word >> (bit % 8)) & packed->mask;
}

static uint64_t unpack_near_end(const Packed *packed, size_t index)
{
    size_t left = packed->readable - (index * packed->width / 8);
    return unpack(packed, index, GB_MIN(left, sizeof(uint64_t)));
}

/* For a constant width of up to four bits, where a group fits 32 bits and becomes one vector. */
static inline void unpack_narrow(const uint8_t *restrict bytes, uint32_t *restrict numbers,
                                 size_t count, unsigned width)
{
    for (size_t group = 0; group < count / GROUP; group++) {
        uint32_t word = 0;
        memcpy(&word, bytes + (group * width), width);
        for (unsigned i = 0; i < GROUP; i++)
            numbers[(group * GROUP) + i] = (word >> (i * width)) & ((1U << width) - 1);
    }
}

/* Unpacks the whole groups if the width has a loop that vectorises; returns how many numbers. */
GB_VECTORISED static size_t unpack_aligned(const uint8_t *restrict bytes,
                                           uint32_t *restrict numbers, size_t count, unsigned width)
{
    switch (width) {
    case 1:
        unpack_narrow(bytes, numbers, count, 1);
        break;
    case 2:
        unpack_narrow(bytes, numbers, count, 2);
        break;
    case 4:
        unpack_narrow(bytes, numbers, count, 4);
        break;
    case 8:
        for (size_t i = 0; i < count; i++)
            numbers[i] = bytes[i];
        break;
    case 16:
        for (size_t i = 0; i < count; i++) {
            uint16_t number = 0;
            memcpy(&number, bytes + (i * sizeof(number)), sizeof(number));
            numbers[i] = number;
        }
        break;
    default:
        return 0;
    }
    return count / GROUP * GROUP;
}

void bits_unpack32(GbCursor *cursor, uint32_t *numbers, size_t count, unsigned width)
{
    Packed packed;
    if (width > 32)
        cursor_fail(cursor);
    if (!take_packed(cursor, count, width, &packed))
        return;

    size_t i = unpack_aligned(packed.bytes, numbers, count, width);
    for (; i < packed.whole_words; i++)
        numbers[i] = (uint32_t)unpack(&packed, i, sizeof(uint64_t));
    for (; i < count; i++)
        numbers[i] = (uint32_t)unpack_near_end(&packed, i);
}

void bits_unpack64(GbCursor *cursor, uint64_t *numbers, size_t count, unsigned width)
{
    Packed packed;
    if (width > GB_BITS_MAX_UNALIGNED && width != 64)
        cursor_fail(cursor);
    if (!take_packed(cursor, count, width, &packed))
        return;

    size_t i = 0;
    for (; i < packed.whole_words; i++)
        numbers[i] = unpack(&packed, i, sizeof(uint64_t));
    for (; i < count; i++)
        numbers[i] = unpack_near_end(&packed, i);
}
