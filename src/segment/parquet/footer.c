#include "segment/parquet/footer.h"

#include "segment/parquet/thrift.h"

#define MAGIC "PAR1"
#define MAP_ENTRY_NAME "key_value"

/* The field numbers of parquet.thrift, by struct. */
enum {
    FILE_VERSION = 1,
    FILE_SCHEMA = 2,
    FILE_NUM_ROWS = 3,
    FILE_ROW_GROUPS = 4,
    FILE_KEY_VALUE_METADATA = 5,
    FILE_CREATED_BY = 6,
    FILE_COLUMN_ORDERS = 7,

    ELEMENT_TYPE = 1,
    ELEMENT_REPETITION = 3,
    ELEMENT_NAME = 4,
    ELEMENT_NUM_CHILDREN = 5,
    ELEMENT_CONVERTED_TYPE = 6,
    ELEMENT_FIELD_ID = 9,
    ELEMENT_LOGICAL_TYPE = 10,

    LOGICAL_STRING = 1,
    LOGICAL_MAP = 2,
    LOGICAL_TIMESTAMP = 8,
    LOGICAL_JSON = 12,

    TIMESTAMP_IS_UTC = 1,
    TIMESTAMP_UNIT = 2,
    UNIT_MICROS = 2,

    GROUP_COLUMNS = 1,
    GROUP_TOTAL_BYTE_SIZE = 2,
    GROUP_NUM_ROWS = 3,

    CHUNK_FILE_OFFSET = 2,
    CHUNK_META_DATA = 3,

    META_TYPE = 1,
    META_ENCODINGS = 2,
    META_PATH_IN_SCHEMA = 3,
    META_CODEC = 4,
    META_NUM_VALUES = 5,
    META_UNCOMPRESSED_SIZE = 6,
    META_COMPRESSED_SIZE = 7,
    META_DATA_PAGE_OFFSET = 9,
    META_DICTIONARY_PAGE_OFFSET = 11,
    META_STATISTICS = 12,

    STATISTICS_NULL_COUNT = 3,
    STATISTICS_MAX_VALUE = 5,
    STATISTICS_MIN_VALUE = 6,

    PROPERTY_KEY = 1,
    PROPERTY_VALUE = 2,

    ORDER_TYPE_DEFINED = 1,
};

/* Values of its enums. */
enum {
    CONVERTED_UTF8 = 0,
    CONVERTED_MAP = 1,
    CONVERTED_TIMESTAMP_MICROS = 10,
    CONVERTED_JSON = 19,

    CODEC_ZSTD = 6,
    FORMAT_VERSION = 2,
};

static const struct {
    int32_t converted;
    int logical;
} annotations[] = {
    [GB_PARQUET_STRING] = {CONVERTED_UTF8, LOGICAL_STRING},
    [GB_PARQUET_JSON] = {CONVERTED_JSON, LOGICAL_JSON},
    [GB_PARQUET_TIMESTAMP] = {CONVERTED_TIMESTAMP_MICROS, LOGICAL_TIMESTAMP},
};

static void put_empty_struct(GbThrift *parent, int field)
{
    GbThrift empty = thrift_begin_struct(parent, field);
    thrift_end_struct(&empty);
}

static void put_logical_type(GbThrift *element, int type)
{
    GbThrift choice = thrift_begin_struct(element, ELEMENT_LOGICAL_TYPE);
    GbThrift details = thrift_begin_struct(&choice, type);
    if (type == LOGICAL_TIMESTAMP) {
        thrift_put_bool(&details, TIMESTAMP_IS_UTC, true);
        GbThrift unit = thrift_begin_struct(&details, TIMESTAMP_UNIT);
        put_empty_struct(&unit, UNIT_MICROS);
        thrift_end_struct(&unit);
    }
    thrift_end_struct(&details);
    thrift_end_struct(&choice);
}

static bool is_in_map(const GbParquetColumn *column)
{
    return column->repetition == GB_PARQUET_REPEATED;
}

static bool is_map_value(const GbParquetFooter *footer, size_t column)
{
    return is_in_map(&footer->columns[column]) && column > 0 &&
           strcmp(footer->columns[column - 1].name, footer->columns[column].name) == 0;
}

static const char *leaf_name(const GbParquetFooter *footer, size_t column)
{
    if (!is_in_map(&footer->columns[column]))
        return footer->columns[column].name;
    return is_map_value(footer, column) ? "value" : "key";
}

static void put_leaf_element(GbBuffer *out, const GbParquetColumn *column, const char *name)
{
    GbParquetRepetition repetition = is_in_map(column) ? GB_PARQUET_REQUIRED : column->repetition;
    bool is_annotated = column->annotation != GB_PARQUET_UNANNOTATED;

    GbThrift element = {.out = out};
    thrift_put_i32(&element, ELEMENT_TYPE, (int32_t)column->type);
    thrift_put_i32(&element, ELEMENT_REPETITION, (int32_t)repetition);
    thrift_put_binary(&element, ELEMENT_NAME, bytes_of(name));
    if (is_annotated)
        thrift_put_i32(&element, ELEMENT_CONVERTED_TYPE, annotations[column->annotation].converted);
    if (column->field_id != 0)
        thrift_put_i32(&element, ELEMENT_FIELD_ID, column->field_id);
    if (is_annotated)
        put_logical_type(&element, annotations[column->annotation].logical);
    thrift_end_struct(&element);
}

static GbThrift begin_group_element(GbBuffer *out, const char *name, GbParquetRepetition repetition,
                                    size_t child_count)
{
    GbThrift element = {.out = out};
    thrift_put_i32(&element, ELEMENT_REPETITION, (int32_t)repetition);
    thrift_put_binary(&element, ELEMENT_NAME, bytes_of(name));
    thrift_put_i32(&element, ELEMENT_NUM_CHILDREN, (int32_t)child_count);
    return element;
}

static void put_map_elements(GbBuffer *out, const char *name)
{
    GbThrift map = begin_group_element(out, name, GB_PARQUET_REQUIRED, 1);
    thrift_put_i32(&map, ELEMENT_CONVERTED_TYPE, CONVERTED_MAP);
    put_logical_type(&map, LOGICAL_MAP);
    thrift_end_struct(&map);

    GbThrift entry = begin_group_element(out, MAP_ENTRY_NAME, GB_PARQUET_REPEATED, 2);
    thrift_end_struct(&entry);
}

/* The schema is a tree, written depth first. */
static void put_schema(GbThrift *file, const GbParquetFooter *footer)
{
    size_t map_count = 0;
    for (size_t i = 0; i < footer->column_count; i++)
        map_count += is_map_value(footer, i);
    thrift_begin_list(file, FILE_SCHEMA, GB_THRIFT_STRUCT,
                      1 + footer->column_count + (2 * map_count));

    GbThrift root = begin_group_element(file->out, "schema", GB_PARQUET_REQUIRED,
                                        footer->column_count - map_count);
    thrift_end_struct(&root);

    for (size_t i = 0; i < footer->column_count; i++) {
        const GbParquetColumn *column = &footer->columns[i];
        if (is_in_map(column) && !is_map_value(footer, i))
            put_map_elements(file->out, column->name);
        put_leaf_element(file->out, column, leaf_name(footer, i));
    }
}

static void put_encodings(GbThrift *meta, const GbWrittenChunk *chunk)
{
    bool has_dictionary = chunk->encoding == GB_PARQUET_RLE_DICTIONARY;
    thrift_begin_list(meta, META_ENCODINGS, GB_THRIFT_I32, has_dictionary ? 3 : 2);
    if (has_dictionary)
        buffer_put_signed(meta->out, GB_PARQUET_PLAIN);
    buffer_put_signed(meta->out, GB_PARQUET_RLE);
    buffer_put_signed(meta->out, chunk->encoding);
}

static void put_path(GbThrift *meta, const GbParquetFooter *footer, size_t column)
{
    bool is_nested = is_in_map(&footer->columns[column]);
    thrift_begin_list(meta, META_PATH_IN_SCHEMA, GB_THRIFT_BINARY, is_nested ? 3 : 1);
    if (is_nested) {
        buffer_put_sized(meta->out, bytes_of(footer->columns[column].name));
        buffer_put_sized(meta->out, bytes_of(MAP_ENTRY_NAME));
    }
    buffer_put_sized(meta->out, bytes_of(leaf_name(footer, column)));
}

static void put_bound(GbThrift *statistics, int field, const GbParquetBound *bound)
{
    thrift_put_binary(statistics, field, (GbBytes){bound->bytes, bound->length});
}

static void put_statistics(GbThrift *meta, const GbWrittenChunk *chunk)
{
    GbThrift statistics = thrift_begin_struct(meta, META_STATISTICS);
    thrift_put_i64(&statistics, STATISTICS_NULL_COUNT,
                   (int64_t)(chunk->slot_count - chunk->shape.value_count));
    if (chunk->bounds.is_known) {
        put_bound(&statistics, STATISTICS_MAX_VALUE, &chunk->bounds.max);
        put_bound(&statistics, STATISTICS_MIN_VALUE, &chunk->bounds.min);
    }
    thrift_end_struct(&statistics);
}

static void put_chunk(GbBuffer *out, const GbParquetFooter *footer, size_t column,
                      const GbWrittenChunk *chunk)
{
    GbThrift outer = {.out = out};
    thrift_put_i64(&outer, CHUNK_FILE_OFFSET, 0); /* required, but deprecated */

    GbThrift meta = thrift_begin_struct(&outer, CHUNK_META_DATA);
    thrift_put_i32(&meta, META_TYPE, (int32_t)chunk->shape.type);
    put_encodings(&meta, chunk);
    put_path(&meta, footer, column);
    thrift_put_i32(&meta, META_CODEC, CODEC_ZSTD);
    thrift_put_i64(&meta, META_NUM_VALUES, (int64_t)chunk->slot_count);
    thrift_put_i64(&meta, META_UNCOMPRESSED_SIZE, (int64_t)chunk->uncompressed_size);
    thrift_put_i64(&meta, META_COMPRESSED_SIZE, (int64_t)chunk->size);
    thrift_put_i64(&meta, META_DATA_PAGE_OFFSET, (int64_t)(chunk->offset + chunk->dictionary_size));
    if (chunk->dictionary_size > 0)
        thrift_put_i64(&meta, META_DICTIONARY_PAGE_OFFSET, (int64_t)chunk->offset);
    put_statistics(&meta, chunk);

    thrift_end_struct(&meta);
    thrift_end_struct(&outer);
}

static void put_row_group(GbBuffer *out, const GbParquetFooter *footer,
                          const GbWrittenChunk *chunks)
{
    GbThrift group = {.out = out};
    uint64_t size = 0;

    thrift_begin_list(&group, GROUP_COLUMNS, GB_THRIFT_STRUCT, footer->column_count);
    for (size_t i = 0; i < footer->column_count; i++) {
        put_chunk(out, footer, i, &chunks[i]);
        size += chunks[i].uncompressed_size;
    }

    thrift_put_i64(&group, GROUP_TOTAL_BYTE_SIZE, (int64_t)size);
    thrift_put_i64(&group, GROUP_NUM_ROWS, chunks[0].shape.row_count);
    thrift_end_struct(&group);
}

static void put_row_groups(GbThrift *file, const GbParquetFooter *footer)
{
    int64_t row_count = 0;
    for (size_t i = 0; i < footer->row_group_count; i++)
        row_count += footer->chunks[i * footer->column_count].shape.row_count;
    thrift_put_i64(file, FILE_NUM_ROWS, row_count);

    thrift_begin_list(file, FILE_ROW_GROUPS, GB_THRIFT_STRUCT, footer->row_group_count);
    for (size_t i = 0; i < footer->row_group_count; i++)
        put_row_group(file->out, footer, footer->chunks + (i * footer->column_count));
}

static void put_properties(GbThrift *file, const GbParquetFooter *footer)
{
    thrift_begin_list(file, FILE_KEY_VALUE_METADATA, GB_THRIFT_STRUCT, footer->property_count);
    for (size_t i = 0; i < footer->property_count; i++) {
        GbThrift property = {.out = file->out};
        thrift_put_binary(&property, PROPERTY_KEY, bytes_of(footer->properties[i].key));
        thrift_put_binary(&property, PROPERTY_VALUE, bytes_of(footer->properties[i].value));
        thrift_end_struct(&property);
    }
}

/* Without these, readers must ignore the statistics. */
static void put_column_orders(GbThrift *file, size_t column_count)
{
    thrift_begin_list(file, FILE_COLUMN_ORDERS, GB_THRIFT_STRUCT, column_count);
    for (size_t i = 0; i < column_count; i++) {
        GbThrift order = {.out = file->out};
        put_empty_struct(&order, ORDER_TYPE_DEFINED);
        thrift_end_struct(&order);
    }
}

void parquet_begin_file(GbBuffer *out)
{
    buffer_append_string(out, MAGIC);
}

void parquet_end_file(GbBuffer *out, const GbParquetFooter *footer)
{
    size_t start = out->length;

    GbThrift file = {.out = out};
    thrift_put_i32(&file, FILE_VERSION, FORMAT_VERSION);
    put_schema(&file, footer);
    put_row_groups(&file, footer);
    put_properties(&file, footer);
    thrift_put_binary(&file, FILE_CREATED_BY, bytes_of(footer->created_by));
    put_column_orders(&file, footer->column_count);
    thrift_end_struct(&file);

    buffer_put_u32(out, (uint32_t)(out->length - start));
    buffer_append_string(out, MAGIC);
}
