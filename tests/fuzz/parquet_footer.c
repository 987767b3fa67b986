/* The schema of a user's Parquet file, which is all of it that we read ourselves. */
#include "executor/duckdb/parquet_schema.h"
#include "fuzz.h"
#include "reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    GbFileSchema schema = {.arena = arena_create()};
    GbError error;
    file_schema_parse(&schema, (GbBytes){(const char *)data, size}, FUZZ_LIMITS.nesting, &error);

    size_t name_bytes = 0;
    for (size_t group = 0; group < schema.groups.count; group++) {
        for (size_t i = 0; i < schema.groups.items[group].count; i++)
            name_bytes += arena_copy(schema.arena, schema.groups.items[group].items[i]).length;
    }
    FUZZ_CHECK(name_bytes <= size);

    arena_destroy(schema.arena);
    return 0;
}
