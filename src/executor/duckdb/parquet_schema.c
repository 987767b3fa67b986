#include "executor/duckdb/parquet_schema.h"

#include <stdlib.h>

enum {
    MAX_DECIMAL_DIGITS = 38,
    /* A list or a map is two groups of the schema, and one level of an event. */
    GROUPS_A_LEVEL = 2,
};

typedef struct {
    size_t group;
    size_t members_left;
} OpenGroup;

typedef struct {
    GbFileSchema *schema;
    GB_ARRAY(OpenGroup) open;
    size_t nesting;
} Walk;

static size_t read_count(GbArena *arena, duckdb_data_chunk chunk, idx_t column, idx_t row)
{
    GbBytes text = database_bytes(duckdb_data_chunk_get_vector(chunk, column), row);
    return strtoul(arena_copy(arena, text).data, NULL, 10);
}

static bool add_element(Walk *walk, duckdb_data_chunk chunk, idx_t row, GbError *error)
{
    GbFileSchema *schema = walk->schema;
    GbArena *arena = schema->arena;
    GbBytes name = arena_copy(arena, database_bytes(duckdb_data_chunk_get_vector(chunk, 0), row));
    size_t member_count = read_count(arena, chunk, 1, row);

    if (read_count(arena, chunk, 2, row) > MAX_DECIMAL_DIGITS) {
        error_set(error, GB_ERROR_LIMIT, "the column \"%s\" is a decimal of more than %d digits",
                  name.data, MAX_DECIMAL_DIGITS);
        return error_hint(error, "Write it as a string, or as a narrower decimal.");
    }

    while (walk->open.count > 0 && walk->open.items[walk->open.count - 1].members_left == 0)
        walk->open.count--;
    if (walk->open.count > 0) {
        OpenGroup *parent = &walk->open.items[walk->open.count - 1];
        parent->members_left--;
        ARRAY_PUSH(arena, &schema->groups.items[parent->group], name);
    }

    if (member_count > 0) {
        ARRAY_PUSH(arena, &walk->open, (OpenGroup){schema->groups.count, member_count});
        ARRAY_PUSH(arena, &schema->groups, (GbMemberNames){0});
    }
    return walk->open.count <= GROUPS_A_LEVEL * walk->nesting ||
           error_set(error, GB_ERROR_LIMIT, "the columns are nested deeper than the limit of %zu",
                     walk->nesting);
}

bool file_schema_read(GbFileSchema *schema, duckdb_result *result, size_t nesting, GbError *error)
{
    Walk walk = {.schema = schema, .nesting = nesting};
    bool is_sound = true;
    for (duckdb_data_chunk chunk; is_sound && (chunk = duckdb_fetch_chunk(*result));) {
        for (idx_t row = 0; is_sound && row < duckdb_data_chunk_get_size(chunk); row++)
            is_sound = add_element(&walk, chunk, row, error);
        duckdb_destroy_data_chunk(&chunk);
    }
    return is_sound;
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
