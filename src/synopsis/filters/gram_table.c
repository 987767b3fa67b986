#include "synopsis/filters/gram_table.h"

#include <math.h>

#include "synopsis/bits.h"
#include "synopsis/filters/fold.h"

enum {
    PAGE_CONTENT_BITS = 8 * (1024 - GB_PAGE_CHECKSUM_SIZE),
    WORD_BITS = GB_GRAM_BAND_ROWS,
    MAX_ROWS = 1 << 27,
    /* So small a table is worth having whatever the size of the text. */
    FREE_BYTES = 256,
    SAMPLED_BLOCKS = 2,
};

/* A table under way: the blocks' filters, one after another. */
typedef struct {
    size_t gram_length;
    size_t row_count; /* a multiple of WORD_BITS; 0 for no table */
    uint64_t *words;
} Filters;

static void add_grams(uint64_t *words, size_t row_count, size_t gram_length, GbBytes folded)
{
    for (size_t i = 0; i + gram_length <= folded.length; i++) {
        GbGramPlace place = gram_place(folded.data + i, gram_length, row_count);
        words[place.band] |= (UINT64_C(1) << place.rows[0]) | (UINT64_C(1) << place.rows[1]);
    }
}

static uint64_t *filter_at(const Filters *filters, size_t place)
{
    return filters->words + (place * filters->row_count / WORD_BITS);
}

/* Fills the filter at `place` of each table with whatever ->> makes of the block's values. */
static void add_block(const GbFieldBuild *field, size_t block, const Filters *tables, size_t place)
{
    GbPivotField slice = pivot_block_slice(field->pivot, field->leaves, block);
    GbBuffer folded = {.arena = field->arena};

    for (size_t i = 0; i < slice.count; i++) {
        if (value_is_inner(slice.values[i])) {
            for (size_t table = 0; table < GB_GRAM_TABLES; table++)
                memset(filter_at(&tables[table], place), 0xff, tables[table].row_count / 8);
            return;
        }

        GbDatum text = value_read(field->arena, slice.values[i], GB_READ_PATH_TEXT);
        if (text.is_null)
            continue;

        folded.length = 0;
        fold_append_text(&folded, text.text);
        buffer_reserve(&folded, sizeof(uint64_t));
        for (const Filters *table = tables; table < tables + GB_GRAM_TABLES; table++) {
            if (table->row_count > 0) {
                add_grams(filter_at(table, place), table->row_count, table->gram_length,
                          buffer_bytes(&folded));
            }
        }
    }
}

static Filters filters_create(GbArena *arena, size_t gram_length, double rows, size_t count)
{
    size_t word_count = (size_t)ceil(fmin(rows, MAX_ROWS) / WORD_BITS);
    return (Filters){
        .gram_length = gram_length,
        .row_count = word_count * WORD_BITS,
        .words = ARENA_ARRAY(arena, uint64_t, word_count *count),
    };
}

/* By linear counting. 0 for a filter that is full, which says nothing. */
static double count_grams(const Filters *filters, size_t place)
{
    const uint64_t *words = filter_at(filters, place);
    double empty = 0;
    for (size_t i = 0; i < filters->row_count / WORD_BITS; i++)
        empty += __builtin_popcountll(~words[i]);

    double rows = (double)filters->row_count;
    return empty > 0 ? rows / 2 * log(rows / empty) : 0;
}

typedef struct {
    double bytes;
    double most_bytes; /* in one block */
    size_t fullest_block;
} TextSize;

static TextSize measure_text(const GbFieldBuild *field)
{
    TextSize size = {0};
    for (size_t block = 0; block < field->pivot->block_count; block++) {
        GbPivotField slice = pivot_block_slice(field->pivot, field->leaves, block);
        size_t bytes = 0;
        for (size_t i = 0; i < slice.count; i++)
            bytes += value_has_text(slice.values[i]) ? slice.values[i].length : sizeof(int64_t);

        size.bytes += (double)bytes;
        if ((double)bytes > size.most_bytes) {
            size.most_bytes = (double)bytes;
            size.fullest_block = block;
        }
    }
    return size;
}

/* Sizes the tables by the distinct grams of the fullest block and the middle one. */
static void create_tables(const GbFieldBuild *field, const GbGramTarget *targets, Filters *tables)
{
    size_t block_count = field->pivot->block_count;
    TextSize text = measure_text(field);

    Filters trials[GB_GRAM_TABLES];
    for (size_t i = 0; i < GB_GRAM_TABLES; i++) {
        trials[i] = filters_create(field->arena, targets[i].gram_length, (2 * text.most_bytes) + 1,
                                   SAMPLED_BLOCKS);
    }
    add_block(field, text.fullest_block, trials, 0);
    if (block_count / 2 != text.fullest_block)
        add_block(field, block_count / 2, trials, 1);

    for (size_t i = 0; i < GB_GRAM_TABLES; i++) {
        double grams = fmax(fmax(count_grams(&trials[i], 0), count_grams(&trials[i], 1)), 1);
        double max_bytes = fmax(text.bytes * targets[i].max_share, FREE_BYTES);
        double rows = fmin(grams * targets[i].bits_per_gram, max_bytes * 8 / (double)block_count);

        /* With under a bit for each gram, most rows would have most bits set. */
        tables[i] = filters_create(field->arena, targets[i].gram_length, rows < grams ? 0 : rows,
                                   block_count);
    }
}

/* Sets, in `content`, the bits of the rows from `first_row`, a multiple of WORD_BITS. */
static void slice_rows(const Filters *filters, size_t block_count, size_t first_row, size_t rows,
                       uint8_t *content)
{
    for (size_t block = 0; block < block_count; block++) {
        const uint64_t *words = filter_at(filters, block) + (first_row / WORD_BITS);
        for (size_t row = 0; row < rows; row += WORD_BITS) {
            for (uint64_t word = words[row / WORD_BITS]; word != 0; word &= word - 1)
                bitmap_set(content, ((row + (size_t)__builtin_ctzll(word)) * block_count) + block);
        }
    }
}

static void write_table(const GbFieldBuild *field, const Filters *filters, GbBuffer *section)
{
    size_t block_count = field->pivot->block_count;
    size_t rows_per_page = GB_MAX(PAGE_CONTENT_BITS / block_count / WORD_BITS, 1) * WORD_BITS;
    size_t page_bytes = rows_per_page * block_count / 8;
    uint8_t *content = ARENA_UNSET_ARRAY(field->arena, uint8_t, page_bytes);

    GbPages pages =
        pages_begin(field->object, page_bytes, hash64_mix(field->salt + filters->gram_length));
    for (size_t row = 0; row < filters->row_count; row += rows_per_page) {
        size_t rows = GB_MIN(rows_per_page, filters->row_count - row);
        memset(content, 0, page_bytes);
        slice_rows(filters, block_count, row, rows, content);
        pages_append(&pages, field->object, (GbBytes){(char *)content, rows * block_count / 8});
    }

    pages_encode(section, &pages);
    buffer_put_varint(section, filters->gram_length);
    buffer_put_varint(section, filters->row_count);
    buffer_put_varint(section, rows_per_page);
}

void gram_tables_build(const GbFieldBuild *field, const GbGramTarget targets[GB_GRAM_TABLES],
                       GbBuffer *section)
{
    Filters tables[GB_GRAM_TABLES];
    create_tables(field, targets, tables);

    for (size_t block = 0; block < field->pivot->block_count; block++)
        add_block(field, block, tables, block);
    for (size_t i = 0; i < GB_GRAM_TABLES; i++) {
        if (tables[i].row_count > 0)
            write_table(field, &tables[i], section);
    }
}

GbGramTable gram_table_decode(GbCursor *section, uint64_t base)
{
    GbGramTable table = {.pages = pages_decode(section, base)};
    table.gram_length = cursor_below(section, sizeof(uint64_t) + 1);
    table.row_count = cursor_below(section, MAX_ROWS + 1);
    table.rows_per_page = cursor_varint(section);
    if (table.gram_length == 0 || table.row_count == 0 || table.rows_per_page == 0 ||
        table.rows_per_page % GB_GRAM_BAND_ROWS != 0)
        cursor_fail(section);
    return table;
}
