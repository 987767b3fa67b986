#include "postgres/observe/example.h"

#include "query/protocol.h"

enum {
    /* Of the runs of one statement, the first few are examples, and then one in so many. */
    FIRST_RUNS = 4,
    LATER_STRIDE = 16,
    COUNTED_STATEMENTS = 64,
    MAX_EXAMPLE_BYTES = 4096,
};

static bool is_due(const GbLogEntry *entry)
{
    static struct {
        uint64 hash;
        uint64 runs;
    } counts[COUNTED_STATEMENTS];

    uint64 hash = hash64_seeded(bytes_of(entry->query), hash64(buffer_bytes(&entry->shape))) +
                  (uint64)entry->dataset_id;
    size_t place = hash % COUNTED_STATEMENTS;
    if (counts[place].hash != hash) {
        counts[place].hash = hash;
        counts[place].runs = 0;
    }

    uint64 run = counts[place].runs++;
    return run < FIRST_RUNS || run % LATER_STRIDE == 0;
}

void example_append(GbLogEntry *entry, const GbQuery *query)
{
    if (!is_due(entry))
        return;

    GbBuffer form = {.arena = entry->shape.arena};
    query_encode(&form, query);
    if (form.length <= MAX_EXAMPLE_BYTES) {
        buffer_printf(&entry->shape, ",\"example\":\"%s\"",
                      hash_hex(form.arena, form.data, form.length));
    }
}
