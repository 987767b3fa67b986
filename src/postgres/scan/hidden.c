#include "postgres/scan/hidden.h"

#include <utils/builtins.h>
#include <utils/timestamp.h>

#include "postgres/scan/sources.h"
#include "postgres/statement.h"

/* The state of a dataset that is read, as gobble.resolve_as_of gives it. */
typedef struct {
    int64 last_deletion;
    TimestampTz last_stamp;
    Datum event_ids; /* only of a past state */
} State;

typedef struct {
    GbArena *arena;
    const GbDataset *dataset;
    State state;
    GbTimeSpan span;
    GbHiddenEvents *hidden;
    GbRuns later_segments; /* the ids of those that hold only later events */
} Search;

static State resolve_past(const GbDataset *dataset, const char *as_of)
{
    static GbStatement statement = {.text = "SELECT * FROM gobble.resolve_as_of($1, $2)",
                                    .types = {INT8OID, TEXTOID}};
    Datum arguments[] = {Int64GetDatum(dataset->id), CStringGetTextDatum(as_of)};

    statement_run(&statement, dataset->owner, dataset->snapshot, arguments);
    State state = {
        .last_deletion = integer_cell(0, 1),
        .last_stamp = DatumGetTimestampTz(datum_cell(0, 2)),
        .event_ids = SPI_datumTransfer(datum_cell(0, 3), false, -1),
    };
    SPI_finish();
    return state;
}

static void add_hidden(Search *search, uint64 row)
{
    runs_cell(search->arena, row, 1, &search->hidden->ids);
    runs_cell(search->arena, row, 2, &search->hidden->times);
}

static void find_deleted(Search *search)
{
    static GbStatement statement = {
        .text = "SELECT * FROM gobble.scan_deletions($1, $2, $3, $4, $5)",
        .types = {INT8OID, TIMESTAMPTZOID, TIMESTAMPTZOID, INT8OID, TIMESTAMPTZOID},
    };
    const GbDataset *dataset = search->dataset;
    Datum arguments[] = {Int64GetDatum(dataset->id), time_argument(search->span.first),
                         time_argument(search->span.last),
                         Int64GetDatum(search->state.last_deletion),
                         TimestampTzGetDatum(search->state.last_stamp)};

    uint64 count = statement_run(&statement, dataset->owner, dataset->snapshot, arguments);
    for (uint64 row = 0; row < count; row++)
        add_hidden(search, row);
    SPI_finish();
}

static void find_later(Search *search)
{
    static GbStatement statement = {
        .text = "SELECT * FROM gobble.scan_later($1, $2, $3, $4, $5)",
        .types = {INT8OID, TIMESTAMPTZOID, TIMESTAMPTZOID, TIMESTAMPTZOID, INT8MULTIRANGEOID},
    };
    const GbDataset *dataset = search->dataset;
    Datum arguments[] = {Int64GetDatum(dataset->id), time_argument(search->span.first),
                         time_argument(search->span.last),
                         TimestampTzGetDatum(search->state.last_stamp), search->state.event_ids};

    uint64 count = statement_run(&statement, dataset->owner, dataset->snapshot, arguments);
    for (uint64 row = 0; row < count; row++) {
        int64 whole_segment = integer_cell(row, 3);
        if (whole_segment)
            ARRAY_PUSH(search->arena, &search->later_segments,
                       (GbRun){whole_segment, whole_segment});
        else
            add_hidden(search, row);
    }
    SPI_finish();
    runs_settle(&search->later_segments);
}

static void drop_hidden_sources(const Search *search, GbTask *task)
{
    size_t kept = 0;
    for (size_t i = 0; i < task->segments.count; i++) {
        if (!runs_contain(&search->later_segments, task->segments.items[i].id))
            task->segments.items[kept++] = task->segments.items[i];
    }
    task->segments.count = kept;

    kept = 0;
    for (size_t i = 0; i < task->batches.count; i++) {
        if (!runs_cover(&task->hidden.ids, batch_event_ids(&task->batches.items[i])))
            task->batches.items[kept++] = task->batches.items[i];
    }
    task->batches.count = kept;
}

int64 hidden_find(GbArena *arena, const GbDataset *dataset, const char *as_of, GbTask *task)
{
    bool is_past = as_of[0] != '\0';
    Search search = {
        .arena = arena,
        .dataset = dataset,
        .state = is_past ? resolve_past(dataset, as_of)
                         : (State){.last_deletion = PG_INT64_MAX, .last_stamp = DT_NOEND},
        .span = sources_span(task),
        .hidden = &task->hidden,
    };
    if (search.span.first > search.span.last)
        return 0;

    find_deleted(&search);
    if (is_past)
        find_later(&search);
    runs_settle(&task->hidden.ids);
    runs_settle(&task->hidden.times);

    size_t segment_count = task->segments.count;
    drop_hidden_sources(&search, task);
    return (int64)(segment_count - task->segments.count);
}
