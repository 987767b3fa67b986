#include "postgres/read_plan/hold.h"

#include <access/xact.h>
#include <utils/builtins.h>
#include <utils/resowner.h>
#include <utils/snapmgr.h>

#include "postgres/statement.h"

enum {
    /* A piece ends with the batch that takes it this far. */
    HOT_PIECE_ROWS = 50000,
};

/* Of the transaction's first plan. */
static Snapshot kept_snapshot;

GbHotPieces hold_split_batches(GbArena *arena, const GbTask *task)
{
    GbHotPieces pieces = {0};
    for (size_t i = 0; i < task->batches.count; i++) {
        const GbBatchRef *batch = &task->batches.items[i];
        if (pieces.count == 0 || pieces.items[pieces.count - 1].row_count >= HOT_PIECE_ROWS)
            ARRAY_PUSH(arena, &pieces, (GbHotPiece){.span = {batch->min_time, batch->max_time}});

        GbHotPiece *piece = &pieces.items[pieces.count - 1];
        ARRAY_PUSH(arena, &piece->ids, batch_event_ids(batch));
        piece->span.first = Min(piece->span.first, batch->min_time);
        piece->span.last = Max(piece->span.last, batch->max_time);
        piece->row_count += batch->row_count;
    }
    return pieces;
}

/* As the text of an array of multiranges. */
static const char *ids_of_pieces(GbArena *arena, const GbHotPieces *pieces)
{
    GbBuffer text = {.arena = arena};
    buffer_put_u8(&text, '{');
    for (size_t i = 0; i < pieces->count; i++) {
        const GbRuns *ids = &pieces->items[i].ids;
        buffer_append_string(&text, i > 0 ? ",\"{" : "\"{");
        for (size_t j = 0; j < ids->count; j++) {
            buffer_printf(&text, "%s[" INT64_FORMAT "," INT64_FORMAT "]", j > 0 ? "," : "",
                          ids->items[j].first, ids->items[j].last);
        }
        buffer_append_string(&text, "}\"");
    }
    buffer_put_u8(&text, '}');
    return buffer_string(&text);
}

static void drop_snapshot(XactEvent event, void *unused)
{
    (void)unused;
    if (event != XACT_EVENT_COMMIT && event != XACT_EVENT_ABORT && event != XACT_EVENT_PREPARE)
        return;

    UnregisterSnapshotFromOwner(kept_snapshot, TopTransactionResourceOwner);
    kept_snapshot = InvalidSnapshot;
    UnregisterXactCallback(drop_snapshot, NULL);
}

/* A statement's snapshot ends before the commit, which would leave the files unheld in between. */
static void keep_snapshot(Snapshot snapshot)
{
    if (kept_snapshot)
        return;

    RegisterXactCallback(drop_snapshot, NULL);
    kept_snapshot = RegisterSnapshotOnOwner(snapshot, TopTransactionResourceOwner);
}

GbHold hold_create(GbArena *arena, const GbDataset *dataset, const GbPlanTerms *terms,
                   ArrayType *segment_ids, const GbHotPieces *pieces)
{
    static GbStatement state = {.text = "SELECT * FROM gobble.plan_state($1, $2)",
                                .types = {INT8OID, TEXTOID}};
    static GbStatement insert = {
        .text = "SELECT * FROM gobble.hold_plan($1, $2, $3, $4, $5, $6, $7)",
        .types = {INT8OID, INT8OID, BOOLOID, INT8ARRAYOID, TEXTOID, INT8OID, TIMESTAMPTZOID},
    };
    keep_snapshot(dataset->snapshot);

    Datum id = Int64GetDatum(dataset->id);
    Datum hot_ids = CStringGetTextDatum(ids_of_pieces(arena, pieces));
    statement_run(&state, dataset->owner, dataset->snapshot,
                  (Datum[]){id, CStringGetTextDatum(terms->as_of)});
    Datum arguments[] = {id,
                         Int64GetDatum(terms->seconds),
                         BoolGetDatum(terms->is_presigned),
                         PointerGetDatum(segment_ids),
                         hot_ids,
                         datum_cell(0, 1),
                         datum_cell(0, 2)};
    SPI_finish();

    statement_run(&insert, dataset->owner, InvalidSnapshot, arguments);
    GbHold hold = {bytes_cell(arena, 0, 1).data, bytes_cell(arena, 0, 2).data};
    SPI_finish();
    return hold;
}
