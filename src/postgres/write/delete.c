#include "postgres/write/delete.h"

#include <access/sysattr.h>
#include <executor/executor.h>
#include <optimizer/appendinfo.h>
#include <optimizer/optimizer.h>
#include <utils/array.h>
#include <utils/hsearch.h>
#include <utils/rel.h>

#include "postgres/dataset.h"
#include "postgres/settings.h"
#include "postgres/statement.h"
#include "postgres/table.h"
#include "postgres/write/event.h"

enum {
    /* A query reads a row of the catalog whole, if it needs any of it. */
    EVENTS_IN_ROW = 16384,
    IDS_IN_WORD = 64,
};

/* Which of some neighbouring ids the statement has deleted. */
typedef struct {
    int64 key;
    uint64 bits;
} IdWord;

typedef struct {
    CmdType command;
    GbArena *arena;
    GbDataset dataset;
    AttrNumber *places; /* of each column in the plan's rows; 0 if it is not there */
    AttrNumber id_place;
    AttrNumber time_place;

    int64 seen;   /* the number of the last DELETE in the statement's snapshot */
    int64 number; /* its own; 0 until it has found a row */
    GbRuns rival_ids;
    HTAB *own_ids;

    int pending_count;
    Datum pending_ids[EVENTS_IN_ROW];
    Datum pending_times[EVENTS_IN_ROW];
} Deleter;

static char *target_name(AttrNumber column)
{
    return psprintf("gobble_column_%d", column);
}

void delete_add_targets(PlannerInfo *root, Index target, RangeTblEntry *entry, Relation relation)
{
    Bitmapset *returned = NULL;
    pull_varattnos((Node *)root->parse->returningList, root->parse->resultRelation, &returned);

    /* Under inheritance, the columns that RETURNING names are numbered as the parent's. */
    bool returns_all = (returned && target != (Index)root->parse->resultRelation) ||
                       bms_is_member(-FirstLowInvalidHeapAttributeNumber, returned);

    const GbRowColumn *roles = row_columns(arena_in_current_context(), relation);
    List *columns = table_columns(entry->relid, target);
    foreach_node (Var, column, columns) {
        GbColumnRole role = roles[column->varattno - 1].role;
        if (role == GB_COLUMN_EVENT_ID || role == GB_COLUMN_EVENT_TIME || returns_all ||
            bms_is_member(column->varattno - FirstLowInvalidHeapAttributeNumber, returned))
            add_row_identity_var(root, column, target, target_name(column->varattno));
    }
}

static void find_places(Deleter *deleter, Relation relation, List *targets)
{
    int count = RelationGetNumberOfAttributes(relation);
    const GbRowColumn *columns = row_columns(deleter->arena, relation);
    deleter->places = palloc_array(AttrNumber, count);

    for (int i = 0; i < count; i++) {
        deleter->places[i] =
            ExecFindJunkAttributeInTlist(targets, target_name((AttrNumber)(i + 1)));
        if (columns[i].role == GB_COLUMN_EVENT_ID)
            deleter->id_place = deleter->places[i];
        if (columns[i].role == GB_COLUMN_EVENT_TIME)
            deleter->time_place = deleter->places[i];
    }
    if (!deleter->id_place || !deleter->time_place)
        elog(ERROR, "a dataset's table lacks event_id or event_time");
}

void delete_begin(ModifyTableState *state, ResultRelInfo *target)
{
    if (setting_as_of[0]) {
        ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                errmsg("events cannot be deleted while gobble.as_of is set"),
                errhint("RESET gobble.as_of first."));
    }

    Relation relation = target->ri_RelationDesc;
    Deleter *deleter = palloc0_object(Deleter);
    deleter->command = CMD_DELETE;
    deleter->arena = arena_in_current_context();
    deleter->dataset = dataset_of_table(RelationGetRelid(relation), state->ps.state->es_snapshot);
    find_places(deleter, relation, outerPlanState(state)->plan->targetlist);

    HASHCTL words = {
        .keysize = sizeof(int64), .entrysize = sizeof(IdWord), .hcxt = CurrentMemoryContext};
    deleter->own_ids =
        hash_create("gobble deleted ids", 1, &words, HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
    target->ri_FdwState = deleter;
}

static int64 ask_number(GbStatement *statement, const GbDataset *dataset, Snapshot snapshot)
{
    Datum id = Int64GetDatum(dataset->id);
    statement_run(statement, dataset->owner, snapshot, &id);
    int64 number = integer_cell(0, 1);
    SPI_finish();
    return number;
}

/* Waits for other deleters, and learns what they deleted that the scan will still show. */
static void take_turn(Deleter *deleter)
{
    static GbStatement last = {.text = "SELECT gobble.last_deletion($1)", .types = {INT8OID}};
    static GbStatement begin = {.text = "SELECT gobble.begin_deletion($1)", .types = {INT8OID}};
    static GbStatement rivals = {.text = "SELECT gobble.rival_deletions($1, $2, $3)",
                                 .types = {INT8OID, INT8OID, INT8OID}};
    const GbDataset *dataset = &deleter->dataset;
    deleter->seen = ask_number(&last, dataset, dataset->snapshot);
    deleter->number = ask_number(&begin, dataset, InvalidSnapshot);

    Datum arguments[] = {Int64GetDatum(dataset->id), Int64GetDatum(deleter->seen),
                         Int64GetDatum(deleter->number)};
    statement_run(&rivals, dataset->owner, InvalidSnapshot, arguments);
    runs_cell(deleter->arena, 0, 1, &deleter->rival_ids);
    SPI_finish();
    runs_settle(&deleter->rival_ids);
}

/* False if it was noted before, as a join can give a row many times. */
static bool note_id(HTAB *ids, int64 id)
{
    int64 key = id / IDS_IN_WORD;
    bool is_known = false;
    IdWord *word = hash_search(ids, &key, HASH_ENTER, &is_known);
    uint64 before = is_known ? word->bits : 0;
    word->bits = before | (UINT64CONST(1) << (id % IDS_IN_WORD));
    return word->bits != before;
}

static void record_pending(Deleter *deleter)
{
    static GbStatement statement = {
        .text = "SELECT gobble.add_deletion($1, $2, $3, $4, $5)",
        .types = {INT8OID, INT8OID, INT8OID, INT8ARRAYOID, TIMESTAMPTZARRAYOID},
    };
    int count = deleter->pending_count;
    ArrayType *ids = construct_array_builtin(deleter->pending_ids, count, INT8OID);
    ArrayType *times = construct_array(deleter->pending_times, count, TIMESTAMPTZOID,
                                       sizeof(TimestampTz), true, TYPALIGN_DOUBLE);
    Datum arguments[] = {Int64GetDatum(deleter->dataset.id), Int64GetDatum(deleter->seen),
                         Int64GetDatum(deleter->number), PointerGetDatum(ids),
                         PointerGetDatum(times)};

    statement_run(&statement, deleter->dataset.owner, InvalidSnapshot, arguments);
    SPI_finish();
    pfree(ids);
    pfree(times);
    deleter->pending_count = 0;
}

static TupleTableSlot *returned_row(const Deleter *deleter, TupleTableSlot *slot,
                                    TupleTableSlot *plan_slot)
{
    ExecClearTuple(slot);
    for (int i = 0; i < slot->tts_tupleDescriptor->natts; i++) {
        slot->tts_isnull[i] = true;
        if (deleter->places[i])
            slot->tts_values[i] = slot_getattr(plan_slot, deleter->places[i], &slot->tts_isnull[i]);
    }
    return ExecStoreVirtualTuple(slot);
}

TupleTableSlot *delete_row(EState *state, ResultRelInfo *target, TupleTableSlot *slot,
                           TupleTableSlot *plan_slot)
{
    (void)state;
    Deleter *deleter = target->ri_FdwState;
    if (deleter->number == 0)
        take_turn(deleter);

    bool is_null = false;
    int64 id = DatumGetInt64(slot_getattr(plan_slot, deleter->id_place, &is_null));
    if (runs_contain(&deleter->rival_ids, id) || !note_id(deleter->own_ids, id))
        return NULL;

    int place = deleter->pending_count++;
    deleter->pending_ids[place] = Int64GetDatum(id);
    deleter->pending_times[place] = slot_getattr(plan_slot, deleter->time_place, &is_null);
    if (deleter->pending_count == EVENTS_IN_ROW)
        record_pending(deleter);

    return target->ri_projectReturning ? returned_row(deleter, slot, plan_slot) : slot;
}

void delete_end(ResultRelInfo *target)
{
    Deleter *deleter = target->ri_FdwState;
    if (deleter->pending_count > 0)
        record_pending(deleter);
}
