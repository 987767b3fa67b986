#include "executor/duckdb/table_function.h"

#include <stdio.h>

#include "executor/duckdb/statement.h"

typedef struct {
    const GbExprList *columns;
    bool has_weights;
    GbScan *scan; /* of no sources, and so of one thread, if there are partials */
    GbPartials *partials;
} Offer;

typedef struct {
    GbArena *arena;
    GbArena *scratch; /* only for partials */
    GbScanReader *reader;
    GbChunk chunk;
    size_t next_row;
} ThreadState;

/* DuckDB binds on the thread that prepares, and gives a table function no other way in. */
static _Thread_local Offer offer;

void table_function_offer(const GbJob *job, GbScan *scan)
{
    GbPartials *partials = job->partials;
    const GbExprList *columns = partials ? &partials->split.partial.outputs : &job->plan->columns;
    offer = (Offer){columns, !partials && job->plan->weighted, scan, partials};
}

static size_t column_count(const Offer *bound)
{
    return bound->columns->count + bound->has_weights;
}

static GbType column_type(const Offer *bound, size_t column)
{
    return column < bound->columns->count ? bound->columns->items[column]->type : GB_TYPE_INTEGER;
}

static duckdb_type duckdb_type_of(GbType type)
{
    if (type == GB_TYPE_TEXT || type == GB_TYPE_JSON)
        return DUCKDB_TYPE_VARCHAR;
    if (type == GB_TYPE_WIDE)
        return DUCKDB_TYPE_HUGEINT;
    return type == GB_TYPE_DOUBLE ? DUCKDB_TYPE_DOUBLE : DUCKDB_TYPE_BIGINT;
}

static void bind(duckdb_bind_info info)
{
    for (size_t i = 0; i < column_count(&offer); i++) {
        char name[32];
        snprintf(name, sizeof(name), "c%zu", i);
        duckdb_logical_type type =
            duckdb_create_logical_type(duckdb_type_of(column_type(&offer, i)));
        duckdb_bind_add_result_column(info, name, type);
        duckdb_destroy_logical_type(&type);
    }
    duckdb_bind_set_bind_data(info, &offer, NULL);
}

static void start_scan(duckdb_init_info info)
{
    const Offer *bound = duckdb_init_get_bind_data(info);
    duckdb_init_set_max_threads(info, scan_threads(bound->scan));
}

static void finish_thread(void *data)
{
    ThreadState *state = data;
    scan_reader_destroy(state->reader);
    arena_destroy(state->scratch);
    arena_destroy(state->arena);
}

static void start_thread(duckdb_init_info info)
{
    const Offer *bound = duckdb_init_get_bind_data(info);
    GbArena *arena = arena_create();
    ThreadState *state = ARENA_NEW(arena, ThreadState);
    state->arena = arena;
    state->scratch = bound->partials ? arena_create() : NULL;
    state->reader = scan_reader_create(bound->scan);
    duckdb_init_set_init_data(info, state, finish_thread);
}

/* Long text is borrowed: DuckDB copies what it keeps before it asks this thread for more. */
static duckdb_string_t string_of(GbBytes text)
{
    duckdb_string_t string = {0};
    string.value.inlined.length = (uint32_t)text.length;
    if (text.length > sizeof(string.value.inlined.inlined)) {
        memcpy(string.value.pointer.prefix, text.data, sizeof(string.value.pointer.prefix));
        string.value.pointer.ptr = (char *)text.data;
    } else if (text.length > 0) {
        memcpy(string.value.inlined.inlined, text.data, text.length);
    }
    return string;
}

static void fill_texts(duckdb_string_t *out, const GbVector *vector, size_t first, size_t count)
{
    enum {
        FEW_ENTRIES = 1024,
    };
    if (!vector->codes || vector->entry_count > GB_MIN(count, FEW_ENTRIES)) {
        for (size_t i = 0; i < count; i++)
            out[i] = string_of(vector->texts[vector_entry_of(vector, first + i)]);
        return;
    }

    duckdb_string_t entries[FEW_ENTRIES];
    for (size_t entry = 0; entry < vector->entry_count; entry++)
        entries[entry] = string_of(vector->texts[entry]);
    for (size_t i = 0; i < count; i++)
        out[i] = entries[vector->codes[first + i]];
}

/* Copies bits, so it serves doubles too. */
static void fill_numbers(int64_t *out, const GbVector *vector, size_t first, size_t count)
{
    if (!vector->codes) {
        memcpy(out, vector->integers + first, count * sizeof(*out));
        return;
    }
    for (size_t i = 0; i < count; i++)
        memcpy(&out[i], &vector->integers[vector->codes[first + i]], sizeof(*out));
}

static void fill_nulls(duckdb_vector out, const GbVector *vector, size_t first, size_t count)
{
    uint64_t *validity = NULL;
    for (size_t i = 0; vector->nulls && i < count; i++) {
        if (!vector->nulls[vector_entry_of(vector, first + i)])
            continue;
        if (!validity) {
            duckdb_vector_ensure_validity_writable(out);
            validity = duckdb_vector_get_validity(out);
        }
        validity[i / 64] &= ~(UINT64_C(1) << (i % 64));
    }
}

/* Only partials have wide values, and they have no codes. */
static void fill_column(duckdb_vector out, const GbVector *vector, GbType type, size_t first,
                        size_t count)
{
    void *data = duckdb_vector_get_data(out);
    if (duckdb_type_of(type) == DUCKDB_TYPE_VARCHAR)
        fill_texts(data, vector, first, count);
    else if (type == GB_TYPE_WIDE)
        fill_numbers(data, vector, 2 * first, 2 * count);
    else
        fill_numbers(data, vector, first, count);
    fill_nulls(out, vector, first, count);
}

static bool read_chunk(const Offer *bound, ThreadState *state)
{
    if (!bound->partials)
        return scan_read(state->reader, &state->chunk);

    GbError error;
    arena_reset(state->scratch);
    if (partials_read(bound->partials, state->scratch, &state->chunk, &error))
        return state->chunk.row_count > 0;

    scan_fail(bound->scan, &error);
    return false;
}

static void produce(duckdb_function_info info, duckdb_data_chunk out)
{
    const Offer *bound = duckdb_function_get_bind_data(info);
    ThreadState *state = duckdb_function_get_local_init_data(info);

    if (state->next_row == state->chunk.row_count) {
        state->next_row = 0;
        if (!read_chunk(bound, state)) {
            GbError error;
            state->chunk.row_count = 0;
            if (!scan_succeeded(bound->scan, &error))
                duckdb_function_set_error(info, "the scan failed");
            return;
        }
    }

    size_t first = state->next_row;
    size_t count = GB_MIN(state->chunk.row_count - first, duckdb_vector_size());
    for (size_t i = 0; i < column_count(bound); i++) {
        fill_column(duckdb_data_chunk_get_vector(out, i), &state->chunk.columns[i],
                    column_type(bound, i), first, count);
    }
    state->next_row += count;
    duckdb_data_chunk_set_size(out, count);
}

bool table_function_register(duckdb_connection connection, GbError *error)
{
    duckdb_table_function function = duckdb_create_table_function();
    duckdb_table_function_set_name(function, GB_SCAN_FUNCTION);
    duckdb_table_function_set_bind(function, bind);
    duckdb_table_function_set_init(function, start_scan);
    duckdb_table_function_set_local_init(function, start_thread);
    duckdb_table_function_set_function(function, produce);

    duckdb_state state = duckdb_register_table_function(connection, function);
    duckdb_destroy_table_function(&function);
    return state == DuckDBSuccess ||
           error_set(error, GB_ERROR_INTERNAL, "DuckDB refused the scan function");
}
