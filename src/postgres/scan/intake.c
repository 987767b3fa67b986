#include "postgres/scan/intake.h"

#include <catalog/pg_type_d.h>
#include <executor/tuptable.h>
#include <utils/tuplestore.h>

#include "common/intern.h"
#include "postgres/datum.h"
#include "postgres/statement.h"

/* The columns of a held batch. */
enum {
    COUNT,
    DATUMS,
    COLUMN_COUNT,
};

/* Of one block or hot batch. */
typedef struct {
    uint64 taken;   /* in any run of the task */
    uint64 arrived; /* in this one */
} Tally;

struct GbIntake {
    GbInternTable origins; /* has an arena only if it counts */
    GB_ARRAY(Tally) tallies;

    size_t most_bytes;
    int memory_kib;
    size_t held_bytes;
    bool is_released;
    Tuplestorestate *held; /* from the first rows on */
    TupleTableSlot *slot;
};

GbIntake *intake_counting(GbArena *arena)
{
    GbIntake *intake = palloc0_object(GbIntake);
    intake->origins.arena = arena;
    return intake;
}

GbIntake *intake_holding(size_t most_bytes, int memory_kib)
{
    GbIntake *intake = palloc_object(GbIntake);
    *intake = (GbIntake){.most_bytes = most_bytes, .memory_kib = memory_kib};
    return intake;
}

static void mark_repeated(GbIntake *intake, GbRowBatch *rows)
{
    GbBytes origin = {(const char *)&rows->origin, sizeof(rows->origin)};
    uint32 number = intern_add(&intake->origins, origin);
    if (number == intake->tallies.count)
        ARRAY_PUSH(intake->origins.arena, &intake->tallies, (Tally){0});

    Tally *tally = &intake->tallies.items[number];
    rows->repeated = Min(tally->taken - tally->arrived, rows->count);
    tally->arrived += rows->count;
    tally->taken = Max(tally->taken, tally->arrived);
}

static void hold(GbIntake *intake, const GbRowBatch *rows)
{
    if (!intake->held) {
        TupleDesc columns = CreateTemplateTupleDesc(COLUMN_COUNT);
        TupleDescInitBuiltinEntry(columns, COUNT + 1, "count", INT8OID, -1, 0);
        TupleDescInitBuiltinEntry(columns, DATUMS + 1, "datums", TEXTOID, -1, 0);
        intake->slot = MakeSingleTupleTableSlot(columns, &TTSOpsMinimalTuple);
        intake->held = tuplestore_begin_heap(false, false, intake->memory_kib);
    }

    Datum values[] = {[COUNT] = UInt64GetDatum(rows->count),
                      [DATUMS] = bytes_argument(rows->datums)};
    bool nulls[COLUMN_COUNT] = {false};
    tuplestore_putvalues(intake->held, intake->slot->tts_tupleDescriptor, values, nulls);
    pfree(DatumGetPointer(values[DATUMS]));
    intake->held_bytes += rows->datums.length;
}

bool intake_take(GbIntake *intake, GbRowBatch *rows)
{
    if (intake->origins.arena) {
        mark_repeated(intake, rows);
        return true;
    }
    if (intake->is_released || intake->most_bytes == 0) {
        intake->is_released = true;
        return true;
    }

    hold(intake, rows);
    intake->is_released = intake->held_bytes > intake->most_bytes;
    return false;
}

void intake_release(GbIntake *intake)
{
    intake->is_released = true;
}

void intake_rewind(GbIntake *intake)
{
    if (intake->held)
        tuplestore_rescan(intake->held);
}

bool intake_next(GbIntake *intake, GbRowBatch *rows)
{
    TupleTableSlot *slot = intake->slot;
    if (!intake->is_released || !intake->held ||
        !tuplestore_gettupleslot(intake->held, true, false, slot))
        return false;

    slot_getallattrs(slot);
    *rows = (GbRowBatch){
        .count = DatumGetUInt64(slot->tts_values[COUNT]),
        .datums = text_bytes(slot->tts_values[DATUMS]),
    };
    return true;
}

bool intake_restart(GbIntake *intake)
{
    if (intake->is_released)
        return false;

    for (size_t i = 0; i < intake->tallies.count; i++)
        intake->tallies.items[i].arrived = 0;
    intake_close(intake);
    return true;
}

void intake_close(GbIntake *intake)
{
    if (intake->held)
        tuplestore_end(intake->held);
    intake->held = NULL;
    intake->held_bytes = 0;
}
