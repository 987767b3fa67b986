#include "segment/parquet/chunk_writer.h"

#include "segment/parquet/choose.h"
#include "segment/parquet/compress.h"
#include "segment/parquet/levels.h"
#include "segment/parquet/page.h"
#include "segment/parquet/rle.h"
#include "segment/parquet/values.h"

/*
 * A reader of a few rows decompresses only their pages, so pages are as small as they can be
 * without growing the chunk much. Values in full need more bytes to draw on than packed ones do.
 */
enum {
    PACKED_PAGE_BYTES = 16 * 1024,
    FULL_PAGE_BYTES = 128 * 1024,
};

/* The parts of a page, in their order. */
enum {
    REPETITION_PART,
    DEFINITION_PART,
    LENGTH_PART,
    VALUE_PART,
    PART_COUNT,
};

typedef struct {
    GbArena *scratch;
    GbBuffer *out;
    const GbChunkContent *content;
    GbEncodingChoice choice;
    GbBuffer parts[PART_COUNT];
    GbBuffer frame;
    GbWrittenChunk *chunk;
} Writer;

/* Compresses and empties the parts. */
static bool finish_page(Writer *writer, GbPage page, GbCompression compression, GbError *error)
{
    GbBytes parts[PART_COUNT];
    size_t size = 0;
    for (size_t i = 0; i < PART_COUNT; i++) {
        parts[i] = buffer_bytes(&writer->parts[i]);
        size += parts[i].length;
        writer->parts[i].length = 0;
    }

    writer->frame.length = 0;
    compress_parts(&writer->frame, parts, PART_COUNT, compression);
    if (GB_MAX(size, writer->frame.length) > INT32_MAX)
        return error_set(error, GB_ERROR_LIMIT, "a Parquet page cannot hold %zu bytes", size);

    size_t start = writer->out->length;
    page.content_size = (uint32_t)size;
    page.frame = buffer_bytes(&writer->frame);
    page_write(writer->out, &page);

    size_t header_size = writer->out->length - start - page.frame.length;
    writer->chunk->uncompressed_size += header_size + size;
    return true;
}

static bool write_dictionary_page(Writer *writer, GbError *error)
{
    GbParquetValues entries = writer->choice.dictionary.entries;
    parquet_values_encode(&writer->parts[LENGTH_PART], &writer->parts[VALUE_PART], entries,
                          GB_PARQUET_PLAIN);

    GbPage page = {
        .is_dictionary = true,
        .encoding = GB_PARQUET_PLAIN,
        .slot_count = (uint32_t)entries.count,
    };
    if (!finish_page(writer, page, writer->choice.dictionary_compression, error))
        return false;

    writer->chunk->dictionary_size = writer->out->length - writer->chunk->offset;
    return true;
}

/* Returns the count of slots. */
static size_t put_levels(Writer *writer, size_t first_row, size_t row_count)
{
    const GbChunkContent *content = writer->content;
    if (content->repetition == GB_PARQUET_REQUIRED)
        return row_count;

    const uint32_t *starts = content->starts ? content->starts + first_row : NULL;
    GbLevels levels = levels_from_rows(writer->scratch, starts, row_count);
    if (content->repetition == GB_PARQUET_REPEATED)
        levels_encode(&writer->parts[REPETITION_PART], levels.continues, levels.slot_count);
    levels_encode(&writer->parts[DEFINITION_PART], levels.defined, levels.slot_count);
    return levels.slot_count;
}

static void put_values(Writer *writer, size_t first, size_t count)
{
    const GbEncodingChoice *choice = &writer->choice;
    GbBuffer *part = &writer->parts[VALUE_PART];

    if (choice->encoding == GB_PARQUET_RLE_DICTIONARY) {
        buffer_put_u8(part, (uint8_t)choice->code_width);
        rle_encode(part, choice->dictionary.codes + first, count, choice->code_width);
    } else {
        GbParquetValues values = parquet_slice(writer->content->values, first, count);
        parquet_values_encode(&writer->parts[LENGTH_PART], part, values, choice->encoding);
    }
}

static bool write_data_page(Writer *writer, size_t first_row, size_t end_row, GbError *error)
{
    const uint32_t *starts = writer->content->starts;
    size_t first = starts ? starts[first_row] : first_row;
    size_t end = starts ? starts[end_row] : end_row;

    size_t slot_count = put_levels(writer, first_row, end_row - first_row);
    put_values(writer, first, end - first);
    writer->chunk->slot_count += slot_count;

    GbPage page = {.encoding = writer->choice.encoding, .slot_count = (uint32_t)slot_count};
    return finish_page(writer, page, writer->choice.compression, error);
}

static uint32_t choose_page_rows(const GbEncodingChoice *choice, size_t row_count)
{
    bool is_packed = choice->encoding == GB_PARQUET_RLE_DICTIONARY ||
                     choice->encoding == GB_PARQUET_DELTA_BINARY_PACKED;
    size_t target = is_packed ? PACKED_PAGE_BYTES : FULL_PAGE_BYTES;
    size_t page_count = GB_MAX((choice->content_size + (target / 2)) / target, 1);
    return (uint32_t)((row_count + page_count - 1) / page_count);
}

static GbWrittenChunk describe_chunk(const Writer *writer)
{
    const GbChunkContent *content = writer->content;
    const GbEncodingChoice *choice = &writer->choice;
    bool has_dictionary = choice->encoding == GB_PARQUET_RLE_DICTIONARY;

    return (GbWrittenChunk){
        .shape.type = content->values.type,
        .shape.repetition = content->repetition,
        .shape.row_count = (uint32_t)content->row_count,
        .shape.value_count = (uint32_t)content->values.count,
        .shape.page_rows = choose_page_rows(choice, content->row_count),
        .encoding = choice->encoding,
        .offset = writer->out->length,
        .bounds = statistics_bounds(has_dictionary ? choice->dictionary.entries : content->values),
    };
}

bool chunk_write(GbArena *scratch, GbBuffer *out, const GbChunkContent *content,
                 GbWrittenChunk *chunk, GbError *error)
{
    Writer writer = {
        .scratch = scratch,
        .out = out,
        .content = content,
        .choice = choose_encoding(scratch, content->values, content->needs_dictionary,
                                  content->compression_level),
        .frame.arena = scratch,
        .chunk = chunk,
    };
    for (size_t i = 0; i < PART_COUNT; i++)
        writer.parts[i].arena = scratch;

    *chunk = describe_chunk(&writer);
    if (chunk->encoding == GB_PARQUET_RLE_DICTIONARY && !write_dictionary_page(&writer, error))
        return false;

    for (size_t row = 0; row < content->row_count; row += chunk->shape.page_rows) {
        size_t end = GB_MIN(row + chunk->shape.page_rows, content->row_count);
        if (!write_data_page(&writer, row, end, error))
            return false;
    }

    chunk->size = out->length - chunk->offset;
    return true;
}
