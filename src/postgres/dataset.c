#include "postgres/dataset.h"

#include <access/htup_details.h>
#include <utils/array.h>
#include <utils/syscache.h>
#include <utils/timestamp.h>

#include "common/address.h"
#include "common/clock.h"
#include "postgres/datum.h"
#include "postgres/statement.h"
#include "postgres/table.h"

GbDataset dataset_of_table(Oid table, Snapshot snapshot)
{
    HeapTuple tuple = SearchSysCache1(RELOID, ObjectIdGetDatum(table));
    if (!HeapTupleIsValid(tuple))
        elog(ERROR, "cache lookup failed for relation %u", table);
    Oid owner = ((Form_pg_class)GETSTRUCT(tuple))->relowner;
    ReleaseSysCache(tuple);

    return (GbDataset){table_dataset_id(table), owner, snapshot};
}

GbTotals dataset_totals(const GbDataset *dataset)
{
    static GbStatement statement = {.text = "SELECT * FROM gobble.scan_totals($1)",
                                    .types = {INT8OID}};
    Datum id = Int64GetDatum(dataset->id);

    /* A dataset that is newer than the snapshot is empty, as a table is. */
    GbTotals totals = {0};
    if (statement_run(&statement, dataset->owner, dataset->snapshot, &id) > 0) {
        totals = (GbTotals){integer_cell(0, 1), integer_cell(0, 2), integer_cell(0, 3)};
    }
    SPI_finish();
    return totals;
}

static int compare_ids(const void *a, const void *b)
{
    return GB_COMPARE(((const GbSegmentRef *)a)->id, ((const GbSegmentRef *)b)->id);
}

GbSegmentRefs dataset_segments(GbArena *arena, const GbDataset *dataset, GbTimeSpan span,
                               int64 most)
{
    static GbStatement statement = {.text = "SELECT * FROM gobble.scan_segments($1, $2, $3, $4)",
                                    .types = {INT8OID, TIMESTAMPTZOID, TIMESTAMPTZOID, INT8OID}};
    Datum arguments[] = {Int64GetDatum(dataset->id), time_argument(span.first),
                         time_argument(span.last), Int64GetDatum(most)};

    size_t count = statement_run(&statement, dataset->owner, dataset->snapshot, arguments);
    GbSegmentRefs segments = {ARENA_ARRAY(arena, GbSegmentRef, count), count, count};
    for (size_t row = 0; row < count; row++) {
        segments.items[row] = (GbSegmentRef){
            .id = integer_cell(row, 1),
            .key = bytes_cell(arena, row, 2).data,
            .synopsis_key = bytes_cell(arena, row, 3).data,
            .index = {integer_cell(row, 4), integer_cell(row, 5), integer_cell(row, 6)},
            .row_count = integer_cell(row, 7),
            .block_count = integer_cell(row, 8),
            .min_time = time_cell(row, 9),
            .max_time = time_cell(row, 10),
            .partition = bytes_cell(arena, row, 11),
        };
    }
    SPI_finish();

    qsort(segments.items, count, sizeof(*segments.items), compare_ids);
    return segments;
}

void dataset_read_summaries(GbArena *arena, const GbDataset *dataset, GbSegmentRef *segments,
                            size_t count, GbPathList paths)
{
    static GbStatement statement = {.text = "SELECT * FROM gobble.scan_summaries($1, $2)",
                                    .types = {INT8ARRAYOID, TEXTARRAYOID}};
    if (count == 0 || paths.count == 0)
        return;

    Datum *ids = ARENA_ARRAY(arena, Datum, count);
    for (size_t i = 0; i < count; i++)
        ids[i] = Int64GetDatum(segments[i].id);
    Datum *names = ARENA_ARRAY(arena, Datum, paths.count);
    for (size_t i = 0; i < paths.count; i++)
        names[i] = bytes_argument(paths.items[i]);
    Datum arguments[] = {
        PointerGetDatum(construct_array_builtin(ids, (int)count, INT8OID)),
        PointerGetDatum(construct_array_builtin(names, (int)paths.count, TEXTOID)),
    };

    uint64 row_count = statement_run(&statement, dataset->owner, dataset->snapshot, arguments);
    GbFieldSummary *summaries = ARENA_ARRAY(arena, GbFieldSummary, row_count);
    uint64 row = 0;
    for (size_t i = 0; i < count; i++) {
        segments[i].summaries = &summaries[row];
        segments[i].summary_count = 0;
        for (; row < row_count && integer_cell(row, 1) == segments[i].id; row++) {
            summaries[row] = (GbFieldSummary){bytes_cell(arena, row, 2), bytes_cell(arena, row, 3)};
            segments[i].summary_count++;
        }
    }
    SPI_finish();
}

GbBatchRefs dataset_batches(GbArena *arena, const GbDataset *dataset, GbTimeSpan span)
{
    static GbStatement statement = {.text = "SELECT * FROM gobble.scan_batches($1, $2, $3)",
                                    .types = {INT8OID, TIMESTAMPTZOID, TIMESTAMPTZOID}};
    Datum arguments[] = {Int64GetDatum(dataset->id), time_argument(span.first),
                         time_argument(span.last)};

    size_t count = statement_run(&statement, dataset->owner, dataset->snapshot, arguments);
    GbBatchRefs batches = {ARENA_ARRAY(arena, GbBatchRef, count), count, count};
    for (size_t row = 0; row < count; row++) {
        batches.items[row] = (GbBatchRef){
            .first_event_id = integer_cell(row, 2),
            .ingest_time = time_cell(row, 3),
            .row_count = integer_cell(row, 4),
            .min_time = time_cell(row, 5),
            .max_time = time_cell(row, 6),
        };
        GbBytes hash = text_bytes(datum_cell(row, 1));
        memcpy(batches.items[row].hash.bytes, hash.data, Min(hash.length, GB_SHA256_SIZE));
    }
    SPI_finish();
    return batches;
}

void dataset_append_blob(const GbDataset *dataset, const GbBatchRef *batch, GbBuffer *out)
{
    static GbStatement statement = {.text = "SELECT * FROM gobble.scan_blob($1, $2)",
                                    .types = {INT8OID, INT8OID}};
    Datum arguments[] = {Int64GetDatum(dataset->id), Int64GetDatum(batch->first_event_id)};

    if (statement_run(&statement, dataset->owner, dataset->snapshot, arguments) != 1)
        elog(ERROR, "a batch has vanished from the query's snapshot");
    buffer_append_bytes(out, text_bytes(datum_cell(0, 1)));
    SPI_finish();
}

GbWorkerAddresses dataset_workers(GbArena *arena, const GbDataset *dataset)
{
    static GbStatement statement = {.text = "SELECT * FROM gobble.scan_workers($1)",
                                    .types = {TIMESTAMPTZOID}};
    Datum now = TimestampTzGetDatum(GetCurrentTimestamp());

    size_t count = statement_run_on_latest(&statement, dataset->owner, &now);
    GbWorkerAddresses workers = {ARENA_ARRAY(arena, GbWorkerAddress, count), count, count};
    for (size_t row = 0; row < count; row++) {
        GbWorkerAddress *worker = &workers.items[row];
        worker->port = DatumGetInt32(datum_cell(row, 2));
        worker->uses_tls = DatumGetBool(datum_cell(row, 4));
        worker->threads = DatumGetUInt32(datum_cell(row, 5));
        worker->cache_id = (uint64)integer_cell(row, 6);

        GbAddress address = {bytes_cell(arena, row, 1).data, (uint16)worker->port};
        strlcpy(worker->host, address.host, sizeof(worker->host));
        strlcpy(worker->name, address_format(arena, address), sizeof(worker->name));
        strlcpy(worker->secret, bytes_cell(arena, row, 3).data, sizeof(worker->secret));
    }
    SPI_finish();
    return workers;
}

bool dataset_has_neighbours(const GbDataset *dataset)
{
    static GbStatement statement = {.text = "SELECT gobble.has_several_tenants()"};
    statement_run_on_latest(&statement, dataset->owner, NULL);
    bool has_neighbours = DatumGetBool(datum_cell(0, 1));
    SPI_finish();
    return has_neighbours;
}

void dataset_begin_insert(const GbDataset *dataset)
{
    static GbStatement statement = {.text = "SELECT gobble.begin_insert($1)", .types = {INT8OID}};
    Datum id = Int64GetDatum(dataset->id);
    statement_run(&statement, dataset->owner, InvalidSnapshot, &id);
    SPI_finish();
}

/* Measuring visits every hot batch, so a backend counts down from its last figure for a second. */
static void take_hot_room(const GbDataset *dataset, size_t bytes)
{
    static GbStatement statement = {.text = "SELECT gobble.hot_tail_room($1)", .types = {INT8OID}};
    static struct {
        int64 dataset_id;
        int64 room;
        int64 measured_at;
    } last;

    int64 now = clock_monotonic();
    if (last.dataset_id != dataset->id || last.room <= 0 || now - last.measured_at > GB_SECOND) {
        Datum id = Int64GetDatum(dataset->id);
        statement_run(&statement, dataset->owner, InvalidSnapshot, &id);
        last.dataset_id = dataset->id;
        last.room = integer_cell(0, 1);
        last.measured_at = now;
        SPI_finish();
    }
    last.room -= (int64)bytes;
}

int64 dataset_add_batch(const GbDataset *dataset, const GbBatch *batch, int64 ingest_time)
{
    static GbStatement statement = {
        .text = "SELECT gobble.append_batch($1, $2, $3, $4, $5, $6, $7, $8)",
        .types = {INT8OID, BYTEAOID, BYTEAOID, INT8OID, TIMESTAMPTZOID, TIMESTAMPTZOID, INT8OID,
                  TIMESTAMPTZOID},
    };
    Datum arguments[] = {
        Int64GetDatum(dataset->id),
        bytes_argument(batch->blob),
        bytes_argument((GbBytes){(const char *)batch->hash.bytes, GB_SHA256_SIZE}),
        Int64GetDatum((int64)batch->event_count),
        time_argument(batch->min_time),
        time_argument(batch->max_time),
        Int64GetDatum((int64)batch->memory_bytes),
        time_argument(ingest_time),
    };

    take_hot_room(dataset, batch->blob.length);
    statement_run(&statement, dataset->owner, InvalidSnapshot, arguments);
    int64 first_event_id = integer_cell(0, 1);
    SPI_finish();
    return first_event_id;
}
