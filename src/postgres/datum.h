/* Values between PostgreSQL's form and the core's. */
#pragma once

#include "postgres/bridge.h"

#include <datatype/timestamp.h>
#include <utils/jsonb.h>

#include "event/reading.h"

/* The type that carries a SQL type's values, if any. For numeric that is only whole numbers. */
bool type_from_sql(Oid sql_type, GbType *type);

/* Saturates, so the infinities and the far future compare rightly with any stored time. */
int64 time_from_sql(TimestampTz time);
TimestampTz time_to_sql(int64 time);

/* Whether it lies in the years 1 to 9999, as every stored time does. */
bool time_is_storable(int64 time);
int64 time_earliest_storable(void);

/* For a value that is not NULL, of a type that type_from_sql takes, bar numeric and jsonb. */
GbDatum datum_from_sql(GbArena *arena, Oid sql_type, Datum value);

/* For a value that is not NULL. The result is in the current memory context. */
Datum datum_to_sql(GbType type, GbDatum value, Oid sql_type);

/* Borrows the bytes of a text value, detoasted if need be. */
GbBytes text_bytes(Datum value);

/* A scalar as itself, and an object or array as jbvBinary. */
JsonbValue jsonb_value(Datum value);
