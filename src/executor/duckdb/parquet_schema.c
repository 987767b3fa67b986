#include "executor/duckdb/parquet_schema.h"

#include <sys/stat.h>

#include "common/disk.h"
#include "common/limits.h"
#include "segment/parquet/thrift.h"

#define MAGIC "PAR1"
/* The schema comes first in a footer. What follows it grows with the file. */
#define MAX_SCHEMA_BYTES (4 * GB_MIB)

/* The numbers of the fields of FileMetaData and SchemaElement, in Parquet's Thrift definition. */
enum {
    FILE_SCHEMA = 2,
    FILE_ROW_COUNT = 3,
    ELEMENT_REPETITION = 3,
    ELEMENT_NAME = 4,
    ELEMENT_MEMBER_COUNT = 5,
    ELEMENT_PRECISION = 8,
};

enum {
    REPEATED = 2,
    MAX_DECIMAL_DIGITS = 38,
};

typedef struct {
    GbBytes name;
    int64_t member_count;
    int64_t precision;
    bool is_repeated;
} Element;

typedef struct {
    size_t group;
    int64_t members_left;
    size_t level; /* in an event, where a list and the repeated group in it are one */
} OpenGroup;

typedef struct {
    GbFileSchema *schema;
    size_t nesting;
    GB_ARRAY(OpenGroup) open;
    size_t column_count;
} Walk;

static bool refuse_footer(GbError *error)
{
    return error_set(error, GB_ERROR_INVALID,
                     "cannot read it as Parquet: its footer is cut off, damaged or encrypted");
}

static Element take_element(GbCursor *cursor)
{
    Element element = {0};
    for (GbThriftField field = {0}; thrift_next_field(cursor, &field);) {
        if (field.number == ELEMENT_NAME)
            element.name = cursor_sized(cursor);
        else if (field.number == ELEMENT_MEMBER_COUNT)
            element.member_count = cursor_signed(cursor);
        else if (field.number == ELEMENT_PRECISION)
            element.precision = cursor_signed(cursor);
        else if (field.number == ELEMENT_REPETITION)
            element.is_repeated = cursor_signed(cursor) == REPEATED;
        else
            thrift_skip(cursor, field.type);
    }
    return element;
}

static bool add_column(Walk *walk, Element element, GbError *error)
{
    if (element.precision > MAX_DECIMAL_DIGITS) {
        error_set(error, GB_ERROR_LIMIT, "the column \"%.*s\" is a decimal of more than %d digits",
                  BYTES_ARGS(element.name), MAX_DECIMAL_DIGITS);
        return error_hint(error, "Write it as a string, or as a narrower decimal.");
    }
    return ++walk->column_count <= GB_MAX_FILE_COLUMNS ||
           error_set(error, GB_ERROR_LIMIT, "the file has more than the limit of %d columns",
                     GB_MAX_FILE_COLUMNS);
}

static bool add_element(Walk *walk, Element element, GbError *error)
{
    GbFileSchema *schema = walk->schema;
    GbArena *arena = schema->arena;
    size_t level = !element.is_repeated;

    while (walk->open.count > 0 && walk->open.items[walk->open.count - 1].members_left == 0)
        walk->open.count--;
    if (walk->open.count > 0) {
        OpenGroup *parent = &walk->open.items[walk->open.count - 1];
        parent->members_left--;
        level += parent->level;
        ARRAY_PUSH(arena, &schema->groups.items[parent->group], element.name);
    }
    if (element.member_count <= 0)
        return add_column(walk, element, error);

    ARRAY_PUSH(arena, &walk->open, (OpenGroup){schema->groups.count, element.member_count, level});
    ARRAY_PUSH(arena, &schema->groups, (GbMemberNames){0});
    return (level <= walk->nesting && walk->open.count <= 2 * walk->nesting) ||
           error_set(error, GB_ERROR_LIMIT, "the columns are nested deeper than the limit of %zu",
                     walk->nesting);
}

static bool take_elements(Walk *walk, GbCursor *cursor, GbError *error)
{
    GbThriftType type;
    for (size_t left = thrift_next_list(cursor, &type); left > 0; left--) {
        Element element = take_element(cursor);
        if (cursor->failed)
            return refuse_footer(error);
        if (!add_element(walk, element, error))
            return false;
    }
    return true;
}

bool file_schema_parse(GbFileSchema *schema, GbBytes footer, size_t nesting, GbError *error)
{
    Walk walk = {.schema = schema, .nesting = nesting};
    GbCursor cursor = cursor_over(footer);
    for (GbThriftField field = {0}; thrift_next_field(&cursor, &field);) {
        if (field.number == FILE_ROW_COUNT) {
            schema->row_count = (uint64_t)cursor_signed(&cursor);
            break;
        }

        if (field.number != FILE_SCHEMA)
            thrift_skip(&cursor, field.type);
        else if (!take_elements(&walk, &cursor, error))
            return false;
    }
    return (!cursor.failed && walk.column_count > 0) || refuse_footer(error);
}

bool file_schema_read(GbFileSchema *schema, int descriptor, size_t nesting, GbError *error)
{
    struct stat status;
    char end[sizeof(uint32_t) + sizeof(MAGIC) - 1];
    if (fstat(descriptor, &status) != 0 || (size_t)status.st_size < sizeof(end))
        return refuse_footer(error);

    uint64_t footer_end = (uint64_t)status.st_size - sizeof(end);
    if (!disk_read_at(descriptor, end, sizeof(end), footer_end))
        return error_from_errno(error, "cannot read");

    GbCursor cursor = cursor_over((GbBytes){end, sizeof(end)});
    size_t length = cursor_u32(&cursor);
    if (length > footer_end || !bytes_equal(cursor_take(&cursor, cursor.left), bytes_of(MAGIC)))
        return refuse_footer(error);

    size_t needed = GB_MIN(length, MAX_SCHEMA_BYTES);
    char *footer = arena_alloc(schema->arena, needed, 1);
    if (!disk_read_at(descriptor, footer, needed, footer_end - length))
        return error_from_errno(error, "cannot read");
    return file_schema_parse(schema, (GbBytes){footer, needed}, nesting, error);
}

/* A new name is the old one with something after it. */
static bool is_group_of(const GbMemberNames *names, const GbShape *object)
{
    bool is_same = names->count == object->member_count;
    for (size_t i = 0; is_same && i < names->count; i++)
        is_same = bytes_start_with(object->members[i].name, names->items[i]);
    return is_same;
}

void file_schema_restore_names(GbFileSchema *schema, GbShape *shape)
{
    /* A lone member clashes with none, and its group might be taken for a list's wrapper. */
    bool may_be_renamed =
        shape->kind == GB_SHAPE_OBJECT && (shape->member_count > 1 || schema->next_group == 0);

    for (size_t group = schema->next_group; may_be_renamed && group < schema->groups.count;
         group++) {
        const GbMemberNames *names = &schema->groups.items[group];
        if (is_group_of(names, shape)) {
            for (size_t i = 0; i < names->count; i++)
                shape->members[i].name = names->items[i];
            schema->next_group = group + 1;
            break;
        }
    }

    for (size_t i = 0; i < shape->member_count; i++)
        file_schema_restore_names(schema, &shape->members[i]);
}
