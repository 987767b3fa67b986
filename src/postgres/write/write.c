#include "postgres/write/write.h"

#include <executor/executor.h>
#include <utils/memutils.h>
#include <utils/rel.h>

#include "common/clock.h"
#include "event/parse.h"
#include "postgres/dataset.h"
#include "postgres/write/delete.h"
#include "postgres/write/event.h"

/* Of JSON text. What a statement holds is a few times this, however many rows it has. */
#define BATCH_BYTES (4 * GB_MIB)

typedef struct {
    CmdType command; /* first, as in a DELETE's state, for write_end to tell them apart */
    GbDataset dataset;
    GbRowColumn *columns;
    GbParser *parser;
    MemoryContextCallback cleanup;
    MemoryContext row_memory;
    unsigned warned; /* as GbParseOutcome's warnings */
    bool has_begun;

    /* The batch under way. */
    GbArena *arena;
    GbEvents *events;
    size_t bytes;
    int64 ingest_time;
} Writer;

int write_commands(Relation relation)
{
    (void)relation;
    return (1 << CMD_INSERT) | (1 << CMD_UPDATE) | (1 << CMD_DELETE);
}

List *write_plan(PlannerInfo *root, ModifyTable *plan, Index target, int subplan)
{
    (void)root;
    (void)target;
    (void)subplan;
    if (plan->operation != CMD_INSERT && plan->operation != CMD_DELETE) {
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED), errmsg("events cannot be updated"),
                errhint("Insert a new event that records the change."));
    }
    return NIL;
}

void write_truncate(List *relations, DropBehavior behavior, bool restart_sequences)
{
    (void)relations;
    (void)behavior;
    (void)restart_sequences;
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("TRUNCATE is not supported on a dataset"),
            errhint("Use DELETE, or gobble.drop_dataset to remove the dataset too."));
}

static void destroy_parser(void *writer)
{
    parser_destroy(((Writer *)writer)->parser);
}

void write_begin_copy(ModifyTableState *state, ResultRelInfo *target)
{
    MemoryContext caller_memory = MemoryContextSwitchTo(state->ps.state->es_query_cxt);
    Relation relation = target->ri_RelationDesc;

    Writer *writer = palloc0_object(Writer);
    writer->command = CMD_INSERT;
    writer->dataset = dataset_of_table(RelationGetRelid(relation), InvalidSnapshot);
    writer->columns = row_columns(arena_in_current_context(), relation);
    writer->arena = arena_in_current_context();
    writer->row_memory =
        AllocSetContextCreate(CurrentMemoryContext, "gobble event", ALLOCSET_DEFAULT_SIZES);
    writer->cleanup = (MemoryContextCallback){.func = destroy_parser, .arg = writer};
    MemoryContextRegisterResetCallback(CurrentMemoryContext, &writer->cleanup);
    writer->parser = parser_create(&(GbParseOptions){.limits = GB_DEFAULT_LIMITS});

    target->ri_FdwState = writer;
    MemoryContextSwitchTo(caller_memory);
}

void write_begin(ModifyTableState *state, ResultRelInfo *target, List *private, int subplan,
                 int flags)
{
    (void)private;
    (void)subplan;
    (void)flags;
    if (state->operation == CMD_DELETE)
        delete_begin(state, target);
    else
        write_begin_copy(state, target);
}

/* Returns the id of the batch's first event. */
static int64 store_batch(Writer *writer)
{
    GbBatch batch = batch_encode(writer->arena, writer->events);
    int64 first_event_id = dataset_add_batch(&writer->dataset, &batch, writer->ingest_time);

    writer->events = NULL;
    writer->bytes = 0;
    arena_reset(writer->arena);
    return first_event_id;
}

/* Once a statement for each kind. A row with no time simply happens now, as with a default. */
static void report_warnings(Writer *writer, unsigned warnings)
{
    unsigned fresh = warnings & ~writer->warned & ~(1U << GB_WARNING_NO_TIME);
    writer->warned |= fresh;
    for (GbWarning warning = 0; warning < GB_WARNING_COUNT; warning++) {
        if (fresh & (1U << warning))
            ereport(WARNING, errmsg("in an inserted event: %s", parse_warning_text(warning)));
    }
}

/* Sets the event's times. */
static void add_event(Writer *writer, GbRowEvent *event)
{
    if (!writer->has_begun)
        dataset_begin_insert(&writer->dataset);
    writer->has_begun = true;

    if (!writer->events) {
        writer->events = events_create(writer->arena);
        writer->ingest_time = clock_now();
        parser_start(writer->parser, writer->events, writer->ingest_time);
    }

    GbBytes json = jsonb_text(event->json);
    GbParseOutcome outcome = {0};
    GbError error;
    if (!parser_add(writer->parser, json, event->has_time ? &event->time : NULL, &outcome, &error))
        raise_error(&error);
    report_warnings(writer, outcome.warnings);

    /* Even {} takes room. */
    writer->bytes += json.length + sizeof(GbValue);
    event->time = writer->events->times.items[events_count(writer->events) - 1];
    event->ingest_time = writer->ingest_time;
}

TupleTableSlot *write_row(EState *state, ResultRelInfo *target, TupleTableSlot *slot,
                          TupleTableSlot *plan_slot)
{
    (void)state;
    (void)plan_slot;
    Writer *writer = target->ri_FdwState;
    MemoryContext caller_memory = MemoryContextSwitchTo(writer->row_memory);

    GbRowEvent event = event_from_row(writer->columns, slot);
    add_event(writer, &event);

    /* An event has its id only once it is stored, so a row that is looked at is a batch. */
    bool is_looked_at = target->ri_projectReturning || target->ri_WithCheckOptions ||
                        (target->ri_TrigDesc && target->ri_TrigDesc->trig_insert_after_row);
    if (is_looked_at) {
        event.id = store_batch(writer);
        event_to_row(writer->arena, writer->columns, &event, slot);
    } else if (writer->bytes >= BATCH_BYTES) {
        store_batch(writer);
    }

    MemoryContextSwitchTo(caller_memory);
    MemoryContextReset(writer->row_memory);
    return slot;
}

void write_end(EState *state, ResultRelInfo *target)
{
    (void)state;
    if (*(CmdType *)target->ri_FdwState == CMD_DELETE) {
        delete_end(target);
        return;
    }

    Writer *writer = target->ri_FdwState;
    if (writer->events)
        store_batch(writer);
}
