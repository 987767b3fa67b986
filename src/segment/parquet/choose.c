#include "segment/parquet/choose.h"

#include "segment/parquet/delta.h"
#include "segment/parquet/values.h"

enum {
    /* How much text is compressed both ways, to see which suits it. */
    TRIAL_BYTES = 8 * 1024,
    /* About what an integer adds to a sorted and compressed dictionary. */
    INTEGER_ENTRY_BYTES = 1,
    /* With this many values an entry, a reader gains more from a dictionary than its size can cost.
     */
    WELL_SHARED = 64,
};

static GbParquetValues trial_sample(GbParquetValues texts)
{
    size_t count = 0;
    for (size_t size = 0; count < texts.count && size < TRIAL_BYTES; count++)
        size += texts.texts[count].length + 1;
    return parquet_slice(texts, 0, count);
}

static size_t trial_size(GbArena *arena, GbParquetValues sample, GbParquetEncoding encoding,
                         GbCompression compression)
{
    GbBuffer content = {.arena = arena};
    parquet_values_encode(&content, &content, sample, encoding);

    GbBuffer frame = {.arena = arena};
    GbBytes part = buffer_bytes(&content);
    compress_parts(&frame, &part, 1, compression);
    return frame.length;
}

/* Whether a quick way with the texts does as well as writing them plain and searching widely. */
static bool quick_way_wins(GbArena *arena, GbParquetValues texts, GbParquetEncoding encoding,
                           GbMatching matching, GbCompression thorough)
{
    GbParquetValues sample = trial_sample(texts);
    return sample.count < texts.count &&
           trial_size(arena, sample, encoding, (GbCompression){.matching = matching}) <=
               trial_size(arena, sample, GB_PARQUET_PLAIN, thorough);
}

static bool dictionary_pays(GbParquetValues values, const GbDictionary *dictionary)
{
    GbParquetValues entries = dictionary->entries;
    if (entries.count == 1 || entries.count * WELL_SHARED <= values.count)
        return true;
    if (values.type == GB_PARQUET_INT64) {
        return dictionary_code_cost(dictionary).size + (entries.count * INTEGER_ENTRY_BYTES) <
               delta_estimate(values.numbers, values.count);
    }
    return parquet_values_size(entries) * 2 <= parquet_values_size(values);
}

static GbCompression choose_for_entries(GbArena *arena, GbParquetValues entries, int level)
{
    GbCompression compression = {GB_MATCH_ANY, level};
    if (entries.type == GB_PARQUET_INT64 ||
        (entries.type == GB_PARQUET_BYTE_ARRAY &&
         quick_way_wins(arena, entries, GB_PARQUET_PLAIN, GB_MATCH_NEIGHBOURS, compression)))
        compression.matching = GB_MATCH_NEIGHBOURS;
    return compression;
}

static bool choose_dictionary(GbArena *arena, GbParquetValues values, bool is_needed, int level,
                              GbEncodingChoice *choice)
{
    GbDictionary dictionary;
    if (values.type == GB_PARQUET_BOOLEAN || values.count == 0 ||
        !dictionary_build(arena, values, !is_needed, &dictionary))
        return false;

    if (!is_needed && !dictionary_pays(values, &dictionary))
        return false;

    dictionary_arrange(arena, &dictionary);
    GbCodeCost codes = dictionary_code_cost(&dictionary);
    *choice = (GbEncodingChoice){
        .encoding = GB_PARQUET_RLE_DICTIONARY,
        .compression.matching = GB_MATCH_RUNS,
        .content_size = values.count * codes.width / 8,
        .dictionary = dictionary,
        .dictionary_compression = choose_for_entries(arena, dictionary.entries, level),
        .code_width = codes.width,
    };
    return true;
}

GbEncodingChoice choose_encoding(GbArena *arena, GbParquetValues values, bool needs_dictionary,
                                 int level)
{
    GbEncodingChoice choice = {.encoding = GB_PARQUET_PLAIN, .compression = {GB_MATCH_ANY, level}};
    if (choose_dictionary(arena, values, needs_dictionary, level, &choice))
        return choice;

    choice.content_size = parquet_values_size(values);
    if (values.type == GB_PARQUET_INT64 && values.count > 0) {
        choice.encoding = GB_PARQUET_DELTA_BINARY_PACKED;
        choice.compression.matching = GB_MATCH_RUNS;
        choice.content_size = delta_estimate(values.numbers, values.count);
    } else if (values.type == GB_PARQUET_BYTE_ARRAY) {
        /* Prose stays plain, where a length joins the match of the words after it. */
        choice.compression.matching = GB_MATCH_PHRASES;
        if (quick_way_wins(arena, values, GB_PARQUET_DELTA_LENGTH_BYTE_ARRAY, GB_MATCH_RUNS,
                           choice.compression)) {
            choice.encoding = GB_PARQUET_DELTA_LENGTH_BYTE_ARRAY;
            choice.compression.matching = GB_MATCH_RUNS;
        }
    }
    return choice;
}
