/* Parquet with the SQL columns as they are. It holds one row group at a time, and never seeks. */
#include <stdlib.h>

#include "cli/commands/export/format.h"
#include "common/limits.h"
#include "event/datetime.h"
#include "segment/parquet/footer.h"

#define ROW_GROUP_BYTES (64 * GB_MIB)

enum {
    ROW_GROUP_ROWS = 122880,
    COMPRESSION_LEVEL = 3,
};

/* A column of the row group under way. */
typedef struct {
    GB_ARRAY(uint32_t) starts; /* of each row's value, of which a NULL has none */
    GB_ARRAY(int64_t) numbers;
    GB_ARRAY(GbBytes) texts;
} Cells;

typedef struct {
    GbParquetColumn *columns;
    GB_ARRAY(GbWrittenChunk) chunks;
    GbArena *chunk_arena;

    GbArena *group_arena;
    Cells *cells;
    size_t row_count;
    size_t size;
} Writer;

static GbParquetColumn column_for(const char *name, GbSqlType type)
{
    GbParquetColumn column = {.name = name, .repetition = GB_PARQUET_OPTIONAL};
    switch (type) {
    case GB_SQL_BOOLEAN:
        column.type = GB_PARQUET_BOOLEAN;
        break;
    case GB_SQL_BIGINT:
        column.type = GB_PARQUET_INT64;
        break;
    case GB_SQL_DOUBLE:
        column.type = GB_PARQUET_DOUBLE;
        break;
    case GB_SQL_TIMESTAMPTZ:
        column.type = GB_PARQUET_INT64;
        column.annotation = GB_PARQUET_TIMESTAMP;
        break;
    default:
        column.type = GB_PARQUET_BYTE_ARRAY;
        column.annotation = type == GB_SQL_JSONB ? GB_PARQUET_JSON : GB_PARQUET_STRING;
    }
    return column;
}

static void begin_group(Writer *writer, size_t column_count)
{
    arena_reset(writer->group_arena);
    writer->cells = ARENA_ARRAY(writer->group_arena, Cells, column_count);
    for (size_t i = 0; i < column_count; i++)
        ARRAY_PUSH(writer->group_arena, &writer->cells[i].starts, 0);
    writer->row_count = 0;
    writer->size = 0;
}

static void begin(GbExport *export)
{
    Writer *writer = ARENA_NEW(export->arena, Writer);
    writer->chunk_arena = arena_create();
    writer->group_arena = arena_create();
    writer->columns = ARENA_ARRAY(export->arena, GbParquetColumn, export->column_count);
    for (size_t i = 0; i < export->column_count; i++)
        writer->columns[i] = column_for(export->headings[i].name, export->types[i]);

    export->state = writer;
    begin_group(writer, export->column_count);
    parquet_begin_file(&export->pending);
}

static bool write_chunk(GbExport *export, size_t column, GbError *error)
{
    Writer *writer = export->state;
    const Cells *cells = &writer->cells[column];
    GbChunkContent content = {
        .repetition = GB_PARQUET_OPTIONAL,
        .row_count = writer->row_count,
        .starts = cells->starts.items,
        .values = {writer->columns[column].type, cells->starts.items[writer->row_count],
                   .numbers = cells->numbers.items},
        .compression_level = COMPRESSION_LEVEL,
    };
    if (content.values.type == GB_PARQUET_BYTE_ARRAY)
        content.values.texts = cells->texts.items;

    GbWrittenChunk chunk;
    arena_reset(writer->chunk_arena);
    if (!chunk_write(writer->chunk_arena, &export->pending, &content, &chunk, error))
        return false;

    chunk.offset += export->written;
    ARRAY_PUSH(export->arena, &writer->chunks, chunk);
    return true;
}

static bool write_group(GbExport *export, GbError *error)
{
    for (size_t i = 0; i < export->column_count; i++) {
        if (!write_chunk(export, i, error))
            return false;
    }
    begin_group(export->state, export->column_count);
    return true;
}

static bool read_number(GbSqlType type, const char *cell, int64_t *number, GbError *error)
{
    GbDateTime datetime;
    if (type == GB_SQL_BOOLEAN)
        *number = cell[0] == 't';
    else if (type == GB_SQL_BIGINT)
        *number = strtoll(cell, NULL, 10);
    else if (type == GB_SQL_DOUBLE)
        *number = parquet_double_bits(strtod(cell, NULL));
    else if (datetime_parse(bytes_of(cell), &datetime))
        *number = datetime.time;
    else
        return error_set(error, GB_ERROR_INTERNAL, "cannot read the time %s", cell);
    return true;
}

static bool add_value(GbExport *export, size_t column, const char *cell, GbError *error)
{
    Writer *writer = export->state;
    GbArena *arena = writer->group_arena;
    Cells *cells = &writer->cells[column];
    writer->size += parquet_value_size(writer->columns[column].type);

    if (writer->columns[column].type == GB_PARQUET_BYTE_ARRAY) {
        GbBytes text = arena_copy(arena, bytes_of(cell));
        ARRAY_PUSH(arena, &cells->texts, text);
        writer->size += text.length;
        return true;
    }

    int64_t number = 0;
    if (!read_number(export->types[column], cell, &number, error))
        return false;
    ARRAY_PUSH(arena, &cells->numbers, number);
    return true;
}

static bool add_row(GbExport *export, const char *const *row, GbError *error)
{
    Writer *writer = export->state;
    for (size_t i = 0; i < export->column_count; i++) {
        if (row[i] && !add_value(export, i, row[i], error))
            return false;

        Cells *cells = &writer->cells[i];
        ARRAY_PUSH(writer->group_arena, &cells->starts,
                   (uint32_t)(cells->numbers.count + cells->texts.count));
    }

    writer->row_count++;
    writer->size += export->column_count * sizeof(uint32_t);
    bool is_full = writer->row_count == ROW_GROUP_ROWS || writer->size >= ROW_GROUP_BYTES;
    return !is_full || write_group(export, error);
}

static bool finish(GbExport *export, GbError *error)
{
    const Writer *writer = export->state;
    if (writer->row_count > 0 && !write_group(export, error))
        return false;

    GbParquetFooter footer = {
        .columns = writer->columns,
        .column_count = export->column_count,
        .chunks = writer->chunks.items,
        .row_group_count = writer->chunks.count / export->column_count,
        .created_by = "polygobble version " GOBBLE_VERSION,
    };
    parquet_end_file(&export->pending, &footer);
    return true;
}

static void close_writer(GbExport *export)
{
    Writer *writer = export->state;
    arena_destroy(writer->chunk_arena);
    arena_destroy(writer->group_arena);
}

const GbExportFormat parquet_export = {
    .name = "parquet",
    .is_binary = true,
    .begin = begin,
    .add_row = add_row,
    .finish = finish,
    .close = close_writer,
};
