/* The foreign table of a dataset: which dataset it shows, and the field behind each column. */
#pragma once

#include "postgres/bridge.h"

#include <access/attnum.h>
#include <nodes/pg_list.h>

#include "event/reading.h"

/* Also refuses a database whose encoding is not UTF-8. */
int64 table_dataset_id(Oid table);

GbField table_column_field(Oid table, AttrNumber column);

/* A Var for each column that is not dropped. The caller holds a lock on the table. */
List *table_columns(Oid table, Index varno);

static inline bool field_is_raw(GbField field)
{
    return field.path.length == 0;
}

/* The value of `raw -> ...` at a path. */
static inline GbField json_field(GbBytes path)
{
    return (GbField){path, GB_READ_PATH_JSON};
}
