/* Between a row of a dataset's table and the event that it stands for. */
#pragma once

#include "postgres/bridge.h"

#include <executor/tuptable.h>
#include <utils/jsonb.h>
#include <utils/relcache.h>

#include "event/reading.h"

typedef enum {
    GB_COLUMN_DROPPED,
    GB_COLUMN_FIELD,
    GB_COLUMN_RAW,
    GB_COLUMN_EVENT_TIME,
    GB_COLUMN_EVENT_ID,
    GB_COLUMN_INGEST_TIME,
} GbColumnRole;

typedef struct {
    GbColumnRole role;
    GbField field;
    GB_ARRAY(GbBytes) keys; /* of the field's path */
} GbRowColumn;

typedef struct {
    Jsonb *json;
    bool has_time;
    int64 time;
    int64 id;
    int64 ingest_time;
} GbRowEvent;

/* One for each attribute. */
GbRowColumn *row_columns(GbArena *arena, Relation relation);

/* `raw`, or {}, with the other columns that are not NULL set over it. Refuses what cannot be. */
GbRowEvent event_from_row(const GbRowColumn *columns, TupleTableSlot *slot);

/* Makes the slot hold the row that a query would give for the stored event. */
void event_to_row(GbArena *arena, const GbRowColumn *columns, const GbRowEvent *event,
                  TupleTableSlot *slot);

GbBytes jsonb_text(Jsonb *json);
