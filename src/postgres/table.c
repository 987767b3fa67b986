#include "postgres/table.h"

#include <access/table.h>
#include <commands/defrem.h>
#include <foreign/foreign.h>
#include <mb/pg_wchar.h>
#include <nodes/makefuncs.h>
#include <utils/builtins.h>
#include <utils/lsyscache.h>
#include <utils/rel.h>

static const char *required_option(Oid table, List *options, const char *name)
{
    foreach_node (DefElem, option, options) {
        if (strcmp(option->defname, name) == 0)
            return defGetString(option);
    }
    ereport(
        ERROR, errcode(ERRCODE_FDW_OPTION_NAME_NOT_FOUND),
        errmsg("table \"%s\" lacks the option \"%s\"", get_rel_name(table), name),
        errhint("Make datasets with gobble.create_dataset and columns with gobble.set_column."));
}

int64 table_dataset_id(Oid table)
{
    if (GetDatabaseEncoding() != PG_UTF8) {
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("datasets need a database in UTF8, and this one is in %s",
                       GetDatabaseEncodingName()));
    }
    return pg_strtoint64(required_option(table, GetForeignTable(table)->options, "dataset_id"));
}

static GbReading column_reading(Oid type)
{
    switch (type) {
    case INT8OID:
        return GB_READ_BIGINT;
    case FLOAT8OID:
        return GB_READ_DOUBLE;
    case BOOLOID:
        return GB_READ_BOOLEAN;
    case TEXTOID:
        return GB_READ_TEXT;
    case JSONBOID:
        return GB_READ_JSONB;
    case TIMESTAMPTZOID:
        return GB_READ_TIME;
    default:
        ereport(ERROR, errcode(ERRCODE_FDW_INVALID_DATA_TYPE),
                errmsg("a dataset's column cannot be of type %s", format_type_be(type)));
    }
}

GbField table_column_field(Oid table, AttrNumber column)
{
    GbBytes path = bytes_of(required_option(table, GetForeignColumnOptions(table, column), "path"));
    GbReading reading = column_reading(get_atttype(table, column));
    return path.length == 0 && reading == GB_READ_JSONB ? json_field(path)
                                                        : (GbField){path, reading};
}

List *table_columns(Oid table, Index varno)
{
    Relation relation = table_open(table, NoLock);
    TupleDesc description = RelationGetDescr(relation);

    List *columns = NIL;
    for (int i = 0; i < description->natts; i++) {
        Form_pg_attribute column = TupleDescAttr(description, i);
        if (column->attisdropped)
            continue;
        columns = lappend(columns, makeVar((int)varno, column->attnum, column->atttypid,
                                           column->atttypmod, column->attcollation, 0));
    }
    table_close(relation, NoLock);
    return columns;
}
