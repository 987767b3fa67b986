#include "postgres/read_plan/files.h"

#include "common/json_text.h"
#include "common/limits.h"
#include "postgres/scan/exchange.h"
#include "postgres/statement.h"

/* A plan is one value, which PostgreSQL, the gateway and the client each hold whole. */
#define MAX_PLAN_SIZE (64 * GB_MIB)

typedef struct {
    GB_ARRAY(Datum) ids;
    GB_ARRAY(GbBytes) descriptions;
    size_t size;
    bool all_match;
} Located;

static void keep_row(GbArena *arena, const GbDatum *row, Located *located)
{
    GbBytes description = row[GB_LOCATED_DESCRIPTION].text;
    located->size += description.length;
    if (located->size > MAX_PLAN_SIZE) {
        ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
                errmsg("the read plan would be larger than %zu MiB", MAX_PLAN_SIZE / GB_MIB),
                errhint("Ask for fewer columns, or make a plan for each span of event_time."));
    }

    ARRAY_PUSH(arena, &located->ids, Int64GetDatum(row[GB_LOCATED_SEGMENT].integer));
    ARRAY_PUSH(arena, &located->descriptions, arena_copy(arena, description));
    located->all_match &= row[GB_LOCATED_ALL_MATCH].integer != 0;
}

static Located ask_worker(GbArena *arena, const GbDataset *dataset, const GbTask *task,
                          GbShares *shares)
{
    Located located = {.all_match = true};
    if (task->segments.count == 0)
        return located;

    GbError error;
    GbExchange *exchange = exchange_create(arena, dataset, task, 0, shares);
    for (const GbDatum *row; (row = exchange_next(exchange, &error));)
        keep_row(arena, row, &located);
    if (error.kind != GB_OK)
        raise_error(&error);

    exchange_finish(exchange);
    return located;
}

GbPlanFiles files_locate(GbArena *arena, const GbDataset *dataset, const GbTask *task,
                         GbShares *shares)
{
    static GbStatement statement = {.text = "SELECT * FROM gobble.plan_files($1)",
                                    .types = {INT8ARRAYOID}};
    Located located = ask_worker(arena, dataset, task, shares);
    ArrayType *ids = construct_array_builtin(located.ids.items, (int)located.ids.count, INT8OID);
    statement_run(&statement, dataset->owner, dataset->snapshot, &(Datum){PointerGetDatum(ids)});

    GbBuffer json = {.arena = arena};
    buffer_put_u8(&json, '[');
    for (size_t row = 0; row < located.ids.count; row++) {
        int64 footer = integer_cell(row, 2);
        int64 bytes = integer_cell(row, 3);
        json_begin_item(&json);
        buffer_append_string(&json, "{\"uri\":");
        json_append_string(&json, bytes_cell(arena, row, 1));
        buffer_printf(&json,
                      ",\"bytes\":" INT64_FORMAT ",\"footer\":[" INT64_FORMAT "," INT64_FORMAT "],",
                      bytes, footer, bytes - footer);
        buffer_append_bytes(&json, located.descriptions.items[row]);
        buffer_put_u8(&json, '}');
    }
    buffer_put_u8(&json, ']');
    SPI_finish();

    return (GbPlanFiles){ids, buffer_bytes(&json), located.all_match};
}
