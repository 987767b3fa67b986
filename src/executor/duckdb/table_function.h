/* The table function through which DuckDB reads a scan. Booleans and times pass as BIGINT. */
#pragma once

#include <duckdb.h>

#include "executor/scan/scan.h"

bool table_function_register(duckdb_connection connection, GbError *error);

/* Makes this the scan of the statements that this thread prepares from now on. */
void table_function_offer(const GbPlan *plan, GbScan *scan);
