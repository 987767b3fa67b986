#include "segment/parquet/choose.h"

#include "segment/parquet/compress.h"
#include "segment/parquet/delta.h"
#include "segment/parquet/values.h"

enum {
    /* How much text is compressed both ways, to see which suits it. */
    TRIAL_BYTES = 8 * 1024,
    /* About what an integer takes in a sorted and compressed dictionary. */
    INTEGER_ENTRY_BYTES = 2,
};

static GbParquetValues trial_sample(GbParquetValues texts)
{
    size_t count = 0;
    for (size_t size = 0; count < texts.count && size < TRIAL_BYTES; count++)
        size += texts.texts[count].length + 1;
    return parquet_slice(texts, 0, count);
}

static size_t trial_size(GbArena *arena, GbParquetValues sample, GbParquetEncoding encoding,
                         int level)
{
    GbBuffer content = {.arena = arena};
    parquet_values_encode(&content, sample, encoding);

    GbBuffer frame = {.arena = arena};
    GbBytes part = buffer_bytes(&content);
    compress_parts(&frame, &part, 1, level);
    return frame.length;
}

/* Whether the texts, in this encoding, are no larger without matches than plain with them. */
static bool looks_random(GbArena *arena, GbParquetValues texts, GbParquetEncoding encoding,
                         int level)
{
    GbParquetValues sample = trial_sample(texts);
    if (sample.count == texts.count)
        return false;

    return trial_size(arena, sample, encoding, GB_COMPRESS_ENTROPY_ONLY) <=
           trial_size(arena, sample, GB_PARQUET_PLAIN, level);
}

static bool dictionary_pays(GbParquetValues values, GbParquetValues entries, GbCodeCost codes)
{
    if (values.type == GB_PARQUET_INT64) {
        return codes.size + (entries.count * INTEGER_ENTRY_BYTES) <
               delta_estimate(values.numbers, values.count);
    }
    return parquet_values_size(entries) * 2 <= parquet_values_size(values);
}

static bool choose_dictionary(GbArena *arena, GbParquetValues values, bool is_needed, int level,
                              GbEncodingChoice *choice)
{
    GbDictionary dictionary;
    if (values.type == GB_PARQUET_BOOLEAN || values.count == 0 ||
        !dictionary_build(arena, values, !is_needed, &dictionary))
        return false;

    dictionary_arrange(arena, &dictionary);
    GbCodeCost codes = dictionary_code_cost(&dictionary);
    bool is_constant = dictionary.entries.count == 1;
    if (!is_needed && !is_constant && !dictionary_pays(values, dictionary.entries, codes))
        return false;

    bool is_random = values.type == GB_PARQUET_BYTE_ARRAY &&
                     looks_random(arena, dictionary.entries, GB_PARQUET_PLAIN, level);
    *choice = (GbEncodingChoice){
        .encoding = GB_PARQUET_RLE_DICTIONARY,
        .level = GB_COMPRESS_ENTROPY_ONLY,
        .content_size = values.count * codes.width / 8,
        .dictionary = dictionary,
        .dictionary_level = is_random ? GB_COMPRESS_ENTROPY_ONLY : level,
        .code_width = codes.width,
    };
    return true;
}

GbEncodingChoice choose_encoding(GbArena *arena, GbParquetValues values, bool needs_dictionary,
                                 int level)
{
    GbEncodingChoice choice = {.encoding = GB_PARQUET_PLAIN, .level = level};
    if (choose_dictionary(arena, values, needs_dictionary, level, &choice))
        return choice;

    choice.content_size = parquet_values_size(values);
    if (values.type == GB_PARQUET_INT64 && values.count > 0) {
        choice.encoding = GB_PARQUET_DELTA_BINARY_PACKED;
        choice.level = GB_COMPRESS_ENTROPY_ONLY;
        choice.content_size = delta_estimate(values.numbers, values.count);
    } else if (values.type == GB_PARQUET_BYTE_ARRAY &&
               looks_random(arena, values, GB_PARQUET_DELTA_LENGTH_BYTE_ARRAY, level)) {
        /* Other text stays plain, where a length joins the match of the words after it. */
        choice.encoding = GB_PARQUET_DELTA_LENGTH_BYTE_ARRAY;
        choice.level = GB_COMPRESS_ENTROPY_ONLY;
    }
    return choice;
}
