#include "segment/schema.h"

#include <inttypes.h>
#include <unicode/ucasemap.h>

#include "common/json_text.h"
#include "event/path.h"

enum {
    /* Folding the case of UTF-8 makes it at most this many times longer. */
    MAX_FOLDING_GROWTH = 3,
};

static const struct {
    const char *name;
    const char *suffix; /* of the column's name, where it does not hold the values themselves */
    GbParquetAnnotation annotation;
} kinds[GB_COLUMN_KIND_COUNT] = {
    [GB_COLUMN_INTEGER] = {"integer", "", GB_PARQUET_UNANNOTATED},
    [GB_COLUMN_DOUBLE] = {"double", "", GB_PARQUET_UNANNOTATED},
    [GB_COLUMN_BOOLEAN] = {"boolean", "", GB_PARQUET_UNANNOTATED},
    [GB_COLUMN_STRING] = {"string", "", GB_PARQUET_STRING},
    [GB_COLUMN_JSON] = {"json", "", GB_PARQUET_JSON},
    [GB_COLUMN_TIME_STYLE] = {"time_style", ":style", GB_PARQUET_UNANNOTATED},
};

typedef struct {
    GbArena *arena;
    UCaseMap *case_map;
    GbInternTable taken; /* folded, as many readers ignore case */
} Names;

static bool take_name(Names *names, const char *name)
{
    int32_t room = (int32_t)strlen(name) * MAX_FOLDING_GROWTH;
    char *folded = arena_alloc(names->arena, (size_t)room, 1);
    UErrorCode status = U_ZERO_ERROR;
    int32_t length = ucasemap_utf8FoldCase(names->case_map, folded, room, name, -1, &status);

    size_t count = names->taken.strings.count;
    return intern_add(&names->taken, (GbBytes){folded, (size_t)length}) == count;
}

static const char *unique_name(Names *names, const char *stem, const char *suffix)
{
    const char *name = arena_printf(names->arena, "%s%s", stem, suffix);
    for (unsigned number = 2; !take_name(names, name); number++)
        name = arena_printf(names->arena, "%s_%u%s", stem, number, suffix);
    return name;
}

static const char *dotted_name(GbArena *arena, GbBytes path)
{
    GbBuffer name = {.arena = arena};
    for (GbBytes key; path_next_key(arena, &path, &key);) {
        buffer_append_bytes(&name, key.length ? key : bytes_of("_"));
        if (path.length > 0)
            buffer_put_u8(&name, '.');
    }
    return buffer_string(&name);
}

static void name_own_columns(Names *names, const GbSegmentIndex *index, GbParquetColumn *columns)
{
    columns[GB_CHUNK_EVENT_TIME].name = unique_name(names, "event_time", "");
    columns[GB_CHUNK_EVENT_TIME].annotation = GB_PARQUET_TIMESTAMP;
    columns[GB_CHUNK_EVENT_ID].name = unique_name(names, "event_id", "");
    columns[GB_CHUNK_INGEST_TIME].name = unique_name(names, "ingest_time", "");
    columns[GB_CHUNK_INGEST_TIME].annotation = GB_PARQUET_TIMESTAMP;

    const char *residual = unique_name(names, "residual", "");
    for (size_t chunk = layout_keys_chunk(index); chunk < index->chunk_count; chunk++) {
        columns[chunk].name = residual;
        columns[chunk].annotation = GB_PARQUET_STRING;
    }
}

const char *schema_kind_name(GbColumnKind kind)
{
    return kinds[kind].name;
}

GbParquetColumn *schema_columns(GbArena *arena, const GbSegmentIndex *index)
{
    const GbChunkShape *shapes = layout_chunk_shapes(arena, index);
    GbParquetColumn *columns = ARENA_ARRAY(arena, GbParquetColumn, index->chunk_count);
    for (size_t i = 0; i < index->chunk_count; i++)
        columns[i] = (GbParquetColumn){.type = shapes[i].type, .repetition = shapes[i].repetition};

    UErrorCode status = U_ZERO_ERROR;
    Names names = {arena, ucasemap_open("", 0, &status), {.arena = arena, .borrows = true}};
    name_own_columns(&names, index, columns);

    for (size_t i = 0; i < index->column_count; i++) {
        const GbColumn *column = &index->columns[i];
        GbParquetColumn *described = &columns[column->chunk];
        described->name =
            unique_name(&names, dotted_name(arena, column->path), kinds[column->kind].suffix);
        described->annotation = kinds[column->kind].annotation;

        if (column->has_scales)
            described[1].name = unique_name(&names, described->name, ":scale");
    }

    ucasemap_close(names.case_map);
    return columns;
}

static void append_column_json(GbBuffer *out, const GbColumn *column,
                               const GbParquetColumn *described)
{
    json_append_string(out, bytes_of(described->name));
    buffer_append_string(out, ": {\"path\": ");
    json_append_string(out, column->path);
    buffer_printf(out, ", \"kind\": \"%s\"", kinds[column->kind].name);

    if (column->kind == GB_COLUMN_DOUBLE)
        buffer_printf(out, ", \"least_scale\": %d", column->least_scale);
    if (column->has_scales) {
        buffer_append_string(out, ", \"scales\": ");
        json_append_string(out, bytes_of(described[1].name));
    }
    buffer_put_u8(out, '}');
}

static const char *columns_json(GbArena *arena, const GbSegmentIndex *index,
                                const GbParquetColumn *columns)
{
    GbBuffer out = {.arena = arena};
    buffer_put_u8(&out, '{');
    for (size_t i = 0; i < index->column_count; i++) {
        if (i > 0)
            buffer_append_string(&out, ", ");
        append_column_json(&out, &index->columns[i], &columns[index->columns[i].chunk]);
    }
    buffer_put_u8(&out, '}');
    return buffer_string(&out);
}

static const char *extent_json(GbArena *arena, GbExtent extent)
{
    return arena_printf(
        arena, "{\"offset\": %" PRIu64 ", \"length\": %" PRIu64 ", \"xxh3\": \"%016" PRIx64 "\"}",
        extent.offset, extent.length, extent.checksum);
}

GbParquetFooter schema_describe(GbArena *arena, const GbSegmentPlan *plan, GbExtent index)
{
    const GbSegmentIdentity *identity = &plan->options->identity;
    GbParquetColumn *columns = schema_columns(arena, plan->index);
    for (size_t i = 0; i < plan->index->column_count; i++) {
        columns[plan->index->columns[i].chunk].field_id =
            plan->options->field_ids[plan->column_fields[i]];
    }

    const GbParquetProperty properties[] = {
        {"gobble.format", arena_printf(arena, "%d", GB_SEGMENT_FORMAT)},
        {"gobble.tenant", identity->tenant},
        {"gobble.dataset", identity->dataset},
        {"gobble.segment_id", arena_printf(arena, "%" PRId64, identity->segment_id)},
        {"gobble.policy_version", arena_printf(arena, "%" PRId64, identity->policy_version)},
        {"gobble.columns", columns_json(arena, plan->index, columns)},
        {"gobble.index", extent_json(arena, index)},
        {"gobble.partition", plan->options->partition}, /* last, as it may be left out */
    };
    void *kept = arena_alloc(arena, 1, sizeof(properties));

    return (GbParquetFooter){
        .columns = columns,
        .column_count = plan->index->chunk_count,
        .row_group_count = plan->index->block_count,
        .properties = memcpy(kept, properties, sizeof(properties)),
        .property_count = COUNT_OF(properties) - (plan->options->partition == NULL),
        .created_by = "polygobble version " GOBBLE_VERSION,
    };
}
